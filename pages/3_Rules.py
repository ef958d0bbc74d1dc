"""Tables 3 to 6 of the 2022 paper: when to stop."""

import pandas as pd
import streamlit as st

from earlyguess_core.analysis import rule_tables
from earlyguess_core.analysis.published import paper_min_words
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_ui import catalogue, charts, figures, url
from earlyguess_ui.controls import Choice, download, filters, pick_run, set_up, table
from earlyguess_ui.layout import lead, note, page, problems, section
from earlyguess_ui.look import ACCENT, MUTED, PALETTE, rule_title

COUNTINGS = ("deployed", "published")
FAMILIES = {
    "learned": ("Learned rule", ACCENT),
    "confidence": ("Confidence threshold", PALETTE[8]),
    "fixed": ("Fixed length", MUTED),
}
HOVER = "%{customdata}: %{y:.1%} at %{x:.1f} words"


def trade_offs(choice: Choice, rules: pd.DataFrame, published: bool, beside_paper: bool) -> None:
    curves = choice.results.of(rule_tables.threshold_curves, published=published)
    whole = choice.results.of(rule_tables.outcome, "full")
    series = [
        charts.line(
            name,
            rows["words"],
            rows["accuracy"],
            colour,
            customdata=rows["rule"].tolist(),
            hovertemplate=HOVER,
        )
        for family, (name, colour) in FAMILIES.items()
        for rows in [curves[curves["family"] == family]]
    ]
    everything = pd.concat([curves, rules], ignore_index=True)
    best = everything[rule_tables.is_best_trade_off(everything)]
    default = choice.results.of(rule_tables.outcome, "learned", published=published)
    named = [rule if rule == "p4" else "" for rule in rules["rule"]]
    series += [
        charts.points(
            "The paper's rules",
            rules["words"],
            rules["accuracy"],
            PALETTE[4],
            "diamond",
            text=named,
            textposition="bottom center",
            customdata=rules["rule"].tolist(),
            hovertemplate=HOVER,
        ),
        charts.points(
            "Best trade-offs",
            best["words"],
            best["accuracy"],
            PALETTE[1],
            "circle-open",
            9,
            hoverinfo="skip",
            hovertemplate=None,
        ),
        charts.points(
            "Our default",
            [default["words"]],
            [default["accuracy"]],
            ACCENT,
            "star",
            16,
            customdata=["default"],
            hovertemplate=HOVER,
        ),
        charts.level("Whole text", [1, whole["words"]], whole["accuracy"]),
    ]
    if beside_paper and (paper := choice.paper):
        series.append(
            charts.points(
                "Published best",
                [paper.mean_length],
                [max(paper.accuracy) / 100],
                PALETTE[9],
                "x",
                12,
            )
        )
    x_title = "Mean length of right answers (words)" if published else "Words read, on average"
    charts.plot(
        series,
        "trade-offs",
        x_title,
        "Accuracy",
        height=480,
        x={"range": [0.5, whole["words"] + 1]},
    )


@url.fragment
def at_one_length(choice: Choice, published: bool) -> None:
    usual = paper_min_words(choice.corpus)
    min_words = url.number(
        st.slider, "Minimum length for the paper's rules (words)", "min", 1, 15, usual, width=420
    )
    rules = choice.results.of(rule_tables.rule_table, min_words, published=published)
    beside_paper = published and choice.paper is not None
    trade_offs(choice, rules, published, beside_paper)
    note(
        "Up and to the left is better. A best trade-off is a point that no other beats without "
        "reading more."
    )

    section(
        "The eleven rules",
        "Confidence is the calibrated probability of the leading dialect. “Fired” counts the "
        "texts where the rule held.",
    )
    shown = rules.assign(meaning=[rule_title(rule).partition(": ")[2] for rule in PAPER_RULES])
    headings = {"rule": "Rule", "meaning": "Stops when", "fired": "Fired", "accuracy": "Accuracy %"}
    headings["words"] = "Mean length" if published else "Words read"
    if beside_paper and choice.paper:
        shown = shown.assign(paper_fired=choice.paper.fired, paper_accuracy=choice.paper.accuracy)
        headings |= {
            "paper_fired": f"Published fired (min. {usual})",
            "paper_accuracy": "Published accuracy",
        }
    table(shown, "rules", headings)


def chosen_on_dev(choice: Choice, published: bool) -> str:
    dev = catalogue.results(choice.corpus, choice.name, "dev")
    rule, length = rule_tables.best_pair(dev.of(rule_tables.rule_grid, published=published))
    found = choice.results.of(rule_tables.outcome, rule, length, published=published)
    text = (
        f"The most accurate pair on dev is {rule} from word {length}; here it scores "
        f"{found['accuracy']:.1%} at {found['words']:.1f} words."
    )
    if published and (paper := choice.paper):
        text += (
            f" The paper chose {paper.best_rule} from word {paper.min_words}, and published "
            f"{max(paper.accuracy)}%."
        )
    return text


with page("Rules", "When to stop reading"):
    with filters():
        choice = pick_run()
        counting = url.one(
            st.segmented_control, "Counting", "counting", COUNTINGS, format_func="As {}".format
        )
    published = counting == "published"
    usual = paper_min_words(choice.corpus)
    p4, ours = (
        choice.results.of(rule_tables.outcome, *rule, published=published)
        for rule in (("p4", usual), ("learned", 1))
    )
    lead(
        f"On {choice.title}, the paper's rule p4 from word {usual} scores {p4['accuracy']:.1%} at "
        f"{p4['words']:.1f} words, and our learned rule {ours['accuracy']:.1%} at "
        f"{ours['words']:.1f}, counted as {counting}."
    )
    note(
        "The two countings differ because the paper's script marks a text wrong if its rule "
        "never fires, and compares a text's last word with the next text's first. As deployed, "
        "no rule looks past the end, such a text gets its "
        "whole-text answer, and a word looked ahead to counts as read. Switch to “As published” "
        "for the paper's figures."
    )
    at_one_length(choice, published)

    section("Rule by minimum length")
    with problems():
        note(f"Accuracy in percent. {chosen_on_dev(choice, published)}")
    charts.draw(
        choice.results.of(figures.rule_grid, published),
        "grid",
        "Accuracy by rule and minimum length",
    )
    download(choice.results.of(rule_tables.rule_grid, published=published), "rule-grid")
    set_up(choice)
