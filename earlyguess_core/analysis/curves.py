"""Figure 1 of the 2022 paper: accuracy by prefix length."""

import numpy as np
import pandas as pd

from ..base.arrays import positions
from ..runs.run import Run


def by_length(run: Run, label: str | None = None) -> pd.DataFrame:
    """For each length: the texts that long, those right there, and both of the figure's lines.

    ``of_all`` is the solid line, a share of all texts; ``of_long`` the dashed, of those that long.
    Both are counted as published: of all texts, and by the leading label even under ``und``.
    """
    chosen = np.full(len(run.trace), True) if label is None else run.gold == label
    rows = np.repeat(chosen, run.trace.lengths)
    places = positions(run.trace.offsets)[rows]
    texts = np.bincount(places)[1:]
    right = np.bincount(places, run.correct[rows])[1:].astype(int)
    return pd.DataFrame(
        {
            "words": np.arange(1, len(texts) + 1),
            "texts": texts,
            "ending": -np.diff(texts, append=0),
            "right": right,
            "of_all": right / max(chosen.sum(), 1),
            "of_long": right / texts,
        }
    )


def by_dialect(run: Run) -> pd.DataFrame:
    """``by_length`` for each gold label, with its name and its ``column`` in the run."""
    return pd.concat(
        by_length(run, label).assign(dialect=run.name_of(label), column=column)
        for column, label in enumerate(run.labels)
    )


def peak(curve: pd.DataFrame) -> int:
    """The length at which the solid line is highest."""
    return int(curve["of_all"].to_numpy().argmax()) + 1
