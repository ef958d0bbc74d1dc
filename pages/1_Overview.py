"""Ours against the 2022 paper, and its table 2 for every corpus and scorer."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import overview, rule_tables
from earlyguess_core.analysis.published import EARLY_GUESSING, Published
from earlyguess_core.papers.corpora import CORPORA
from earlyguess_ui import catalogue, charts, figures, url, vega
from earlyguess_ui.controls import DEPLOYED, Choice, corpus_title, filters, pick_run, set_up
from earlyguess_ui.layout import lead, note, page, problems, section
from earlyguess_ui.look import ACCENT, MUTED, PALETTE, scorer_title
from earlyguess_ui.tables import download, intervals, table

PAPER = PALETTE[4]
HOVER = "%{y:.1%} at %{x:.1f} words"
READINGS = {"Whole text": MUTED, "Stopping early": ACCENT}
MARKS = {
    "Ours, quick to careful": (ACCENT, None),
    "Our default": (ACCENT, "star"),
    "Whole text: ours": (ACCENT, "circle"),
    "Whole text: published": (PAPER, "circle-open"),
    "The paper's rule: ours": (ACCENT, "diamond"),
    "The paper's rule: published": (PAPER, "diamond-open"),
}
SCORES = {
    "name": "Scorer",
    "accuracy": "Accuracy %",
    "interval": "95% interval",
    "words": "Words read",
    "f1": "F1 %",
    "f1_interval": "F1's interval",
    "precision": "Precision %",
    "recall": "Recall %",
}
TABLE_2 = {
    "name": "Corpus and scorer",
    "whole": "Whole text %",
    "paper_whole": "Published, whole",
    "short": "Paper's rule %",
    "paper_short": "Published, short",
    "early": "Our rule %",
    "share_read": "Words it reads %",
    "trained": "Training",
}
COMPARED = {
    "accuracy": "Accuracy, whole text (%)",
    "f1": "F1, whole text (%)",
    "early_accuracy": "Accuracy, stopping early (%)",
    "early_f1": "F1, stopping early (%)",
    "early_words": "Words read",
}
SIZES = {
    "corpus": "Corpus",
    "texts": "Texts in the run",
    "mean_words": "Mean words",
    "empty": "Empty",
    "fragments": "Fragments",
    "paper": "Published: train / dev / test",
}


def beside_the_paper(corpus: str, paper: Published) -> pd.DataFrame:
    """A row for each point of a corpus's chart."""
    of = catalogue.results(corpus, "ngram").of
    curves, whole = (
        of(rule_tables.threshold_curves, published=False),
        of(rule_tables.outcome, "full"),
    )
    ours = of(rule_tables.outcome, paper.best_rule, paper.min_words, published=True)
    points = (
        curves[curves["family"] == "learned"].to_dict("records"),
        [of(rule_tables.outcome, "learned")],
        [whole],
        [whole | {"accuracy": paper.whole / 100}],
        [ours],
        [{"words": paper.mean_length, "accuracy": max(paper.accuracy) / 100}],
    )
    return pd.DataFrame(
        {"corpus": corpus, "series": name, "words": row["words"], "accuracy": row["accuracy"]}
        for name, rows in zip(MARKS, points, strict=True)
        for row in rows
    )


def marks(points: pd.DataFrame) -> list[charts.Series]:
    series = []
    for name, (colour, symbol) in MARKS.items():
        own = points[points["series"] == name]
        drawn = name, own["words"], own["accuracy"], colour
        size = 15 if symbol == "star" else 11
        mark = charts.points(*drawn, symbol, size) if symbol else charts.line(*drawn)
        series.append(mark | {"hovertemplate": HOVER})
    return series


def the_story() -> None:
    found = {corpus: beside_the_paper(corpus, paper) for corpus, paper in EARLY_GUESSING.items()}
    both = [catalogue.results(corpus, "ngram").of(overview.summary) for corpus in found]
    whole, early = (pd.DataFrame(rows.iloc[place] for rows in both) for place in (0, 1))
    lost = (whole["accuracy"].to_numpy() - early["accuracy"].to_numpy()).max()
    lead(
        f"On the 2022 paper's four corpora, our default guesser stops after "
        f"{early['share_read'].min():.0%} to {early['share_read'].max():.0%} of the words, and "
        f"loses at most {lost * 100:.1f} points of accuracy against reading them all."
    )
    charts.legend(marks(found["gdi"]))
    with st.container(horizontal=True, key="eg-story"):
        for corpus, points in found.items():
            with st.container(gap=None):
                st.html(f'<h2 class="eg-caption">{corpus_title(corpus)}</h2>')
                charts.plot(
                    marks(points),
                    f"story-{corpus}",
                    "Words read",
                    "Accuracy",
                    height=250,
                    x={"rangemode": "tozero"},
                    with_legend=False,
                    alt=f"Accuracy by words read on {corpus_title(corpus)}, ours and published",
                )
    note(
        "Compare like shapes. Circles read the whole text. Diamonds use the paper's best rule, "
        "counted as the paper counts: a text on which it never fires is wrong, and length is "
        "over right answers. Ours is the n-gram scorer; the paper's are transformers, with more "
        "training text on ILI and ADI."
    )
    download(pd.concat(found.values()), "ours-and-published", {"scorer": "ngram"})


