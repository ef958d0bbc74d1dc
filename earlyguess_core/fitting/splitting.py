"""Which texts are held out, so that no duplicate or speaker is on both sides of a split."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, owners
from ..base.kernels import kernel
from ..fragmenter.fragments import Fragments
from ..fragmenter.ngrams import HASH_SEED, hash_step

FOLDS = 5
# Above this many words times labels, one held-out fold is enough, and this many texts are in it.
# Both are round numbers that bound the time of training; no search for them is on record.
_CROSS_FIT_CELLS = 2_000_000
_HELD_OUT_TEXTS = 15_000


class Split(NamedTuple):
    """A value for each text. ``Examples`` says what they mean."""

    folds: Array
    weights: Array
    unscored: Array
    is_dev: Array

    def with_copies(self) -> Split:
        """For the texts and then a respelled copy of each, which counts half and is not scored."""
        return Split(
            folds=np.tile(self.folds, 2),
            weights=np.append(2 * self.weights, self.weights),
            unscored=np.append(self.unscored, np.ones_like(self.unscored)),
            is_dev=np.tile(self.is_dev, 2),
        )

    def with_extra(self, count: int) -> Split:
        """For the texts and then some that are always learned, and never scored."""
        extra = Split(
            folds=np.full(count, -1),
            weights=np.ones(count, np.int64),
            unscored=np.ones(count, bool),
            is_dev=np.zeros(count, bool),
        )
        return Split(*map(np.append, self, extra, strict=True))


def split(
    bare: Fragments,
    gold: Array,
    is_given_dev: Array,
    groups: Array | None,
    seed: int,
    *,
    folds: int | None = None,
    dev_weight: int = 1,
) -> Split:
    """The one split of training and of searches. Texts that are alike in ``bare`` are one text."""
    identity = identities(bare)
    fold_of = np.full(len(gold), -1)
    weights = is_first(identity * (gold.max() + 1) + gold).astype(np.int64)
    has_dev = is_given_dev.any()
    if groups is not None or not has_dev:
        own = np.flatnonzero((evidence_counts(bare) > 0) & ~is_given_dev)
        together = (identity if groups is None else groups)[own]
        if folds is None:
            fold_of[own] = _hold_out(gold[own], together, len(bare.word_ids), seed)
        else:
            fold_of[own] = deal(gold[own], together, folds, seed)
    is_dev = is_given_dev if has_dev else fold_of == 0
    if has_dev:
        # Dev text that counts for more changes the model, so its figures must come from models
        # that learned the rest of it.
        blocks = in_blocks(gold[is_dev])[firsts(identity[is_dev])] if dev_weight > 1 else 0
        fold_of[is_dev] = fold_of.max() + 1 + blocks
        weights[is_dev] *= dev_weight
    return Split(fold_of, weights, (weights == 0) | _is_leaked(identity, fold_of), is_dev)


def evidence_counts(fragments: Fragments) -> Array:
    """How many words of evidence each text has."""
    return np.bincount(owners(fragments.offsets)[fragments.evidence], minlength=len(fragments))


def identities(fragments: Fragments) -> Array:
    """A number for each text, shared by texts that are the same once cleaned."""
    return np.unique(text_hashes(fragments), return_inverse=True)[1]


def text_hashes(fragments: Fragments) -> Array:
    """Saved guessers hold a record made from these, so a change needs a new format version."""
    return _text_hashes(fragments.offsets, fragments.word_ids, fragments.hashes)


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


def _hold_out(gold: Array, groups: Array, words: int, seed: int) -> Array:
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
    for label, size in enumerate(np.bincount(gold).tolist()):
        folds[gold == label] = np.arange(size) * FOLDS // max(size, 1)
    return folds


def _is_leaked(identity: Array, folds: Array) -> Array:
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
