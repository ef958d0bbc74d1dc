"""What the table says of each word: the mixer's inputs, each scaled to be about one in size."""

from typing import NamedTuple

import numpy as np

from ...base.arrays import Array
from ...base.kernels import kernel
from ...base.prefetching import AHEAD, prefetch
from ...fitting.linear import word_scale
from ...fragmenter.ngrams import KIND_MASK, Index, Keys, Words, find, pair_keys
from .table import UNIT

# Of a word: Naive Bayes on its 1-2-grams, 3-grams, 4-5-grams and the word itself; the logistic
# regression; and two facts that tell the mixer how far to trust those.
SHORT_GRAMS, TRIGRAMS, LONG_GRAMS, WHOLE_WORD, LOGISTIC, LENGTH, COMMONNESS = range(7)
WORD_INPUTS = COMMONNESS + 1
# Of a word with the one before: Naive Bayes on the pair and on their seam, and the regression.
WORD_PAIR, SEAM, PAIR_LOGISTIC = range(3)
PAIR_INPUTS = PAIR_LOGISTIC + 1
# By a key's kind: character 1- to 5-grams, then the word.
_EXPERT_OF_KIND = np.array(
    [SHORT_GRAMS, SHORT_GRAMS, TRIGRAMS, LONG_GRAMS, LONG_GRAMS, WHOLE_WORD], np.uint64
)


class Opinions(NamedTuple):
    offsets: Array
    word_ids: Array
    words: Array  # input, distinct word, label
    pairs: Array  # input, row, label


@kernel
def consult(words: Words, keys: Keys, index: Index, table: Array, before: Array) -> Opinions:
    """``table`` is ``NgramTable.rows``; ``before`` is as for ``pair_keys``."""
    of_words = _of_words(keys, find(index, keys.values), table)
    of_pairs = _of_pairs(find(index, pair_keys(words, before).ravel()), table)
    return Opinions(words.offsets, words.word_ids, of_words, of_pairs)


@kernel
def _of_words(keys: Keys, rows: Array, table: Array) -> Array:
    values, offsets = keys
    labels = table.shape[1] // 2
    views = np.empty((WORD_INPUTS, len(offsets) - 1, labels), np.float32)
    totals = np.empty((WHOLE_WORD + 1, 2 * labels), np.int32)
    for word in range(len(offsets) - 1):
        totals[:] = 0
        # Unsigned, so that the compiler does not check each index for a negative one.
        for at in range(np.uint64(offsets[word]), np.uint64(offsets[word + 1])):
            prefetch(table, rows[min(at + AHEAD, len(rows) - 1)])
            expert, row = _EXPERT_OF_KIND[values[at] & KIND_MASK], np.uint64(rows[at])
            for column in range(np.uint64(2 * labels)):
                totals[expert, column] += table[row, column]
        scale = word_scale(offsets[word + 1] - offsets[word])
        log_count = table[rows[offsets[word + 1] - 1], 2 * labels]  # the word's own key is last
        for label in range(labels):
            logistic = 0
            for kind in range(WHOLE_WORD + 1):
                logistic += totals[kind, labels + label]
            for kind in range(WHOLE_WORD):
                views[kind, word, label] = totals[kind, label] * (scale * scale / (3 * UNIT))
            views[WHOLE_WORD, word, label] = totals[WHOLE_WORD, label] / UNIT
            views[LOGISTIC, word, label] = logistic * (scale * 2 / UNIT)
            views[LENGTH, word, label] = 1 - min(scale, 2)
            views[COMMONNESS, word, label] = log_count / (3 * UNIT) - 1
    return views


@kernel
def _of_pairs(rows: Array, table: Array) -> Array:
    labels = table.shape[1] // 2
    views = np.empty((PAIR_INPUTS, len(rows) // 2, labels), np.float32)
    unit = np.float32(1 / UNIT)
    for at in range(len(rows) // 2):
        for soon in range(2 * at + AHEAD, min(2 * at + AHEAD + 2, len(rows))):
            prefetch(table, rows[soon])
        pair, seam = np.uint64(rows[2 * at]), np.uint64(rows[2 * at + 1])
        for label in range(labels):
            views[WORD_PAIR, at, label] = table[pair, label] * unit
            views[SEAM, at, label] = table[seam, label] * unit
            logistic = table[pair, labels + label] * unit + table[seam, labels + label] * unit
            views[PAIR_LOGISTIC, at, label] = 4 * logistic
    return views
