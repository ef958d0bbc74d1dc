"""A logistic regression on hashed n-grams: smaller and quicker than the scorer's table, for the
easier question of which language a text is in."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..fragmenter.fragments import Fragments
from ..fragmenter.ngrams import Words, word_keys
from .linear import Lookup, fit_spans, shuffled_epochs

BUCKETS = 1 << 18
# Spans of five words, since a language should show that soon. The others were set on held-out text.
_SPAN, _DROPOUT, _RATE, _EPOCHS = 5, 0.4, 0.1, 3


class Stepped(NamedTuple):
    """Weights in one byte each."""

    steps: Array
    step: float

    @classmethod
    def of(cls, weights: Array) -> Stepped:
        step = max(float(np.abs(weights).max()) / 127, 1e-6)
        return cls(np.rint(weights / step).astype(np.int8), step)


def fit_hashed(words: Words, gold: Array, weights: Array, seed: int) -> Array:
    """A row for each bucket and a column for each class. A text counts ``weights`` times."""
    keys, key_offsets = word_keys(words)
    keys //= np.uint32((1 << 32) // BUCKETS)  # in place: they are training's largest array
    buckets = keys.view(np.int32)
    no_pairs = np.zeros((len(words.word_ids), 0), np.int32)
    lookup = Lookup(words.offsets, words.word_ids, buckets, key_offsets, no_pairs)
    table = np.zeros((BUCKETS + 1, gold.max() + 1), np.float32)
    order, rarity = shuffled_epochs(weights, _EPOCHS, seed), np.ones(len(table), np.float32)
    fit_spans(lookup, gold, order, table, rarity, _SPAN, _DROPOUT, _RATE, seed)
    return table[:-1]


def weights_for(fragments: Fragments, groups: Array, shares: Array) -> Array:
    """Whole-number weights that give each group of texts about its share of the words."""
    words = np.bincount(groups, np.diff(fragments.offsets), len(shares))
    wanted = shares / words.clip(1)
    return np.rint(wanted / wanted[words > 0].min()).clip(1, 200).astype(np.int64)[groups]
