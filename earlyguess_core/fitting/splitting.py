"""Which texts are held out, so that no duplicate or speaker is on both sides of a split."""

from collections.abc import Iterable

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel
from ..fragmenter.fragments import Fragments
from ..fragmenter.ngrams import HASH_SEED, hash_step

FOLDS = 5
# Above this many words times labels, one held-out fold is enough, and this many texts are in it.
_CROSS_FIT_CELLS = 2_000_000
_HELD_OUT_TEXTS = 15_000


def identities(fragments: Fragments) -> Array:
    """A number for each text, shared by texts that are the same once cleaned."""
    hashes = _text_hashes(fragments.offsets, fragments.word_ids, fragments.hashes)
    return np.unique(hashes, return_inverse=True)[1]


def group_numbers(names: Iterable[str]) -> Array:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


def firsts(values: Array) -> Array:
    """Where each value first occurs."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return first[inverse]


def is_first(values: Array) -> Array:
    return firsts(values) == np.arange(len(values))


def deal(gold: Array, groups: Array, folds: int, seed: int) -> Array:
    """Deal each label's groups round the folds. A label's only group gets -1, to be learned."""
    label_count = gold.max() + 1
    pairs, sizes = np.unique(groups * label_count + gold, return_counts=True)
    by_size = pairs[np.argsort(sizes, kind="stable")]
    label_of = np.full(groups.max() + 1, -1)
    label_of[by_size // label_count] = by_size % label_count  # the commonest is written last
    fold_of = np.full(len(label_of), -1)
    generator = np.random.default_rng(seed)
    for label in range(label_count):
        own = np.flatnonzero(label_of == label)
        if len(own) > 1:
            fold_of[generator.permutation(own)] = np.arange(len(own)) % folds
    return fold_of[groups]


def hold_out(gold: Array, groups: Array, words: int, seed: int) -> Array:
    """Each text's fold. Fold 0 is a seeded fifth, or less of a very large set."""
    if words * (gold.max() + 1) <= _CROSS_FIT_CELLS:
        return deal(gold, groups, FOLDS, seed)
    return np.where(deal(gold, groups, max(FOLDS, len(gold) // _HELD_OUT_TEXTS), seed), -1, 0)


def in_blocks(gold: Array) -> Array:
    """Cut each label's texts into folds in their own order: neighbours often share a source.

    >>> in_blocks(np.array([0] * 10 + [1] * 5)).tolist()
    [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 0, 1, 2, 3, 4]
    """
    folds = np.zeros(len(gold), np.int64)
    for label, size in enumerate(np.bincount(gold)):
        folds[gold == label] = np.arange(size) * FOLDS // max(size, 1)
    return folds


def is_leaked(identity: Array, folds: Array) -> Array:
    """True for a text that also stands in another fold."""
    low, high = np.full(identity.max() + 1, folds.max()), np.full(identity.max() + 1, -1)
    np.minimum.at(low, identity, folds)
    np.maximum.at(high, identity, folds)
    return np.not_equal(low, high)[identity]


@kernel
def _text_hashes(offsets: Array, word_ids: Array, hashes: Array) -> Array:
    result = np.full(len(offsets) - 1, HASH_SEED)
    for text in range(len(result)):
        for word in word_ids[offsets[text] : offsets[text + 1]]:
            if word >= 0:
                result[text] = hash_step(result[text], hashes[word])
    return result
