"""Single test texts, with their traces."""

import streamlit as st

from earlyguess_core.analysis.outcomes import OUTCOMES, outcomes
from earlyguess_core.analysis.published import paper_min_words
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_ui import url
from earlyguess_ui.controls import DEPLOYED, filters, pick_run, set_up
from earlyguess_ui.layout import lead, note, page, problems
from earlyguess_ui.look import rule_title
from earlyguess_ui.tables import download
from earlyguess_ui.texts import texts_of
from earlyguess_ui.typing_box import still_box
from earlyguess_ui.view import view

with page("Texts", "One text at a time"):
    with filters():
        choice = pick_run()
        rules = ["learned", "confidence", *PAPER_RULES]
        rule = url.one(st.selectbox, "Rule", "rule", rules, format_func=rule_title, width=400)
    min_words = paper_min_words(choice.corpus) if rule in PAPER_RULES else 1
    run = choice.results.run()
    table = outcomes(run, rule, min_words)  # a row for each text: too large to keep for every rule
    counts = table["outcome"].value_counts()
    shares = counts / len(table)
    lead(
        f"Of {len(table):,} texts, {shares['right']:.1%} get the right answer, "
        f"{shares['stopped too early'] + shares['ignored the last word']:.1%} would have from the "
        "whole text, "
        f"{shares['right then wrong']:.1%} are right only in passing, and "
        f"{shares['never right']:.1%} never are."
    )
    with filters():
        met = [name for name in OUTCOMES if counts[name]]
        usual = "stopped too early" if "stopped too early" in met else None
        outcome = url.one(
            st.pills,
            "Outcome",
            "outcome",
            met,
            usual,
            format_func=str.capitalize,
        )
        gold = url.one(
            st.selectbox,
            "Gold label",
            "gold",
            ["", *run.labels],
            format_func=lambda label: run.name_of(label) if label else "Any",
            width=200,
        )
        matching = table[(table["outcome"] == outcome) & ((table["gold"] == gold) | (not gold))]
        number = url.number(
            st.number_input, "Text number", "text", 1, max(len(matching), 1), 1, width=160
        )
    texts = None
    with problems():
        texts = texts_of(choice.corpus, run)
    if matching.empty:
        note("No text has this outcome and label.")
    else:
        place = number - 1
        text = int(matching.index[place])
        numbers = [str(word + 1) for word in range(run.trace.lengths[text])]
        words = texts[text].split() if texts else numbers
        note(
            f"Text {place + 1:,} of {len(matching):,}. The gold label is "
            f"{run.name_of(run.gold[text])}. {OUTCOMES[outcome]}"
        )
        still_box(view(run, text, words, run.rule(rule, min_words)))
    about = choice.about | DEPLOYED | {"rule": rule, "min_words": min_words}
    download(
        matching.rename_axis("text").reset_index(),
        "outcomes",
        about,
        "Download these outcomes as CSV",
    )
    if choice.paper:
        note(
            f"For {choice.paper.model}, the paper publishes {100 - choice.paper.upper_bound:.1f}% "
            f"as never right. Its rules start here at word {choice.paper.min_words}, as it does."
        )
    set_up(choice)
