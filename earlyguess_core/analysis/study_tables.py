"""The cached studies of the 2018 paper, as tables."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import EarlyGuessError
from ..storage.bundled import bundled


@contextmanager
def _study(name: str, folder: Path | None) -> Iterator[dict[str, Any]]:
    try:
        yield json.loads(((folder or bundled("models", "studies")) / f"{name}.json").read_bytes())
    except OSError, ValueError, KeyError, TypeError:
        raise EarlyGuessError(
            f"The study {name} is missing, unfinished or damaged. "
            f"To rebuild it, run: earlyguess study {name} --overwrite"
        ) from None


def trials(name: str, folder: Path | None = None) -> pd.DataFrame:
    with _study(name, folder) as study:
        return trials_of(study)


def trials_of(search: dict[str, Any]) -> pd.DataFrame:
    """A row for each setting tried, with its mean scores."""
    return pd.DataFrame(
        trial["settings"] | {score: trial[score] for score in trial["folds"][0]}
        for trial in search["trials"]
    )


def features(corpus: str, folder: Path | None = None) -> pd.DataFrame:
    """Figure 2: ``unit`` and ``size``, used ``alone`` or ``combined`` with all smaller sizes."""
    table = trials(f"{corpus}-features", folder)
    letters, words = table["c_ngmax"] > 0, table["w_ngmax"] > 0
    table["unit"] = np.select([letters & words, letters], ["both", "characters"], "words")
    table["size"] = table[["c_ngmax", "w_ngmax"]].max(axis=1)
    smallest = table[["c_ngmin", "w_ngmin"]].max(axis=1)
    uses = {"alone": smallest == table["size"], "combined": smallest == 1}
    return pd.concat([table[rows].assign(use=use) for use, rows in uses.items()], ignore_index=True)


def majority_f1(corpus: str) -> float:
    with _study(f"{corpus}-features", None) as study:
        return float(study["majority_f1"])


def best_features(table: pd.DataFrame) -> pd.DataFrame:
    """Table 6, from ``features``: the best combination of each unit."""
    combined = table[table["use"] == "combined"]
    best = combined.loc[combined.groupby("unit", sort=False)["f1"].idxmax()]
    return best[["unit", "f1", "c_ngmax", "w_ngmax"]].reset_index(drop=True)


def surprise(folder: Path | None = None) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Table 7 by words read, with whole texts where ``words`` is missing; and the study's sizes."""
    with _study("gdi-surprise", folder) as study:
        return pd.DataFrame(study["rows"]), {
            name: study[name] for name in ("texts", "new", "share")
        }
