"""The n-gram scorer's table: Naive Bayes counts and logistic weights for each n-gram."""

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Array
from ...base.once import computed_once
from ...errors import EarlyGuessError
from ...fitting.lexicon import Lexicon
from ...fitting.linear import Lookup, count_texts, fit_spans, shuffled_epochs
from ...fragmenter.fragments import Fragments
from ...fragmenter.ngrams import KIND_MASK, Index, distinct, pair_keys
from ...storage.parts import Parts

UNIT = 1024  # ``NgramTable.rows`` counts in these parts of one
_HEAVIEST = np.iinfo(np.int16).max // UNIT
MAX_CELLS = 24_000_000
MIN_SMOOTHING = 0.001
_BLOCK = 8192  # n-grams worked on at once, to stay in the processor's cache


@dataclass(frozen=True)
class Settings:
    max_ngrams: int = 600_000
    epochs: int = 10
    span: int = 32
    dropout: float = 0.6
    rate: float = 0.07
    smoothing: float = 0.3  # added to each Naive Bayes count
    mixer_words: int = 0  # fit the mixer to only so many words of each text; 0 for all

    def __post_init__(self) -> None:
        if self.dropout >= 1 or self.smoothing < MIN_SMOOTHING or not 1 <= self.span <= 1000:
            raise EarlyGuessError(
                f"dropout must be below 1, smoothing at least {MIN_SMOOTHING}, and span 1 to 1000."
            )
        if not self.max_ngrams:
            raise EarlyGuessError("max_ngrams must be at least 1.")


