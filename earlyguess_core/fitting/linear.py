"""Logistic regression over the n-grams of short spans, without ever building their matrix.

A text is a list of distinct words and a word is a list of table rows, so memory grows with the
vocabulary, not with the number of n-grams in the corpus.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel
from ..base.prefetching import prefetch

_SHORT_SPAN = 5


class Lookup(NamedTuple):
    """Texts as rows of a table. The table's last row stands for n-grams that it lacks."""

    offsets: Array
    word_ids: Array
    word_rows: Array  # distinct word w has word_rows[word_offsets[w]:word_offsets[w + 1]]
    word_offsets: Array
    pair_rows: Array  # for each word of the texts, the rows that it shares with the word before


@kernel
def word_scale(ngram_count: int) -> float:
    """Shrinks a long word's many n-grams, which say much the same thing. 1 for four letters."""
    return float(np.sqrt(20 / (ngram_count + 1)))


@kernel
def count_texts(lookup: Lookup, gold: Array, weights: Array, counts: Array) -> None:
    """Add to ``counts[row, label]`` the weight of each text of that label that has the row."""
    last_seen = np.full(len(counts), -1, np.int32)
    for text in range(len(gold)):
        for at in range(lookup.offsets[text], lookup.offsets[text + 1]):
            word = lookup.word_ids[at]
            if word < 0:
                continue
            own = lookup.word_rows[lookup.word_offsets[word] : lookup.word_offsets[word + 1]]
            for rows in (own, lookup.pair_rows[at]):
                for row in rows:
                    counts[row, gold[text]] += weights[text] * (last_seen[row] != text)
                    last_seen[row] = text


@kernel
def fit_spans(
    lookup: Lookup,
    gold: Array,
    order: Array,
    table: Array,
    rarity: Array,
    longest: int,
    dropout: float,
    rate: float,
    seed: int,
) -> Array:
    """AdaGrad on ``table``, in place, over the texts in ``order``. Returns the labels' biases.

    Each step sees a short span or one of ``longest`` words, less a random share of them, so the
    weights are good for prefixes and lean on no single word. Rows learn faster with ``rarity``.
    """
    np.random.seed(seed)
    labels = table.shape[1]
    squares = np.ones(len(table), np.float32)
    bias, error = np.zeros(labels, np.float32), np.zeros(labels, np.float32)
    rows, values = np.empty(longest * 256, np.int32), np.empty(longest * 256, np.float32)
    for text in order:
        span = longest if np.random.random() < 0.5 else min(_SHORT_SPAN, longest)
        for first in range(lookup.offsets[text], lookup.offsets[text + 1], span):
            used = words = 0
            for at in range(first, min(first + span, lookup.offsets[text + 1])):
                word = lookup.word_ids[at]
                if word < 0 or np.random.random() < dropout:
                    continue
                words += 1
                own = lookup.word_rows[lookup.word_offsets[word] : lookup.word_offsets[word + 1]]
                for part, value in ((own, word_scale(len(own))), (lookup.pair_rows[at], 1.0)):
                    for row in part:
                        rows[used], values[used] = row, value
                        prefetch(table, row)
                        prefetch(squares, row)
                        prefetch(rarity, row)
                        used += row < len(table) - 1
            if not words:
                continue
            scale = np.float32(words**-0.5)
            error[:] = 0
            for at in range(used):
                for label in range(labels):
                    error[label] += table[rows[at], label] * values[at]
            error[:] = error * scale + bias
            error[:] = np.exp(error - error.max())
            error /= error.sum()
            error[gold[text]] -= 1
            bias -= np.float32(0.002) * error
            error *= scale
            size = (error * error).sum()
            if size < 1e-5:
                continue
            for at in range(used):
                row = rows[at]
                weighted = values[at] * rarity[row]
                squares[row] += size * weighted * weighted
                step = np.float32(rate) * weighted * rarity[row] / np.sqrt(squares[row])
                for label in range(labels):
                    table[row, label] -= step * error[label]
    return bias


def shuffled_epochs(weights: Array, epochs: int, seed: int) -> Array:
    """The order for ``fit_spans``: each epoch visits a text as many times as its weight."""
    generator = np.random.default_rng(seed)
    texts = np.repeat(np.arange(len(weights), dtype=np.int32), weights)
    return np.concatenate([texts[:0], *(generator.permutation(texts) for _ in range(epochs))])
