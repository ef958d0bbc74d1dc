"""Tables 3 to 6 of the 2022 paper: when to stop."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import rule_tables
from earlyguess_core.analysis.published import paper_min_words
from earlyguess_core.rules.rule import meaning
from earlyguess_ui import catalogue, charts, figures, url, vega
from earlyguess_ui.controls import DEPLOYED, PUBLISHED, Choice, filters, pick_run, set_up
from earlyguess_ui.layout import fragment, lead, note, page, problems, section
from earlyguess_ui.look import ACCENT, MUTED, PALETTE
from earlyguess_ui.tables import download, intervals, table

COUNTINGS = ("deployed", "published")
FAMILIES = {
    "learned": ("Learned rule", ACCENT, None, 0),
    "confidence": ("Confidence threshold", PALETTE[8], None, 0),
    "fixed": ("Fixed length", MUTED, None, 0),
    "best": ("Best trade-offs", PALETTE[1], "circle-open", 8),
    "paper": ("The paper's rules", PALETTE[4], "diamond", 10),
    "default": ("Our default", ACCENT, "star", 17),
    "published": ("Published best", PALETTE[9], "diamond-open", 13),
}
HOVER = "%{customdata}: %{y:.1%} at %{x:.1f} words"
POINT = ["family", "rule", "words", "accuracy"]


def about(choice: Choice, published: bool) -> dict[str, object]:
    return choice.about | (PUBLISHED if published else DEPLOYED)


def points_drawn(choice: Choice, rules: pd.DataFrame, published: bool) -> pd.DataFrame:
    of = choice.results.of
    rows = of(rule_tables.threshold_curves, published=published).to_dict("records")
    rows += [row | {"family": "paper"} for row in rules.to_dict("records")]
    default = of(rule_tables.outcome, "learned", published=published)
    rows.append(default | {"family": "default", "rule": "learned"})
    points = pd.DataFrame(rows, columns=POINT)
    points["best"] = rule_tables.is_best_trade_off(points)
    more = [of(rule_tables.outcome, "full") | {"family": "whole", "rule": "full"}]
    if published and (paper := choice.paper):
        found = {"words": paper.mean_length, "accuracy": max(paper.accuracy) / 100}
        more.append(found | {"family": "published", "rule": paper.best_rule})
    return pd.DataFrame(points.to_dict("records") + more, columns=[*POINT, "best"])


def trade_offs(points: pd.DataFrame, published: bool) -> None:
    rows, series = points.to_dict("records"), []
    for family, (name, colour, symbol, size) in FAMILIES.items():
        own = [row for row in rows if row["family"] == family or row.get(family) is True]
        if own:
            words, accuracy, rules = (
                [row[key] for row in own] for key in ("words", "accuracy", "rule")
            )
            drawn = name, words, accuracy, colour
            mark = charts.points(*drawn, symbol, size) if symbol else charts.line(*drawn)
            if family == "paper":  # the opening sentence is about p4
                mark |= {"mode": "markers+text", "textposition": "middle right"}
                mark["text"] = [rule if rule == "p4" else "" for rule in rules]
            series.append(mark | {"customdata": rules, "hovertemplate": HOVER})
    (whole,) = (row for row in rows if row["family"] == "whole")
    series.append(charts.level("Whole text", [1, whole["words"]], whole["accuracy"]))
    x_title = "Mean length of right answers (words)" if published else "Words read, on average"
    span = {"range": [0.5, whole["words"] + 1]}
    charts.plot(series, "trade-offs", x_title, "Accuracy", height=440, x=span, has_slider=True)


def eleven_rules(choice: Choice, rules: pd.DataFrame, min_words: int, published: bool) -> None:
    section(
        "The eleven rules",
        "Confidence is the calibrated probability of the leading dialect. “Fired” counts the "
        "texts where the rule held.",
    )
    shown = rules.assign(
        meaning=rules["rule"].map(meaning),
        interval=intervals(rules["low"], rules["high"]),
    )
    if published and (paper := choice.paper) and min_words == paper.min_words:
        shown = shown.assign(paper_fired=paper.fired, paper_accuracy=paper.accuracy)
    headings = {
        "rule": "Rule",
        "accuracy": "Accuracy %",
        "paper_accuracy": "Published accuracy",
        "words": "Mean length" if published else "Words read",
        "interval": "Accuracy's 95% interval",
        "fired": "Fired",
        "paper_fired": "Published fired",
        "meaning": "Stops when",
    }
    table(shown, "rules", headings, about(choice, published) | {"min_words": min_words})


@fragment
def at_one_length(choice: Choice, grid: pd.DataFrame, published: bool) -> None:
    ours = choice.results.of(rule_tables.outcome, "learned", published=published)
    opening, usual = st.container(), paper_min_words(choice.corpus)
    label = "Minimum length for the paper's rules (words)"
    min_words = url.number(st.slider, label, "min", 1, 15, usual, width=420)
    rules = grid[grid["min_words"] == min_words]
    points = points_drawn(choice, rules, published)
    trade_offs(points, published)
    p4 = rules.set_index("rule").loc["p4"]
    with opening:
        lead(
            f"On {choice.title}, the paper's rule p4 from word {min_words} scores "
            f"{p4['accuracy']:.1%} at {p4['words']:.1f} words, and our learned rule "
            f"{ours['accuracy']:.1%} at {ours['words']:.1f}, counted as "
            f"{about(choice, published)['counting']}."
        )
    download(points, "trade-offs", about(choice, published) | {"min_words": min_words})
    note(
        "Up and to the left is better. A best trade-off is a point that no other beats without "
        "reading more. The two countings differ because the paper's script marks a text wrong if "
        "its rule never fires, and compares a text's last word with the next text's first. As "
        "deployed, no rule looks past the end, such a text gets its whole-text answer, and a word "
        "looked ahead to counts as read. The paper's figures show under “As published”."
    )
    eleven_rules(choice, rules, min_words, published)


def chosen_on_dev(choice: Choice, published: bool) -> tuple[str, int]:
    dev = catalogue.results(choice.corpus, choice.name, "dev")
    rule, length = rule_tables.best_pair(dev.of(rule_tables.rule_grid, published=published))
    found = choice.results.of(rule_tables.outcome, rule, length, published=published)
    text = (
        f"Outlined is the most accurate pair on dev, {rule} from word {length}; here it scores "
        f"{found['accuracy']:.1%} at {found['words']:.1f} words."
    )
    if published and (paper := choice.paper):
        text += (
            f" The paper chose {paper.best_rule} from word {paper.min_words}, and published "
            f"{max(paper.accuracy)}%."
        )
    note(text)
    return rule, length


with page("Rules", "When to stop reading"):
    with filters():
        choice = pick_run()
        counting = url.one(
            st.segmented_control, "Counting", "counting", COUNTINGS, format_func="As {}".format
        )
    published = counting == "published"
    grid = choice.results.of(rule_tables.rule_grid, published=published, intervals=True)
    at_one_length(choice, grid, published)

    section(
        "Rule by minimum length",
        "Accuracy in percent. The best on these texts is darkest, and one point behind it is "
        "half as dark.",
    )
    best = None
    with problems():
        best = chosen_on_dev(choice, published)
    spec = choice.results.kept(("grid", published, best), lambda: figures.rule_grid(grid, best))
    vega.draw(spec, "grid", "Accuracy by rule and minimum length")
    download(grid, "rule-grid", about(choice, published))
    set_up(choice)
