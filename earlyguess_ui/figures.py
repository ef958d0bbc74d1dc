"""A run's Vega-Lite charts and their tables, as pure functions for ``Results.of`` to keep."""

import pandas as pd

from earlyguess_core.analysis import calibration, compare, overview
from earlyguess_core.rules.trace import UND
from earlyguess_core.runs.run import Run

from .catalogue import Results
from .charts import Spec
from .look import ACCENT, MUTED
from .vega import bars, heat_map

SCALINGS = {"before": MUTED, "after": ACCENT}
_NAMED_LABELS = 7  # past this, a phone has room only for their codes
_HALF_SHADE = 0.01  # in the grid of rules, a pair this far behind the best is half as dark


def confusion_cells(run: Run, rule: str) -> pd.DataFrame:
    counts = overview.confusion_table(run, rule).rename_axis(columns="answer")
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    return pd.DataFrame({"texts": counts.stack(), "share": shares.stack()}).reset_index()


def confusion(run: Run, rule: str) -> Spec:
    table = confusion_cells(run, rule)
    name_of = run.name_of if len(run.labels) <= _NAMED_LABELS else str
    names = {label: name_of(label) for label in run.labels} | {UND: "none"}
    cells = pd.DataFrame({"x": table["answer"].map(names), "y": table["gold"].map(names)})
    cells["share"] = cells["shade"] = table["share"]
    cells["text"] = [str(round(share * 100) or "") for share in table["share"]]
    return heat_map(cells, "Answer", "Gold label", "Share of the row")


def rule_grid(grid: pd.DataFrame, marked: tuple[str, int] | None) -> Spec:
    cells = pd.DataFrame({"x": grid["rule"], "y": grid["min_words"], "share": grid["accuracy"]})
    cells["text"] = [f"{share * 100:.1f}" for share in cells["share"]]
    cells["shade"] = _HALF_SHADE / (_HALF_SHADE + cells["share"].max() - cells["share"])
    cells["marked"] = [pair == marked for pair in zip(cells["x"], cells["y"], strict=True)]
    return heat_map(cells, "Rule", "Minimum length (words)", "Accuracy")


def is_sample(run: Run) -> bool:
    return run.sampling is not None


def paired(run: Run, other: Results) -> pd.DataFrame:
    return compare(run, other.run())


def errors_by_length(run: Run) -> Spec:
    table = calibration.errors_by_length(run).rename(columns={"words": "x"})
    cells = table.melt("x", list(SCALINGS), "group", "y")
    return bars(
        cells.assign(y=cells["y"] * 100), "Prefix length (words)", "ECE (points)", SCALINGS, 420
    )
