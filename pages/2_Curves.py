"""Figure 1 of the 2022 paper: accuracy by prefix length."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import curves
from earlyguess_ui import catalogue, charts, url
from earlyguess_ui.controls import PUBLISHED, Choice, filters, pick_run, set_up
from earlyguess_ui.layout import fragment, lead, note, page, problems, section
from earlyguess_ui.look import ACCENT, label_colours, scorer_colour, scorer_title
from earlyguess_ui.tables import download

WORDS = "Prefix length (words)"


def both_lines(name: str, curve: pd.DataFrame, colour: str) -> list[charts.Series]:
    words, of_long = curve["words"], f"{name}, of texts that long"
    return [
        charts.line(name, words, curve["of_all"], colour),
        charts.line(of_long, words, curve["of_long"], colour, "dash", showlegend=False),
    ]


@fragment
def figure_1(choice: Choice, curve: pd.DataFrame) -> None:
    with filters():
        others = [name for name in catalogue.run_names(choice.corpus) if name != choice.name]
        overlaid = []
        if others:
            overlaid = url.several(
                "Compare with",
                "with",
                others,
                format_func=scorer_title,
                width=420,
                placeholder="Other scorers",
            )
        longest = url.number(st.slider, "Longest prefix shown", "longest", 5, 100, 25, width=260)
    drawn = {choice.name: curve[:longest]}
    for name in overlaid:
        with problems():
            drawn[name] = catalogue.results(choice.corpus, name).of(curves.by_length)[:longest]
    series = [
        each
        for name, own in drawn.items()
        for each in both_lines(scorer_title(name), own, scorer_colour(name))
    ]
    peak, colour = curves.peak(curve), scorer_colour(choice.name)
    series.append(charts.points(f"Peak, at word {peak}", [peak], [curve["of_all"].max()], colour))
    span = {"range": [0.4, min(longest, len(curve)) + 0.6]}
    lengths: charts.Series = {
        "type": "bar",
        "name": "",
        "x": drawn[choice.name]["words"].tolist(),
        "y": drawn[choice.name]["ending"].tolist(),
        "yaxis": "y2",
        "marker": {"color": ACCENT, "opacity": 0.55},
        "hovertemplate": "%{x} words: %{y:,} texts",
    }
    charts.plot(
        [*series, lengths],
        "curves",
        WORDS,
        "Texts named rightly",
        height=540,
        x=span,
        y={"range": [0, 1.02]},
        strip="Texts that end",
        has_slider=True,
    )
    rows = pd.concat(drawn, names=["scorer"]).reset_index("scorer")
    download(rows, f"curves-{'-'.join(drawn)}", {"corpus": choice.about["corpus"], **PUBLISHED})


with page("Curves", "Accuracy, word by word"):
    with filters():
        choice = pick_run()
    curve = choice.results.of(curves.by_length)
    peak = curves.peak(curve)
    published = ""
    if choice.paper:
        published = (
            f"; the paper's peak is at {choice.paper.peak}"
            if choice.paper.peak
            else "; the paper finds no clear peak"
        )
    lead(
        f"On {choice.title}, {curve['of_long'].iloc[0]:.0%} of texts are named rightly from their "
        f"first word, and the share of all texts peaks at {curve['of_all'].max():.0%} after "
        f"{peak} words{published}."
    )
    figure_1(choice, curve)
    note(
        "Solid line: texts that are right after this many words, as a share of all texts. It "
        "falls when texts run out, not because reading on does harm. Dashed line: as a share of "
        "the texts that are this long. Both are counted as the paper counts: empty texts are "
        "among all texts, and the leading label counts even where the answer is “none of these”."
    )
    section(
        "By dialect",
        "The dashed line above, for each gold label, while at least 20 of its texts are left.",
    )
    table = choice.results.of(curves.by_dialect)
    colours = label_colours(choice.results.run().labels)
    kept = table[(table["words"] <= 40) & ((table["texts"] >= 20) | (table["words"] <= 3))]
    series = [
        charts.line(
            rows["dialect"].iloc[0], rows["words"], rows["of_long"], colours[rows["column"].iloc[0]]
        )
        for _, rows in kept.groupby("column")
    ]
    charts.plot(series, "dialects", WORDS, "Right, of texts that long", y={"range": [0, 1.02]})
    download(kept.drop(columns="column"), "curves-by-dialect", choice.about | PUBLISHED)
    set_up(choice)
