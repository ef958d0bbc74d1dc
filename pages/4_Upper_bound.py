"""Appendix B of the 2022 paper, and the control that it lacks."""

import streamlit as st

from earlyguess_core.analysis import upper_bound
from earlyguess_core.analysis.published import paper_min_words
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_ui import charts, url
from earlyguess_ui.controls import DEPLOYED, Choice, filters, pick_run, set_up
from earlyguess_ui.layout import fragment, lead, note, page, section
from earlyguess_ui.look import ACCENT, PALETTE
from earlyguess_ui.tables import download, table

LINES = {
    "first_right": ("Has been right (the upper bound)", ACCENT, "solid"),
    "random": ("Has been right, answering at random", PALETTE[4], "dash"),
    "stays_right": ("Is right, and stays right", PALETTE[8], "solid"),
}


@fragment
def word_by_word(choice: Choice) -> None:
    longest = url.number(st.slider, "Words shown", "longest", 5, 100, 20, width=260)
    shares = choice.results.of(upper_bound.by_word, 100)[:longest]
    series = [
        charts.line(name, shares["words"], shares[column], *look)
        for column, (name, *look) in LINES.items()
    ]
    charts.plot(
        series,
        "bound",
        "Words read so far",
        "Share of texts",
        y={"range": [0, 1.02]},
        has_slider=True,
    )
    download(shares, "upper-bound", choice.about | DEPLOYED)


with page("Upper bound", "If one knew where to cut"):
    with filters():
        choice = pick_run()
    bounds = choice.results.of(upper_bound.bounds)
    lead(
        f"On {choice.title}, {bounds['upper_bound']:.1%} of texts are named rightly after some "
        "word, but a guesser that answers at random after each word reaches "
        f"{bounds['random_bound']:.1%} by the same measure."
    )
    word_by_word(choice)
    note(
        "The upper bound cuts each text at a word where the answer happens to be right, which "
        "takes the gold label. A guesser that changes its mind often gets a high bound and knows "
        "nothing, so a high bound does not show "
        "that any rule could reach it. The word from which the answer stays right is the honest "
        "mark."
    )
    text = (
        f"Whole texts are named rightly {bounds['whole_text']:.1%} of the time. The first right "
        f"answer, if any, comes at word {bounds['first_right_word']:.1f} on average, and "
        f"the answer stays right from word {bounds['stays_right_word']:.1f}."
    )
    if paper := choice.paper:
        text += (
            f" Counted as published, this run's bound is {bounds['upper_bound_as_published']:.1%}; "
            f"the paper publishes {paper.upper_bound:g}% for {paper.model}."
        )
    note(text)
    section(
        "How much of the bound each rule captures",
        "As deployed. “Words late” is how long after the first right word a right answer is given.",
    )
    rules = (
        ("learned", 1),
        ("confidence", 1),
        ("full", 1),
        *((rule, paper_min_words(choice.corpus)) for rule in PAPER_RULES),
    )
    headings = {
        "rule": "Rule",
        "accuracy": "Accuracy %",
        "captured": "Of the bound %",
        "words_late": "Words late",
        "min_words": "Minimum length",
    }
    table(
        choice.results.of(upper_bound.captured, rules),
        "captured",
        headings,
        choice.about | DEPLOYED,
    )
    set_up(choice)