@dataclass(frozen=True, eq=False)
class NgramTable:
    """Counts are kept, sparsely, so that the table can learn more with no corpus at hand."""

    keys: Array
    seen: Array  # a bit for each n-gram and label
    seen_counts: Array  # for each bit that is set, the texts of that label with that n-gram
    steps: Array  # the logistic weights, as signed square roots in one byte
    largest: float  # the weight that a step of 127 stands for
    smoothing: float

    @classmethod
    def empty(cls, label_count: int, smoothing: float) -> NgramTable:
        nothing = np.zeros((0, label_count), np.uint32)
        return cls._of(np.zeros(0, np.uint32), nothing, nothing, smoothing)

    @classmethod
    def _of(cls, keys: Array, counts: Array, weights: Array, smoothing: float) -> NgramTable:
        largest = max(float(np.abs(weights).max(initial=0)), 1e-6)
        steps = np.copysign(np.rint(np.sqrt(np.abs(weights) / largest) * 127), weights)
        steps = steps.astype(np.int8)
        seen = counts[counts > 0]
        seen = seen.astype(np.min_scalar_type(seen.max(initial=0)))
        return cls(keys, np.packbits(counts > 0), seen, steps, largest, smoothing)

    @property
    def label_count(self) -> int:
        return int(self.steps.shape[1])

    def counts(self) -> Array:
        counts = np.zeros(self.steps.size, np.uint32)
        counts[np.unpackbits(self.seen, count=counts.size).view(bool)] = self.seen_counts
        return counts.reshape(self.steps.shape)

    def _weight_of_step(self) -> Array:
        steps = np.arange(256).astype(np.int8) / 127
        return (steps * np.abs(steps) * self.largest).astype(np.float32)

    def _weights(self) -> Array:
        return self._weight_of_step()[self.steps.view(np.uint8)]

    @computed_once
    def index(self) -> Index:
        return Index.of(self.keys)

    @computed_once
    def rows(self) -> Array:
        """For each n-gram: Naive Bayes by label, the weights by label, and its log count."""
        labels, counts, kinds = self.label_count, self.counts(), self.keys & KIND_MASK
        # Each kind of n-gram is its own Naive Bayes model, with all labels scaled to one size.
        totals = 1 + np.column_stack([np.bincount(kinds, own, KIND_MASK + 1) for own in counts.T])
        scales = totals.mean(axis=1, keepdims=True) / totals / self.smoothing
        weights = np.rint(self._weight_of_step() * UNIT).astype(np.int16)
        rows = np.zeros((len(self.keys) + 1, 2 * labels + 1), np.int16)
        for first in range(0, len(self.keys), _BLOCK):
            block = slice(first, min(first + _BLOCK, len(self.keys)))
            logs = np.log(counts[block] * scales.take(kinds[block], axis=0) + 1)
            logs -= np.einsum("rl->r", logs)[:, None] / labels
            rows[block, :labels] = np.rint(logs * UNIT)
            rows[block, labels:-1] = weights.take(self.steps[block].view(np.uint8))
            rows[block, -1] = np.rint(np.log(np.einsum("rl->r", counts[block]) + 1.0) * UNIT)
        return rows

    def learn(
        self,
        fragments: Fragments,
        gold: Array,
        weights: Array,
        settings: Settings,
        seed: int,
        own_counts: Array | None = None,
    ) -> NgramTable:
        """A new table that has also learned these texts, and their commonest new n-grams.

        To learn from one table many times, unpack its ``counts()`` once and pass them in.
        """
        pairs = pair_keys(fragments.spelled, np.zeros(2, np.uint64))
        room = min(settings.max_ngrams, MAX_CELLS // 3 // self.label_count) + len(self.keys)
        room = min(room, MAX_CELLS // self.label_count)
        keys = _commonest(self.keys, fragments, pairs, weights, room)
        lookup, old = _lookup(keys, fragments, pairs), keys.searchsorted(self.keys)
        del pairs

        counts = np.zeros((len(keys) + 1, self.label_count), np.uint32)
        counts[old] = self.counts() if own_counts is None else own_counts
        count_texts(lookup, gold, weights, counts)
        totals = counts.sum(axis=1, dtype=np.float32) + 1
        rarity = (
            np.log(totals[:-1].max(initial=1) / np.minimum(totals, totals[:-1].max())) + 1
        ) / 6
        table = np.zeros(counts.shape, np.float32)
        table[old] = self._weights()
        # Millions of words need fewer passes.
        epochs = min(settings.epochs, max(2, 12_000_000 // max(len(fragments.word_ids), 1)))
        order = shuffled_epochs(weights, epochs, seed)
        steps = settings.span, float(settings.dropout), float(settings.rate)
        fit_spans(lookup, gold, order, table, rarity, *steps, seed)
        del lookup, order
        return self._of(keys, counts[:-1], table[:-1], self.smoothing)

    def knowing(self, lexicon: Lexicon) -> NgramTable:
        """With a lexicon's weights added. Before learning, the texts would undo much of them."""
        keys = distinct(self.keys, lexicon.keys)
        if len(keys) * self.label_count > MAX_CELLS:
            raise EarlyGuessError(f"The lexicon is too long for {self.label_count} labels.")
        shape, old = (len(keys), self.label_count), keys.searchsorted(self.keys)
        counts, weights = np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
        counts[old], weights[old] = self.counts(), self._weights()
        weights[keys.searchsorted(lexicon.keys)] += lexicon.weights
        return self._of(keys, counts, weights.clip(-_HEAVIEST, _HEAVIEST), self.smoothing)

    def pack(self) -> Parts:
        names = ("keys", "seen", "seen_counts", "steps")
        return Parts(
            {"largest": self.largest, "smoothing": self.smoothing},
            {name: getattr(self, name) for name in names},
        )

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> NgramTable:
        keys = parts.sorted_keys("keys", np.uint32)
        if len(keys) * label_count > MAX_CELLS:
            raise ValueError("it has too many n-grams")
        seen = parts.array("seen", np.uint8, -(-len(keys) * label_count // 8))
        set_bits = np.count_nonzero(np.unpackbits(seen, count=len(keys) * label_count))
        return cls(
            keys,
            seen,
            parts.array("seen_counts", np.unsignedinteger, int(set_bits)),
            parts.array("steps", np.int8, len(keys), label_count),
            parts.number("largest", 0),
            parts.number("smoothing", MIN_SMOOTHING),
        )


def _lookup(keys: Array, fragments: Fragments, pairs: Array) -> Lookup:
    index, (word_keys, word_offsets) = Index.of(keys), fragments.keys
    word_rows, pair_rows = index.find(word_keys), index.find(pairs)
    return Lookup(fragments.offsets, fragments.word_ids, word_rows, word_offsets, pair_rows)


def _commonest(old: Array, fragments: Fragments, pairs: Array, weights: Array, room: int) -> Array:
    """The keys to keep: all the old ones, then by count, with words first and pairs last."""
    keys = distinct(old, fragments.keys.values, pairs)
    totals = np.zeros((len(keys) + 1, 1), np.uint32)
    count_texts(_lookup(keys, fragments, pairs), np.zeros(len(weights), np.int64), weights, totals)
    rank = totals[:-1, 0].astype(np.int64) * 8
    rank += np.array([6, 5, 4, 3, 2, 7, 0, 1])[keys & KIND_MASK] * (rank > 0)
    rank[keys.searchsorted(old)] = 1 << 40
    kept = np.flatnonzero(rank)
    if len(kept) <= room:
        return keys[kept]
    cut = np.partition(rank, -room)[-room]
    above = np.flatnonzero(rank > cut)
    return keys[np.sort(np.append(above, np.flatnonzero(rank == cut)[: room - len(above)]))]
