"""The 2018 paper's features: character and word n-grams of a whole text, as 64-bit keys."""

from typing import Any, NamedTuple

import numpy as np
lazy from scipy.sparse import csr_matrix

from ...base.arrays import Array
from ...base.kernels import kernel
from ...fragmenter.fragments import Fragments
from ...fragmenter.ngrams import HASH_SEED, Index, distinct, hash_step
from ..presets import LOWERCASE

# A key's low five bits are its size, plus 16 if it is made of words.
LONGEST, OF_WORDS, KIND_MASK = 15, 16, 31


class Keys(NamedTuple):
    """The n-grams that end in each word, or in the space before it."""

    keys: Array
    row_offsets: Array


def extract(fragments: Fragments, characters: int, words: int, lowercase: str) -> Keys:
    letters = fragments.codes.view("U1")
    is_word = np.strings.isalnum(letters) | (letters == "_")  # the \w of the paper's tokenizer
    for_characters, for_words = (
        np.strings.lower(letters).astype("U1").view(np.uint32) if fold else fragments.codes
        for fold in LOWERCASE[lowercase]
    )
    texts = fragments.offsets, fragments.word_ids, fragments.spelled.bounds
    return Keys(*_extract(*texts, for_characters, for_words, is_word, characters, words))


def count_matrix(
    fragments: Fragments, found: Keys, index: Index | None = None
) -> tuple[Index, Any]:
    """A sparse matrix of counts, a row per text; its columns are the index's, or all that occur."""
    index = index or Index.of(distinct(found.keys))
    columns = index.find(found.keys)
    data = np.ones(len(columns), np.float32), columns, found.row_offsets[fragments.offsets]
    counts = csr_matrix(data, (len(fragments), len(index.keys)))
    counts.sum_duplicates()
    return index, counts[:, :-1]


@kernel
def _add(keys: Array, at: int, hashes: Array, seen: int, unit: np.uint64, kind: int) -> int:
    """Extend the running n-grams by one unit, and write the keys of those that now exist."""
    for size in range(min(seen + 1, len(hashes) - 1), 0, -1):
        hashes[size] = hash_step(hashes[size - 1], unit)
        keys[at] = hashes[size] >> np.uint64(5) << np.uint64(5) | np.uint64(kind + size)
        at += 1
    return at


@kernel
def _extract(
    offsets: Array,
    word_ids: Array,
    bounds: Array,
    for_characters: Array,
    for_words: Array,
    is_word: Array,
    characters: int,
    words: int,
) -> tuple[Array, Array]:
    room = 0
    for word in word_ids:
        if word >= 0:
            room += (bounds[word + 1] - bounds[word] + 1) * (characters + words)
    keys, row_offsets = np.empty(room, np.uint64), np.zeros(len(word_ids) + 1, np.int64)
    of_letters, of_tokens = np.full(characters + 1, HASH_SEED), np.full(words + 1, HASH_SEED)
    at = 0
    for text in range(len(offsets) - 1):
        letters = tokens = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word >= 0:
                if letters:
                    at = _add(keys, at, of_letters, letters, np.uint64(32), 0)
                    letters += 1
                token = HASH_SEED
                for place in range(bounds[word], bounds[word + 1]):
                    at = _add(keys, at, of_letters, letters, np.uint64(for_characters[place]), 0)
                    letters += 1
                    token = hash_step(token, for_words[place])
                    if place + 1 == bounds[word + 1] or is_word[place + 1] != is_word[place]:
                        at = _add(keys, at, of_tokens, tokens, token, OF_WORDS)
                        tokens, token = tokens + 1, HASH_SEED
            row_offsets[row + 1] = at
    return keys[:at], row_offsets
