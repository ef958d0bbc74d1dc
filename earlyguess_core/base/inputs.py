"""Checks on the texts and labels that a program passes in."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..errors import EarlyGuessError
from .arrays import Array

MAX_ROWS = 5_000_000  # to train on, or to hold as a table
# Large enough for words to repeat, small enough to stay in the processor's cache.
_BATCH_CHARACTERS = 1_000_000
_BATCH_TEXTS = 20_000


def _is_missing(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    is_nan = isinstance(value, float | np.floating) and np.isnan(value)
    return bool(value is None or is_nan or (pandas and value is pandas.NA))


def as_text(value: Any) -> str:
    """A missing value is an empty text."""
    if isinstance(value, str):
        return value
    if _is_missing(value):
        return ""
    raise EarlyGuessError(f"A text must be a string, not {type(value).__name__}.")


def _items(values: Any, what: str) -> Iterable[Any]:
    if isinstance(values, str | bytes):
        hint = " For one text, use guess_one(text) or pass [text]." if what == "texts" else ""
        raise EarlyGuessError(f"Pass a list of {what}, not a bare string.{hint}")
    is_table = isinstance(values, Mapping) or getattr(values, "ndim", 1) != 1
    if is_table or not isinstance(values, Iterable):
        raise EarlyGuessError(f"Pass one list or column of {what}, not {type(values).__name__}.")
    items: Iterable[Any] = values.tolist() if hasattr(values, "tolist") else values
    return items


def batches(texts: Iterable[str], size: int = _BATCH_TEXTS) -> Iterator[list[str]]:
    """Texts in batches of bounded size; always at least one batch."""
    items = iter(_items(texts, "texts"))
    batch = list(islice(items, size))
    if not batch:
        yield []
    while batch:
        if set(map(type, batch)) != {str}:
            batch = [as_text(text) for text in batch]
        parts = np.fromiter(map(len, batch), np.int64, len(batch)).cumsum() // _BATCH_CHARACTERS
        cuts = [0, *(np.flatnonzero(np.diff(parts)) + 1), len(batch)]
        yield from (batch[start:end] for start, end in zip(cuts, cuts[1:], strict=False))
        batch = list(islice(items, size))


def as_texts(texts: Iterable[str]) -> list[str]:
    return [text for batch in batches(texts) for text in batch]


def as_labels(labels: Iterable[Any], count: int, what: str = "labels") -> list[str]:
    """One label for each of ``count`` texts, as strings without stray spaces."""
    names = [
        label.strip() if isinstance(label, str) else "" if _is_missing(label) else str(label)
        for label in _items(labels, what)
    ]
    if len(names) != count:
        raise EarlyGuessError(f"There are {count:,} texts but {len(names):,} {what}.")
    if "" in names:
        raise EarlyGuessError(f"Text {names.index('') + 1:,} has no entry among the {what}.")
    return names


def as_plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's own, which can be checked and saved as JSON.

    >>> as_plain(np.int64(3)), as_plain(np.arange(2)), as_plain("text")
    (3, [0, 1], 'text')
    """
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def digest(texts: Iterable[str]) -> str:
    """A SHA-256 that tells whether two lists of texts are the same."""
    state = hashlib.sha256()
    for text in texts:
        state.update(text.encode("utf-8", "surrogatepass") + b"\n")
    return state.hexdigest()


def gold_columns(names: Sequence[str], labels: Sequence[str]) -> Array:
    column = {label: index for index, label in enumerate(labels)}
    if unknown := set(names) - column.keys():
        raise EarlyGuessError(
            f"The label {min(unknown)[:100]!r} is not one of the guesser's: {', '.join(labels)}."
        )
    return np.fromiter(map(column.__getitem__, names), np.int64, len(names))
