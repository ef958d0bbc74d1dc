"""The Altair charts of a run. Each is a pure function, for ``Results.of`` to keep."""

import pandas as pd

from earlyguess_core.analysis import calibration, overview, rule_tables
from earlyguess_core.rules.trace import UND
from earlyguess_core.runs.run import Run

from .charts import Spec, bars, heat_map
from .look import ACCENT, MUTED

SCALINGS = {"before": MUTED, "after": ACCENT}


def confusion(run: Run, rule: str) -> Spec:
    counts = overview.confusion_table(run, rule)
    names = {label: run.name_of(label) for label in run.labels} | {UND: "none"}
    cells = [
        (names[answer], names[str(gold)], count / max(row.sum(), 1), f"{count:,}")
        for gold, row in counts.iterrows()
        for answer, count in zip(counts.columns, row.tolist(), strict=True)
    ]
    table = pd.DataFrame(cells, columns=["x", "y", "share", "text"])
    return heat_map(table, "Answer", "Gold label", "Share of the row", lowest=0)


def rule_grid(run: Run, published: bool) -> Spec:
    grid = rule_tables.rule_grid(run, published=published)
    cells = pd.DataFrame({"x": grid["min_words"], "y": grid["rule"], "share": grid["accuracy"]})
    cells["text"] = (cells["share"] * 100).round().astype(int)
    return heat_map(cells, "Minimum length (words)", "Rule", "Accuracy")


def errors_by_length(run: Run) -> Spec:
    table = calibration.errors_by_length(run).rename(columns={"words": "x"})
    cells = table.melt("x", list(SCALINGS), "group", "y")
    return bars(
        cells.assign(y=cells["y"] * 100), "Prefix length (words)", "ECE (points)", SCALINGS, 420
    )
