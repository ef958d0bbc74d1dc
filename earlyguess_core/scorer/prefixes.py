"""Scoring for models that must read each prefix afresh."""

from collections.abc import Callable
from itertools import accumulate, islice
from typing import Any

import numpy as np

from ..base.arrays import Array, positions, running_sum
from ..fragmenter.fragments import Fragments

_PREFIXES_AT_ONCE = 20_000


def score_prefixes(
    fragments: Fragments,
    state: Any,
    score: Callable[[list[str]], Array],
    label_count: int,
    max_words: int,
) -> tuple[Array, Any]:
    """``Scorer.score`` from a function of whole strings.

    Each distinct prefix is scored once. Past ``max_words`` the scores stay as they are.
    """
    before, last = state or ((), np.zeros(label_count, np.float32))
    scores = np.empty((len(fragments.word_ids), label_count), np.float32)
    counts = running_sum(fragments.evidence, fragments.offsets)
    is_new = fragments.evidence & (counts + len(before) <= max_words)
    rows = np.flatnonzero(is_new)

    seen = before

    def new_prefixes() -> Any:
        nonlocal seen
        for words in fragments.words():
            seen = (*before, *words[: max_words - len(before)])
            yield from islice(accumulate(seen, "{} {}".format), len(before), None)

    prefixes = new_prefixes()
    for start in range(0, len(rows), _PREFIXES_AT_ONCE):
        batch = list(islice(prefixes, _PREFIXES_AT_ONCE))
        scores[rows[start : start + len(batch)]] = score_distinct(batch, score)
    scores = repeating(scores, is_new, fragments.offsets, last)
    return scores, (seen, scores[-1].copy() if len(scores) else last)


def score_distinct(prefixes: list[str], score: Callable[[list[str]], Array]) -> Array:
    places: dict[str, int] = {}
    order = [places.setdefault(prefix, len(places)) for prefix in prefixes]
    return score(list(places))[order]


def repeating(scores: Array, is_scored: Array, offsets: Array, before: Array) -> Array:
    """Every other row repeats the latest scored row of its text, or else ``before``."""
    every = np.arange(len(scores))
    latest = np.maximum.accumulate(np.where(is_scored, every, -1))
    has_one = latest > every - positions(offsets)
    return np.where(has_one[:, None], scores[latest], before)
