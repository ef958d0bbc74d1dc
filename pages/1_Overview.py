"""Table 2 of the 2022 paper, for every corpus and scorer."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import overview
from earlyguess_core.analysis.published import EARLY_GUESSING
from earlyguess_ui import catalogue, charts, figures, url
from earlyguess_ui.controls import (
    Choice,
    corpus_title,
    download,
    filters,
    pick_run,
    set_up,
    table,
)
from earlyguess_ui.layout import lead, page, problems, section
from earlyguess_ui.look import scorer_title

SCORES = {
    "scorer": "Scorer",
    "reading": "Reads",
    "accuracy": "Accuracy %",
    "interval": "95% interval",
    "precision": "Precision %",
    "recall": "Recall %",
    "f1": "F1 %",
    "words": "Words read",
}
TABLE_2 = {
    "corpus": "Corpus",
    "scorer": "Scorer",
    "whole": "Whole text %",
    "paper_whole": "Published, whole",
    "short": "Paper's rule %",
    "paper_short": "Published, short",
    "early": "Our rule %",
    "share_read": "Words it reads %",
    "trained": "Training",
}


def scorer_rows(corpus: str, name: str) -> pd.DataFrame:
    rows = catalogue.results(corpus, name).of(overview.summary)
    interval = [
        f"{low * 100:.1f} to {high * 100:.1f}"
        for low, high in zip(rows["low"], rows["high"], strict=True)
    ]
    return rows.assign(
        scorer=scorer_title(name), reading=["whole text", "stops early"], interval=interval
    )


def table_2() -> pd.DataFrame:
    rows = []
    for corpus in catalogue.corpus_keys():
        paper = EARLY_GUESSING.get(corpus)
        published = paper.table_2 if paper else {}
        ours = catalogue.run_names(corpus)
        for name in dict.fromkeys([*ours, *published]):
            row: dict[str, object] = {"corpus": corpus_title(corpus), "scorer": scorer_title(name)}
            row["paper_whole"], row["paper_short"] = published.get(name, (float("nan"),) * 2)
            if name in ours:
                with problems():
                    row |= catalogue.results(corpus, name).of(overview.table_2_row, corpus)
            else:
                row["trained"] = "not run here"
            rows.append(row)
    return pd.DataFrame(rows)


def size_row(corpus: str) -> dict[str, object]:
    row: dict[str, object] = {"corpus": corpus_title(corpus)}
    with problems():
        row |= catalogue.results(corpus, catalogue.run_names(corpus)[0]).of(overview.sizes)
    if paper := EARLY_GUESSING.get(corpus):
        row["paper"] = (
            "{:,} / {:,} / {:,} texts; ".format(*paper.sizes) + f"{paper.fragments:,} fragments"
        )
    return row


def chosen_run(choice: Choice) -> None:
    whole, early = choice.results.of(overview.summary).to_dict("records")
    paper = choice.paper
    lead(
        f"On {choice.title}, this scorer is right on {whole['accuracy']:.1%} of whole texts, and "
        f"on {early['accuracy']:.1%} when it stops by itself after {early['words']:.1f} of "
        f"{whole['words']:.1f} words."
    )
    with st.container(horizontal=True):
        st.metric("Whole text", f"{whole['accuracy']:.1%}", border=True)
        st.metric("Stopping early", f"{early['accuracy']:.1%}", border=True)
        st.metric("Words read", f"{early['share_read']:.0%}", border=True)
        if paper:
            st.metric(
                "Published: whole, short",
                f"{paper.whole:g}%, {max(paper.accuracy):.1f}%",
                border=True,
            )
    set_up(choice)
    section(
        "Which dialects are confused",
        "Texts by gold label and answer; the darker, the larger the share of its row.",
    )
    for column, rule, title in zip(
        st.columns(2), ("full", "learned"), ("Whole text", "Stopping early"), strict=True
    ):
        with column, st.container(border=True):
            st.subheader(title, anchor=False)
            charts.draw(
                choice.results.of(figures.confusion, rule),
                f"confusion-{rule}",
                f"Confusion matrix: {title}",
            )
            download(
                choice.results.of(overview.confusion_table, rule).reset_index(), f"confusion-{rule}"
            )


@url.fragment
def one_corpus() -> None:
    with filters():
        choice = pick_run()
    with problems():
        chosen_run(choice)
    section(
        "Every scorer on this corpus",
        "Over texts that have a word; “none of these” counts as wrong. Precision, recall "
        "and F1 are macro averages, in which each dialect weighs the same. The interval is a "
        "bootstrap over texts.",
    )
    rows = []
    for name in catalogue.run_names(choice.corpus):
        with problems():
            rows.append(scorer_rows(choice.corpus, name))
    if rows:
        table(pd.concat(rows, ignore_index=True), "scorers", SCORES)


with page("Overview", "How early, and how right?"):
    one_corpus()
    section(
        "The paper's table 2, and ours",
        "“Paper's rule” is the paper's best rule for the corpus, counted as the paper counts, so "
        "it compares with “Published, short”. “Our rule” is the learned one, as deployed. ILI is "
        "trained on its dev file only.",
    )
    table(table_2(), "table-2", TABLE_2)
    section(
        "The test sets",
        "A fragment is a prefix of a text: its first word, its first two words, and so on.",
    )
    sizes = {
        "corpus": "Corpus",
        "texts": "Texts in the run",
        "empty": "Empty",
        "fragments": "Fragments",
    }
    sizes |= {"mean_words": "Mean words", "paper": "Published: train / dev / test"}
    table(pd.DataFrame(map(size_row, catalogue.corpus_keys())), "sizes", sizes)
