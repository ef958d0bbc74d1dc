"""Appendix C of the 2022 paper: how far confidence can be trusted, before and after scaling."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Array, positions
from ..calibrator.temperature import Calibrator, ece, reliabilities
from ..runs.run import Run

_BAND_STARTS = (1, 2, 3, 4, 5, 7, 10, 15, 25, 50)


def _confidences(run: Run) -> dict[str, Array]:
    unscaled = replace(run.trace, calibrator=Calibrator())
    return {"before": unscaled.confidence, "after": run.trace.confidence}


def errors(run: Run, bins: int = 10) -> dict[str, float]:
    """ECE over all prefixes, and the calibrator that dev chose."""
    found = {
        when: ece(confidence, run.correct, bins) for when, confidence in _confidences(run).items()
    }
    return found | run.trace.calibrator.pack().settings


def reliability_table(run: Run, bins: int = 10) -> pd.DataFrame:
    return reliability_tables(run, [bins]).drop(columns="bins")


def reliability_tables(run: Run, bins: Sequence[int]) -> pd.DataFrame:
    """One under the other, for each number of bins."""
    return pd.DataFrame(
        [
            (count, when, sure, right, size)
            for when, confidence in _confidences(run).items()
            for count, table in zip(bins, reliabilities(confidence, run.correct, bins), strict=True)
            for size, sure, right in zip(*table, strict=True)
            if size
        ],
        columns=["bins", "scaling", "confidence", "accuracy", "prefixes"],
    )


def errors_by_length(run: Run, bins: int = 10) -> pd.DataFrame:
    """ECE in bands of prefix length that widen as prefixes thin out."""
    bands = np.searchsorted(_BAND_STARTS, positions(run.trace.offsets), side="right") - 1
    confidences, rows = _confidences(run), []
    for band in np.flatnonzero(np.bincount(bands)):
        first, inside = _BAND_STARTS[band], bands == band
        last = _BAND_STARTS[band + 1] - 1 if band + 1 < len(_BAND_STARTS) else None
        name = str(first) if first == last else f"{first}-{last}" if last else f"{first}+"
        found = {when: ece(c[inside], run.correct[inside], bins) for when, c in confidences.items()}
        rows.append({"words": name, "prefixes": int(inside.sum()), **found})
    return pd.DataFrame(rows)
