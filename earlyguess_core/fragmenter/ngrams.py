"""N-grams as 32-bit keys, and an index that finds them.

Saved guessers hold these keys, so any change to how they are made needs a new format version.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from ..base.prefetching import AHEAD, prefetch

# A key's low three bits say what it is: 0 to 4 are character n-grams of size 1 to 5.
LONGEST = 5
WORD, PAIR, SEAM = 5, 6, 7
KIND_MASK = 7
# A page of text with no space in it should not outvote everything else.
LONGEST_WORD = 48
HASH_SEED = np.uint64(0xCBF29CE484222325)
_HASH_STEP = np.uint64(0x9E3779B97F4A7C15)
_SPACE = 32


class Words(NamedTuple):
    """Cleaned texts, a row per whitespace word. Each distinct word is spelled out once."""

    offsets: Array  # text i owns rows offsets[i]:offsets[i + 1]
    word_ids: Array  # each row's distinct word, or -1 where the word is no evidence
    codes: Array  # the distinct words' code points, end to end
    bounds: Array  # distinct word w is codes[bounds[w]:bounds[w + 1]]
    hashes: Array  # of each distinct word; the same in every batch
    has_letter: Array  # of each distinct word: false for numbers and punctuation
    stems: Array  # of each distinct word: a hash that leaves out the punctuation around it


class Keys(NamedTuple):
    """Each distinct word's character n-grams and, last, the word itself."""

    values: Array
    offsets: Array


def row_count(words: Words, *_: object) -> int:
    """For ``reading_kernel``, where the words come first."""
    return max(len(words.word_ids), len(words.hashes))


@kernel
def hash_step(value: np.uint64, part: int | np.uint64) -> np.uint64:
    """Fold one more part into a hash."""
    return (value ^ (value >> np.uint64(29)) ^ np.uint64(part)) * _HASH_STEP


@kernel
def _key(value: np.uint64, kind: int) -> np.uint32:
    return np.uint32(value >> np.uint64(35) << np.uint64(3) | np.uint64(kind))


@reading_kernel(row_count)
def word_keys(words: Words) -> Keys:
    codes, bounds, hashes = words.codes, words.bounds, words.hashes
    room = 0
    for word in range(len(hashes)):
        room += (min(bounds[word + 1] - bounds[word], LONGEST_WORD) + 1) * LONGEST
    keys = np.empty(room, np.uint32)
    offsets = np.zeros(len(hashes) + 1, np.int64)
    padded = np.full(LONGEST_WORD + 2, _SPACE, np.uint32)
    at = 0
    for word in range(len(hashes)):
        length = min(bounds[word + 1] - bounds[word], LONGEST_WORD)
        for index in range(length):
            padded[index + 1] = codes[bounds[word] + index]
        padded[length + 1] = _SPACE
        for start in range(length + 1):
            value = HASH_SEED
            for size in range(min(LONGEST, length + 2 - start)):
                value = hash_step(value, padded[start + size])
                keys[at] = _key(value, size)
                at += start + size > 0  # the space alone says nothing
        keys[at] = _key(hashes[word], WORD)
        at += 1
        offsets[word + 1] = at
    return Keys(keys[:at], offsets)


@kernel
def pair_keys(words: Words, before: Array) -> Array:
    """Two keys a row: the word with the one before, and the letters on each side of their space.

    ``before`` describes the word before the first text, and is left describing the last word.
    """
    offsets, word_ids, codes, bounds = words.offsets, words.word_ids, words.codes, words.bounds
    hashes = words.hashes
    keys = np.zeros((len(word_ids), 2), np.uint32)
    for text in range(len(offsets) - 1):
        if text:
            before[:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word < 0:
                continue
            start, end = bounds[word], bounds[word + 1]
            second, last_but_one = min(start + 1, end - 1), max(end - 2, start)
            keys[row, 0] = _key(hash_step(hash_step(before[0], 1), hashes[word]), PAIR)
            keys[row, 1] = _key(hash_step(hash_step(before[1], codes[start]), codes[second]), SEAM)
            before[0] = hashes[word]
            before[1] = hash_step(hash_step(HASH_SEED, codes[last_but_one]), codes[end - 1])
    return keys


def distinct(*keys: Array) -> Array:
    """Sorted, without repeats; several times faster than ``np.unique`` on these."""
    merged = np.concatenate([part.ravel() for part in keys])
    merged.sort()
    return merged[np.append(True, merged[1:] != merged[:-1])[: len(merged)]]


class Index(NamedTuple):
    """Sorted keys, with a directory on their top bits."""

    keys: Array  # ends in one spare, so that a search can read past the last
    starts: Array
    shift: int

    @classmethod
    def of(cls, keys: Array) -> Index:
        bits = min(max(len(keys), 1).bit_length(), 24)
        shift = 8 * keys.itemsize - bits
        sizes = np.bincount((keys >> shift).astype(np.int64), minlength=1 << bits)
        starts = (np.cumsum(sizes) - sizes).astype(np.int32)
        return cls(np.append(keys, ~keys.dtype.type(0)), starts, shift)

    def find(self, queries: Array) -> Array:
        return find(self, queries.ravel()).reshape(queries.shape)


@kernel
def find(index: Index, queries: Array) -> Array:
    """Each query's row; one past the last row where there is none."""
    keys, starts, shift = index
    missing = len(keys) - 1
    rows = np.empty(len(queries), np.int32)
    # Separate passes let the processor overlap its cache misses.
    for at, query in enumerate(queries):
        rows[at] = starts[np.uint64(query) >> np.uint64(shift)]
    for at, query in enumerate(queries):
        prefetch(keys, rows[min(at + AHEAD, len(rows) - 1)])
        row = np.uint64(rows[at])  # so that the compiler does not check for a negative index
        row += np.uint64(keys[row] < query)
        row += np.uint64(keys[row] < query)
        while keys[row] < query:
            row += np.uint64(1)
        rows[at] = np.int64(row) if keys[row] == query else missing
    return rows
