"""The default scorer: additive n-grams.

Each word looks up its character 1-5-grams, itself, and its pair with the word before. Naive Bayes
and a logistic regression each have a view of those, and a small mixer weighs the views.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...base.arrays import Array, offsets_of, sample_texts, select
from ...base.kernels import kernel
from ...base.progress import Progress
from ...fitting.examples import Examples
from ...fitting.linear import word_scale
from ...fragmenter.fragments import Fragments
from ...fragmenter.ngrams import KIND_MASK, find, pair_keys
from ...storage.parts import Parts
from .. import Fitted, read_settings
from .mixer import PAIR_INPUTS, WORD_INPUTS, Mixer, Opinions, mix
from .table import UNIT, NgramTable, Settings

# Naive Bayes speaks four times of a word: 1-2-grams, 3-grams, 4-5-grams and the word itself.
_EXPERT_OF_KIND = 0b11_10_10_01_00_00  # two bits for each kind of key
# With little text, a single count means less, and the regression needs more passes.
_SCARCE_WORDS, _IF_SCARCE = 50_000, {"smoothing": 2.0, "epochs": 30}
_MIXER_CELLS = 400_000  # words times labels: more held-out text would only slow the mixer's fit


@dataclass(frozen=True, eq=False)
class NgramScorer:
    table: NgramTable
    mixer: Mixer
    profile: ClassVar[str] = "typed"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        """The mixer is fitted on held-out folds; the table is then learned from everything."""
        scarce = len(examples.fragments.word_ids) < _SCARCE_WORDS
        options = read_settings(Settings, {**(_IF_SCARCE if scarce else {}), **settings})

        def learn(part: Examples) -> NgramTable:
            empty = NgramTable.empty(part.label_count, float(options.smoothing))
            return empty.learn(part.fragments, part.gold, part.weights, options, part.seed)

        _ = examples.fragments.keys  # made once, and shared by every fold
        folds = range(examples.folds.max() + 1)
        held = [np.flatnonzero((examples.folds == fold) & ~examples.unscored) for fold in folds]
        shares = np.bincount(examples.gold, examples.weights, examples.label_count) + 1
        prior = np.log(shares / shares.mean()).astype(np.float32)
        lengths = np.diff(examples.fragments.offsets)
        for_mixer = np.concatenate(held)
        if examples.dev_was_given:
            for_mixer = for_mixer[examples.is_dev[for_mixer]]
        budget = _MIXER_CELLS // examples.label_count
        for_mixer = for_mixer[sample_texts(lengths[for_mixer], budget, examples.seed)]
        tables, samples = [], []
        for fold, texts in enumerate(held):
            progress("Learning n-grams", fold / (len(held) + 1))
            table = learn(examples.take(examples.folds != fold))
            tables.append(replace(table))  # without the large arrays that scoring caches
            if len(sample := np.intersect1d(texts, for_mixer)):
                samples.append((sample, _opinions_of(table, examples.fragments.take(sample))))
        progress("Learning n-grams", len(held) / (len(held) + 1))
        mixer = Mixer.fit(
            _join([view for _, view in samples]),
            examples.gold[np.concatenate([sample for sample, _ in samples])],
            prior,
            examples.seed,
            scarce=scarce,
        )
        texts = np.concatenate(held)
        rows, _ = select(offsets_of(lengths[texts]), np.argsort(texts))
        each_fold = (
            cls(tables.pop(0), mixer).score(examples.fragments.take(own).compact())[0]
            for own in held
        )
        scores = np.concatenate(list(each_fold))[rows]
        scorer = cls(learn(examples), mixer)
        return Fitted(scorer, np.sort(texts), scores, vars(options), trained_on_dev=True)

    @cached_property
    def _arguments(self) -> tuple[Any, ...]:
        return *self.table.index, self.table.rows, *self.mixer.arguments

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        if state is None:
            state = np.zeros(2, np.uint64), np.zeros(self.table.label_count + 1)
        before, sums = state[0].copy(), state[1].copy()
        return _score(_words_of(fragments), before, sums, *self._arguments), (before, sums)

    def pack(self) -> Parts:
        parts = Parts()
        parts.add("table", self.table.pack())
        parts.add("mixer", self.mixer.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> "NgramScorer":
        return cls(
            NgramTable.unpack(parts.child("table"), label_count),
            Mixer.unpack(parts.child("mixer"), label_count),
        )


def _words_of(fragments: Fragments) -> tuple[Array, ...]:
    spelling = fragments.codes, fragments.bounds, fragments.hashes
    return fragments.offsets, fragments.word_ids, *spelling, *fragments.keys


def _opinions_of(table: NgramTable, fragments: Fragments) -> Opinions:
    fragments = fragments.compact()
    views = _opinions(_words_of(fragments), np.zeros(2, np.uint64), *table.index, table.rows)
    return Opinions(fragments.offsets, fragments.word_ids, *views)


def _join(parts: list[Opinions]) -> Opinions:
    firsts = offsets_of([part.words.shape[1] for part in parts])
    word_ids = [
        np.where(part.word_ids < 0, -1, part.word_ids + first)
        for part, first in zip(parts, firsts, strict=False)
    ]
    return Opinions(
        offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        np.concatenate(word_ids).astype(np.int32),
        np.concatenate([part.words for part in parts], axis=1),
        np.concatenate([part.pairs for part in parts], axis=1),
    )


@kernel
def _score(
    words: tuple[Array, ...],
    before: Array,
    sums: Array,
    keys: Array,
    starts: Array,
    shift: int,
    table: Array,
    weights: Array,
    pair_weights: Array,
    scales: Array,
    biases: Array,
) -> Array:
    views, pairs = _opinions(words, before, keys, starts, shift, table)
    return mix(words[0], words[1], views, pairs, sums, weights, pair_weights, scales, biases)


@kernel
def _opinions(
    words: tuple[Array, ...], before: Array, keys: Array, starts: Array, shift: int, table: Array
) -> tuple[Array, Array]:
    """The mixer's inputs, each scaled to be about one in size."""
    offsets, word_ids, codes, bounds, hashes, word_keys, key_offsets = words
    labels = table.shape[1] // 2
    rows = find(keys, starts, shift, word_keys)
    views = np.empty((WORD_INPUTS, len(hashes), labels), np.float32)
    totals = np.empty((4, table.shape[1]), np.int32)
    for word in range(len(hashes)):
        totals[:] = 0
        for at in range(key_offsets[word], key_offsets[word + 1]):
            # Unsigned, so that the compiler does not check each index for a negative one.
            kind = np.uint64(_EXPERT_OF_KIND >> 2 * (word_keys[at] & KIND_MASK) & 3)
            row = np.uint64(rows[at])
            for column in range(np.uint64(table.shape[1])):
                totals[kind, column] += table[row, column]
        scale = word_scale(key_offsets[word + 1] - key_offsets[word])
        for label in range(labels):
            logistic = 0
            for expert in range(4):
                logistic += totals[expert, labels + label]
            for expert in range(3):
                views[expert, word, label] = totals[expert, label] * scale * scale / (3 * UNIT)
            views[3, word, label] = totals[3, label] / UNIT
            views[4, word, label] = logistic * scale * 2 / UNIT
            views[5, word, label] = 1 - min(scale, 2)
            views[6, word, label] = totals[3, 2 * labels] / (3 * UNIT) - 1

    shared = pair_keys(offsets, word_ids, codes, bounds, hashes, before)
    rows = find(keys, starts, shift, shared.ravel())
    pairs = np.empty((PAIR_INPUTS, len(word_ids), labels), np.float32)
    for at in range(len(word_ids)):
        pair, seam = rows[2 * at], rows[2 * at + 1]
        for label in range(labels):
            pairs[0, at, label] = table[pair, label] / UNIT
            pairs[1, at, label] = table[seam, label] / UNIT
            pairs[2, at, label] = (
                (table[pair, labels + label] + table[seam, labels + label]) * 4 / UNIT
            )
    return views, pairs
