"""The default scorer: additive n-grams.

Each word looks up its character 1-5-grams, itself, and its pair with the word before. Naive Bayes
and a logistic regression each have a view of those, and a small mixer weighs the views.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...base.arrays import Array, offsets_of, sample_texts, select
from ...base.kernels import reading_kernel
from ...base.once import computed_once
from ...base.progress import Progress
from ...fitting.examples import Examples
from ...fragmenter.fragments import Fragments
from ...fragmenter.ngrams import Index, Keys, Words, row_count
from ...storage.parts import Parts
from .. import Fitted, read_settings
from .experts import Opinions, consult
from .mixer import Mixer, Mixing, mix
from .table import NgramTable, Settings

# With little text, a single count means less, and the regression needs more passes.
_SCARCE_WORDS, _IF_SCARCE = 50_000, {"smoothing": 2.0, "epochs": 30}
_MIXER_CELLS = 400_000  # words times labels: more held-out text would only slow the mixer's fit


class Model(NamedTuple):
    """An n-gram scorer, as the kernels read it."""

    ngrams: Index
    rows: Array
    mixing: Mixing


@dataclass(frozen=True, eq=False)
class NgramScorer:
    table: NgramTable
    mixer: Mixer
    balance: Array | None = None  # for a follower: weights on the votes, and then offsets
    profile: ClassVar[str] = "typed"

    @classmethod
    def fit(cls, examples: Examples, settings: Mapping[str, Any], progress: Progress) -> Fitted:
        """The mixer is fitted on held-out folds; the table is then learned from everything."""
        scarce = len(examples.fragments.word_ids) < _SCARCE_WORDS
        options = read_settings(Settings, {**(_IF_SCARCE if scarce else {}), **settings})

        def learn(part: Examples) -> NgramTable:
            empty = NgramTable.empty(part.label_count, float(options.smoothing))
            table = empty.learn(part.fragments, part.gold, part.weights, options, part.seed)
            return table if part.lexicon is None else table.knowing(part.lexicon)

        examples = replace(examples, fragments=examples.fragments.with_keys())
        folds = range(examples.folds.max() + 1)
        held = [np.flatnonzero((examples.folds == fold) & ~examples.unscored) for fold in folds]
        shares = np.bincount(examples.gold, examples.weights, examples.label_count) + 1
        prior = np.log(shares / shares.mean()).astype(np.float32)
        lengths = np.diff(examples.fragments.offsets)
        for_mixer = np.concatenate(held)
        if examples.dev_was_given:
            for_mixer = for_mixer[examples.is_dev[for_mixer]]
        budget = _MIXER_CELLS // examples.label_count
        mixed = lengths.clip(max=options.mixer_words) if options.mixer_words else lengths
        for_mixer = for_mixer[sample_texts(mixed[for_mixer], budget, examples.seed)]
        tables, samples = [], []
        for fold, texts in enumerate(held):
            progress("Learning n-grams", fold / (len(held) + 1))
            table = learn(examples.take(examples.folds != fold))
            tables.append(replace(table))  # without the large arrays that scoring caches
            if len(sample := np.intersect1d(texts, for_mixer)):
                starts = examples.fragments.take(sample).cut_to(mixed[sample])
                samples.append((sample, _opinions_of(table, starts)))
        progress("Learning n-grams", len(held) / (len(held) + 1))
        mixer = Mixer.fit(
            _join([view for _, view in samples]),
            examples.gold[np.concatenate([sample for sample, _ in samples])],
            prior,
            examples.seed,
            scarce=scarce,
            has_lexicon=examples.lexicon is not None,
        )
        samples.clear()  # before the largest table is learned
        texts = np.concatenate(held)
        rows, _ = select(offsets_of(lengths[texts]), np.argsort(texts))
        each_fold = (
            cls(tables.pop(0), mixer).score(examples.fragments.take(own).compact())[0]
            for own in held
        )
        scores = np.concatenate(list(each_fold))[rows]
        scorer = cls(learn(examples), mixer)
        return Fitted(scorer, np.sort(texts), scores, vars(options), trained_on_dev=True)

    @computed_once
    def model(self) -> Model:
        return Model(self.table.index, self.table.rows, self.mixer.mixing)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        if state is None:
            state = np.zeros(2, np.uint64), np.zeros(self.table.label_count + 1)
        before, sums = state[0].copy(), state[1].copy()
        scores = score_words(fragments.spelled, fragments.keys, self.model, before, sums)
        return scores, (before, sums)

    def pack(self) -> Parts:
        parts = Parts({}, {} if self.balance is None else {"balance": self.balance})
        parts.add("table", self.table.pack())
        parts.add("mixer", self.mixer.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> NgramScorer:
        return cls(
            NgramTable.unpack(parts.child("table"), label_count),
            Mixer.unpack(parts.child("mixer"), label_count),
            parts.array("balance", np.float32, label_count + 1, label_count)
            if "balance" in parts.arrays
            else None,
        )


def _opinions_of(table: NgramTable, fragments: Fragments) -> Opinions:
    fragments = fragments.compact()
    before = np.zeros(2, np.uint64)
    return consult(fragments.spelled, fragments.keys, table.index, table.rows, before)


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


@reading_kernel(row_count)
def score_words(words: Words, keys: Keys, model: Model, before: Array, sums: Array) -> Array:
    """``before`` and ``sums`` carry the text so far, in and out."""
    return mix(consult(words, keys, model.ngrams, model.rows, before), model.mixing, sums)
