"""None of these: does the text so far look like the training text at all?

A hashed n-gram model votes on each word: the training text against the other languages of
wordfreq. The score is the sum of votes over the root of the word count; below zero means ``und``.
"""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, sample_texts
from ..base.kernels import reading_kernel
from ..fitting.examples import Examples
from ..fitting.linear import Lookup, fit_spans, shuffled_epochs, word_scale
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..fragmenter.ngrams import Keys, Words, row_count
from ..storage.parts import Parts
from .languages import background

NOTHING = -1000.0  # the score until a letter that the model knows has come
_BITS = 18
_FOREIGN_SCRIPT = -6.0
_LOUDEST = 8.0  # no single name or loanword decides
_TRAINING_WORDS = 150_000


_VOTES, _WORDS, _KNOWN_WORDS = range(3)  # what a stream carries
SUMS = _KNOWN_WORDS + 1


class Voting(NamedTuple):
    """A scope model, as the kernels read it."""

    is_known: Array  # by code point; the last entry stands for all higher ones
    steps: Array
    step: float
    bias: float


@dataclass(frozen=True, eq=False)
class Scope:
    letters: Array  # sorted code points
    steps: Array  # a weight for each hash bucket, in one byte
    step: float
    bias: float

    @classmethod
    def of_letters(cls, examples: Examples) -> "Scope":
        """Refuses only text in which it knows no letter."""
        return cls(_known_letters(examples), np.zeros(1, np.int8), 0.0, -NOTHING)

    @classmethod
    def fit(cls, examples: Examples, cleaner: Cleaner, others: list[str]) -> "Scope":
        training, dev = examples.split()
        letters = _known_letters(examples)
        own = [
            training.fragments.source[text]
            for label in range(examples.label_count)
            for text in _sample_of(training, label)
        ]
        kin, foreign = background(training, letters, cleaner)
        foreign += others
        fragments = fragment([*own, *kin, *foreign], cleaner)
        gold = np.repeat([1, 0], [len(own) + len(kin), len(foreign)])
        keys, key_offsets = fragments.keys
        buckets = np.right_shift(keys, 32 - _BITS, out=keys).view(np.int32)
        no_pairs = np.zeros((len(fragments.word_ids), 0), np.int32)
        lookup = Lookup(fragments.offsets, fragments.word_ids, buckets, key_offsets, no_pairs)
        # However little text there is, it weighs as much as all the other languages together.
        words = np.bincount(gold, np.diff(fragments.offsets), 2).clip(1)
        weights = np.rint(words.max() / words).clip(1, 200).astype(np.int64)[gold]
        table = np.zeros(((1 << _BITS) + 1, 2), np.float32)
        order = shuffled_epochs(weights, 3, examples.seed)
        rarity = np.ones(len(table), np.float32)
        fit_spans(lookup, gold, order, table, rarity, 5, 0.4, 0.1, examples.seed)
        odds = table[:-1, 1] - table[:-1, 0]
        step = max(float(np.abs(odds).max()) / 127, 1e-6)
        scope = cls(letters, np.rint(odds / step).astype(np.int8), step, 0.0)
        return replace(scope, bias=scope._bias_for(dev.fragments))

    def _bias_for(self, dev: Fragments) -> float:
        """Refuse about one held-out text in 2,000, within bounds that stray rows cannot move."""
        last = self.score(dev)[0][dev.offsets[1:][np.diff(dev.offsets) > 0] - 1]
        last = last[last > NOTHING]
        # A small sample shows little of the variety that its language has.
        doubt = min(300 / max(len(last), 1), 3)
        lowest = np.quantile(last, 0.0005) if len(last) else -np.inf
        return float(np.clip(1 - lowest, 1, 4) + doubt)

    @cached_property
    def voting(self) -> Voting:
        is_known = np.zeros(int(self.letters.max(initial=0)) + 2, np.bool_)
        is_known[self.letters] = True
        return Voting(is_known, self.steps, self.step, self.bias)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        """A score for each row, and the state after the last text, as for a scorer."""
        sums = np.zeros(SUMS) if state is None else state.copy()
        return score_scope(fragments.spelled, fragments.keys, self.voting, sums), sums

    def pack(self) -> Parts:
        arrays = {"letters": self.letters, "steps": self.steps}
        return Parts({"step": self.step, "bias": self.bias}, arrays)

    @classmethod
    def unpack(cls, parts: Parts) -> "Scope":
        letters, steps = (
            parts.array("letters", np.uint32, None),
            parts.array("steps", np.int8, None),
        )
        if letters.max(initial=0) > 0x10FFFF or not len(steps):
            raise ValueError("its alphabet is not valid")
        return cls(letters, steps, parts.number("step"), parts.number("bias"))


def _sample_of(examples: Examples, label: int) -> Array:
    texts = np.flatnonzero(examples.gold == label)
    lengths = np.diff(examples.fragments.offsets)[texts]
    return texts[sample_texts(lengths, _TRAINING_WORDS // examples.label_count, examples.seed)]


def _known_letters(examples: Examples) -> Array:
    """The letters of the scripts that some label is written in. Stray foreign words add none."""
    fragments = examples.fragments
    seen = [chr(code) for code in np.flatnonzero(np.bincount(fragments.codes))]
    script = {c: unicodedata.name(c, "?").split()[0] for c in seen if c.isalpha()}
    used: set[str] = set()
    for label in range(examples.label_count):
        codes = fragments.take(_sample_of(examples, label)[:500]).compact().codes
        shares = Counter(script[c] for c in map(chr, codes.tolist()) if c in script)
        used.update(name for name, count in shares.items() if count >= 0.1 * shares.total())
    return np.array([ord(c) for c, name in script.items() if name in used], np.uint32)


@reading_kernel(row_count)
def score_scope(spelled: Words, ngrams: Keys, voting: Voting, sums: Array) -> Array:
    offsets, word_ids, codes, bounds, _, has_letter, _ = spelled
    keys, key_offsets = ngrams
    is_known, steps, step, bias = voting
    words = len(bounds) - 1
    votes, has_known = np.zeros(words, np.float32), np.zeros(words, np.bool_)
    for word in range(words):
        for code in codes[bounds[word] : bounds[word + 1]]:
            has_known[word] |= is_known[min(code, len(is_known) - 1)]
        total = np.int64(0)
        for key in keys[key_offsets[word] : key_offsets[word + 1]]:
            total += steps[np.int64(key) * len(steps) >> 32]
        vote = total * step * word_scale(key_offsets[word + 1] - key_offsets[word])
        votes[word] = min(max(vote, -_LOUDEST), _LOUDEST) if has_known[word] else _FOREIGN_SCRIPT
    scores = np.empty(len(word_ids), np.float32)
    for text in range(len(offsets) - 1):
        if text:
            sums[:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word >= 0 and has_letter[word]:
                sums[_VOTES] += votes[word]
                sums[_WORDS] += 1
                sums[_KNOWN_WORDS] += has_known[word]
            scores[row] = (
                sums[_VOTES] / np.sqrt(sums[_WORDS]) + bias if sums[_KNOWN_WORDS] else NOTHING
            )
    return scores
