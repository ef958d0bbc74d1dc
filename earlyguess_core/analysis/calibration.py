"""Appendix C of the 2022 paper: how far confidence can be trusted, before and after scaling."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..base.arrays import Array, positions
from ..calibrator.temperature import Calibrator, ece, reliability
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
    tables = (
        pd.DataFrame(reliability(confidence, run.correct, bins)._asdict()).assign(scaling=when)
        for when, confidence in _confidences(run).items()
    )
    table = pd.concat(tables).rename(columns={"size": "prefixes"}).dropna()
    return table[["scaling", "confidence", "accuracy", "prefixes"]].reset_index(drop=True)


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
