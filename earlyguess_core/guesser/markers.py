"""The words that most mark each dialect in a collection.

A word marks the label that it speaks for when it is read alone. Its weight is its lead over the
runner-up, so a word that two dialects share marks neither.
"""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Array
from ..base.inputs import as_labels, as_texts, batches, gold_columns
from ..errors import EarlyGuessError
from .reader import Reader

COLUMNS = ["label", "word", "weight", "count"]


class _Uses(NamedTuple):
    """A row for each word in each label's texts."""

    words: Array
    labels: Array
    counts: Array


def markers(
    reader: Reader,
    shares: Array,
    texts: Iterable[str],
    labels: Iterable[Any] | None,
    top: int,
    min_count: int,
) -> pd.DataFrame:
    """``shares`` are those that the reader's probabilities assume."""
    for name, value in (("top", top), ("min_count", min_count)):
        if not isinstance(value, Integral) or value < 1:
            raise EarlyGuessError(f"{name} must be a whole number from 1, not {value!r}.")
    gold = None
    if labels is not None:
        texts = as_texts(texts)
        gold = gold_columns(as_labels(labels, len(texts)), reader.labels)
    words, owner, counts = _uses(reader, texts, gold, min_count)
    weights = _leads(reader, shares, words, owner)
    chosen = most_telling(owner, weights, counts, top)
    columns = np.array(reader.labels, object)[owner], words, weights, counts
    return pd.DataFrame({name: each[chosen] for name, each in zip(COLUMNS, columns, strict=True)})


def most_telling(owner: Array, weights: Array, counts: Array, top: int) -> Array:
    """The rows to show, by label and then by weight. ``owner`` numbers each row's label."""
    # A rare word's weight is mostly chance, and a common word's may be too slight to tell.
    telling = np.lexsort((-weights * np.sqrt(counts), owner))
    telling = telling[weights[telling] > 0]
    ranks = np.arange(len(telling)) - np.searchsorted(owner[telling], owner[telling])
    chosen = telling[ranks < top]
    return chosen[np.lexsort((-weights[chosen], owner[chosen]))]


def _uses(reader: Reader, texts: Iterable[str], gold: Array | None, min_count: int) -> _Uses:
    """Without ``gold``, a text counts for the label that it is given when read whole."""
    numbers: dict[str, int] = {}
    width, done, found, sizes = len(reader.labels), 0, [], []
    marks = reader.cleaner.punctuation.replace("'", "")  # an apostrophe is part of the spelling
    for batch in batches(texts):
        fragments = reader.fragments(batch)
        if gold is None:
            final = reader.read(fragments)[0].final_probabilities()
            given = np.where(np.isnan(final[:, 0]), -1, final.argmax(axis=1))
        else:
            given, done = gold[done : done + len(batch)], done + len(batch)
        bare = (word.strip(marks) for word in fragments.vocabulary())
        number = np.array([numbers.setdefault(word, len(numbers)) for word in bare], np.int64)
        owner = given.repeat(np.diff(fragments.offsets))
        rows = fragments.evidence & (owner >= 0)
        cells, counts = np.unique(
            number[fragments.word_ids[rows]] * width + owner[rows], return_counts=True
        )
        found.append(cells)
        sizes.append(counts)
    cells, places = np.unique(np.concatenate(found), return_inverse=True)
    counts = np.bincount(places, np.concatenate(sizes)).astype(np.int64)
    cells, counts = cells[counts >= min_count], counts[counts >= min_count]
    return _Uses(np.array(list(numbers), object)[cells // width], cells % width, counts)


def _leads(reader: Reader, shares: Array, words: Array, labels: Array) -> Array:
    """How far each word alone puts its label ahead of the runner-up, in log-odds."""
    distinct: dict[str, int] = {}
    places = [distinct.setdefault(word, len(distinct)) for word in words.tolist()]
    trace = reader.trace(list(distinct))
    is_word = (trace.lengths == 1) & np.array([_has_letter(word) for word in distinct], bool)
    is_word[is_word] = trace.columns["evidence"][trace.offsets[:-1][is_word]]
    rows, possible = trace.offsets[:-1][is_word], np.flatnonzero(shares)
    if len(possible) < 2:
        return np.zeros(len(words))
    scores = trace.calibrator.scaled(trace.scores[rows], trace.counts[rows])
    says = scores[:, possible] - np.log(shares[possible])
    leads = np.zeros((len(distinct), len(shares)))
    leads[np.ix_(is_word, possible)] = says - np.sort(says, axis=1)[:, -2, None]
    return leads[places, labels]


def _has_letter(word: str) -> bool:
    return any(map(str.isalpha, word))
