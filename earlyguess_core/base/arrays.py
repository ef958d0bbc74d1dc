"""Type names and small helpers for ragged data: flat rows, plus offsets that split them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def offsets_of(lengths: ArrayLike) -> Array:
    """
    >>> offsets_of([2, 0, 3]).tolist()
    [0, 2, 2, 5]
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: Array) -> Array:
    """The text that owns each row.

    >>> owners(offsets_of([2, 0, 3])).tolist()
    [0, 0, 2, 2, 2]
    """
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def positions(offsets: Array) -> Array:
    """Each row's place in its text, from 1.

    >>> positions(offsets_of([2, 0, 3])).tolist()
    [1, 2, 1, 2, 3]
    """
    return np.arange(1, offsets[-1] + 1) - np.repeat(offsets[:-1], np.diff(offsets))


def last_rows(offsets: Array) -> Array:
    """Of the texts that have a row.

    >>> last_rows(offsets_of([2, 0, 3])).tolist()
    [1, 4]
    """
    return offsets[1:][np.diff(offsets) > 0] - 1


def running_sum(values: Array, offsets: Array) -> Array:
    """A cumulative sum that starts again at each text.

    >>> running_sum(np.array([1, 1, 1, 0, 1]), offsets_of([2, 0, 3])).tolist()
    [1, 2, 1, 1, 2]
    """
    total = np.concatenate([[0], np.cumsum(values)])
    return total[1:] - np.repeat(total[offsets[:-1]], np.diff(offsets))


def steps_of(sums: Array, offsets: Array) -> Array:
    """What each row added to a sum that starts again at each text.

    >>> steps_of(np.array([1, 2, 1, 1, 2]), offsets_of([2, 0, 3])).tolist()
    [1, 1, 1, 0, 1]
    """
    steps, firsts = np.diff(sums, axis=0, prepend=0), offsets[:-1][np.diff(offsets) > 0]
    steps[firsts] = sums[firsts]
    return steps


def select(offsets: Array, texts: Array) -> tuple[Array, Array]:
    """The rows of some texts, and the offsets that split those rows."""
    lengths = offsets[texts + 1] - offsets[texts]
    chosen = offsets_of(lengths)
    return np.repeat(offsets[texts] - chosen[:-1], lengths) + np.arange(chosen[-1]), chosen


def sample_texts(sizes: ArrayLike, words: int, seed: int) -> Array:
    """A seeded sample of texts, in order, with about this many words in all; never none."""
    lengths = np.asarray(sizes)
    order = np.random.default_rng(seed).permutation(len(lengths))
    return np.sort(order[np.cumsum(lengths[order]) - lengths[order] < max(words, 1)])
