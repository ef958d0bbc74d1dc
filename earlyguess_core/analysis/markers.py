"""The shipped guessers' marker words, for a machine that has no corpora."""

import json
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from ..errors import EarlyGuessError
from ..guesser.guesser import Guesser
from ..guesser.loading import load
from ..guesser.markers import COLUMNS, most_telling
from ..scorer.families import FamilyScorer
from ..storage.bundled import bundled, shipped_guessers
from ..storage.files import write_atomically

_TOP = 20
_COMMON = 20  # uses in one label's texts, so that the list tells nothing of any one text


def _path(name: str, models: Path | None) -> Path:
    return (models or bundled("models")) / "markers" / f"{name}.json"


def write_markers(
    guesser: Guesser,
    texts: Sequence[str],
    labels: Sequence[str],
    models: Path,
    public: Collection[str] = (),
) -> Path:
    """Write a shipped guesser's list under its name, from the texts that it was trained on.

    The ``public`` words, being those of its lexicon, need not be common.
    """
    table = guesser.markers(texts, top=sys.maxsize, labels=labels, min_count=1)
    table = table[(table["count"] >= _COMMON) | table["word"].isin(public)]
    owner, weights, counts = table["label"].factorize()[0], table["weight"], table["count"]
    table = table.iloc[most_telling(owner, weights.to_numpy(), counts.to_numpy(), _TOP)].round(2)
    rows = (json.dumps(row, ensure_ascii=False) for row in table.to_numpy().tolist())
    path = _path(guesser.card.name, models)
    write_atomically(path, ("[\n" + ",\n".join(rows) + "\n]\n").encode())
    return path


def shipped_markers(name: str, models: Path | None = None) -> pd.DataFrame:
    """``Guesser.markers`` of a shipped guesser's training texts; for ``any``, of its families'."""
    if name not in shipped_guessers():
        raise EarlyGuessError(f"Choose a shipped guesser: {', '.join(shipped_guessers())}.")
    if (path := _path(name, models)).is_file():
        return pd.DataFrame(json.loads(path.read_bytes()), columns=COLUMNS)
    if not isinstance(scorer := load(name).scorer, FamilyScorer):
        raise EarlyGuessError(f"{name} has no list of markers. Use markers on texts of your own.")
    tables = {family.name: shipped_markers(family.name, models) for family in scorer.families}
    table = pd.concat(
        own.assign(label=f"{family}/" + own["label"]) for family, own in tables.items()
    )
    return table[table["label"].isin(scorer.labels)].reset_index(drop=True)