def published_beside(choice: Choice) -> str:
    """Only for the same model, and only beside our figures in the same counting."""
    if not choice.paper or choice.name not in choice.paper.table_2:
        return ""
    whole, short = choice.paper.table_2[choice.name]
    ours = choice.results.of(overview.table_2_row, choice.corpus)
    return (
        f" The paper publishes {whole}% for this model on whole texts. By the paper's rule and "
        f"counting, this run scores {ours['short']:.1%}, and the paper {short}%."
    )


def chosen_run(choice: Choice) -> None:
    whole, early = choice.results.of(overview.summary).to_dict("records")
    lead(
        f"On {choice.title}, this scorer is right on {whole['accuracy']:.1%} of whole texts, and "
        f"on {early['accuracy']:.1%} when it stops by itself after {early['words']:.1f} of "
        f"{whole['words']:.1f} words.{published_beside(choice)}"
    )
    set_up(choice)


def scorers(choice: Choice) -> None:
    found = []
    for name in catalogue.run_names(choice.corpus):
        with problems():
            of = catalogue.results(choice.corpus, name).of
            title = scorer_title(name) + (" (sample)" if of(figures.is_sample) else "")
            found.append(of(overview.summary).assign(row=title, group=list(READINGS)))
    if not found:
        return
    rows = pd.concat(found, ignore_index=True)
    section(
        "Every scorer on this corpus",
        "Accuracy with its 95% interval, over texts that have a word; “none of these” is wrong.",
    )
    dots = rows.assign(share=rows["accuracy"])
    vega.draw(vega.dots(dots, "Accuracy", READINGS), "scorers", "Accuracy of each scorer")
    if fold := url.fold("These scores as a table", "scores"):
        rows["name"] = rows["row"] + ", " + rows["group"].str.lower()
        rows["interval"] = intervals(rows["low"], rows["high"])
        rows["f1_interval"] = intervals(rows["f1_low"], rows["f1_high"])
        with fold:
            note("Precision, recall and F1 are macro averages: each dialect weighs the same.")
            table(rows, "scorers", SCORES, {"corpus": choice.about["corpus"], **DEPLOYED})
    others = [name for name in catalogue.run_names(choice.corpus) if name != choice.name]
    if others and (fold := url.fold("Is the difference between two scorers real?", "compare")):
        with fold, problems():
            differences(choice, others)


def differences(choice: Choice, others: list[str]) -> None:
    label = f"{scorer_title(choice.name)}, against"
    other = url.one(st.selectbox, label, "against", others, format_func=scorer_title, width=260)
    found = choice.results.of(figures.paired, catalogue.results(choice.corpus, other))
    rows = found.mul([1 if name == "early_words" else 100 for name in found.index], axis=0)
    rows["name"], rows["interval"] = rows.index.map(COMPARED), intervals(rows.low, rows.high, 1)
    note(
        "Counted on the texts that both read. Where the interval holds 0, the difference may be "
        "chance."
    )
    headings = {"name": "Figure", "difference": "Difference", "interval": "95% interval"}
    headings |= {"run": "This scorer", "other": "The other"}
    table(rows, "differences", headings, {**choice.about, "against": other, **DEPLOYED})


def confusions(choice: Choice) -> None:
    section(
        "Which dialects are confused",
        "Of each gold label's texts, the percentage that got each answer.",
    )
    for column, rule, title in zip(st.columns(2), ("full", "learned"), READINGS, strict=True):
        with column:
            st.subheader(title, anchor=False)
            spec = choice.results.of(figures.confusion, rule)
            vega.draw(spec, f"confusion-{rule}", f"Confusion matrix: {title}")
            cells = choice.results.of(figures.confusion_cells, rule)
            download(cells, f"confusion-{rule}", {**choice.about, **DEPLOYED})


def table_2() -> pd.DataFrame:
    rows = []
    for corpus in catalogue.corpus_keys():
        paper = EARLY_GUESSING.get(corpus)
        published = paper.table_2 if paper else {}
        ours = catalogue.run_names(corpus)
        title = corpus.upper() if paper else corpus_title(corpus)
        for name in dict.fromkeys([*ours, *published]):
            row: dict[str, object] = {"name": f"{title}: {scorer_title(name)}"}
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


def every_corpus() -> None:
    section("Every corpus")
    if fold := url.fold("The paper's table 2, and ours", "table2"):
        with fold:
            note(
                "“Paper's rule” is the paper's best rule for the corpus, counted as the paper "
                "counts, so it compares with “Published, short”. “Our rule” is the learned one, as "
                "deployed. ILI is trained on its dev file only."
            )
            table(table_2(), "table-2", TABLE_2, {})
    if fold := url.fold("The test sets", "sizes"):
        with fold:
            note("A fragment is a prefix of a text: its first word, its first two, and so on.")
            table(pd.DataFrame(map(size_row, catalogue.corpus_keys())), "sizes", SIZES, {})


with page("Overview", "How early, and how right?"):
    above, picked, below = st.container(), st.container(), st.container()
    with picked:
        section("One corpus at a time")
        with filters():
            choice = pick_run()
    # Whoever opens the results of their own guesser came for those, and not for the paper's.
    is_shipped = choice.corpus in CORPORA
    with above if is_shipped else below, problems():
        if not is_shipped:
            section("The shipped guessers, beside the paper")
        the_story()
    with picked:
        with problems():
            chosen_run(choice)
        scorers(choice)
        with problems():
            confusions(choice)
    every_corpus()
