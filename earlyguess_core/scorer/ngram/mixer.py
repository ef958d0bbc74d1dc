"""Turns what the experts say about each word into one vote per label, and votes into scores.

The score after k words is ``sum of votes * k ** -damping``, plus the labels' prior. A word's vote
does not depend on k, which is why one more word costs the same however long the text is.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, owners, running_sum
from ...base.kernels import kernel
from ...calibrator.temperature import LENGTHS, cross_entropy
from ...fitting import network
from ...storage.parts import Parts

WORD_INPUTS, PAIR_INPUTS = 7, 3
_WORD_EXPERTS = 5  # the other two inputs are the word's length and how common it is
_NETWORK = network.shape(WORD_INPUTS)
_SIZE = _NETWORK[0] * _NETWORK[1]
# After the network: the pair experts' weights, the damping, and the prior's two weights.
_REST = [0.05, 0.05, 0.2, 0.4, 0.5, 0.0]
# However many texts are held out, they come from few speakers: do not follow them too far.
_CAUTION = 0.004


class Opinions(NamedTuple):
    """The experts' views of some texts."""

    offsets: Array
    word_ids: Array
    words: Array  # input, distinct word, label
    pairs: Array  # input, row, label


@dataclass(frozen=True, eq=False)
class Mixer:
    values: Array
    prior: Array  # log shares of the labels

    @cached_property
    def arguments(self) -> tuple[Array, Array, Array, Array]:
        """The last arguments of ``mix``."""
        damping, lasting, fading = self.values[-3:]
        return (
            self.values[:_SIZE].reshape(_NETWORK),
            self.values[_SIZE:-3],
            (LENGTHS**-damping).astype(np.float32),
            np.outer(lasting + fading * LENGTHS**-0.5, self.prior).astype(np.float32),
        )

    def scores(self, opinions: Opinions) -> Array:
        return mix(*opinions, np.zeros(len(self.prior) + 1), *self.arguments)

    @classmethod
    def fit(
        cls, opinions: Opinions, gold: Array, prior: Array, seed: int, *, scarce: bool
    ) -> "Mixer":
        """Fit on every prefix of held-out texts."""
        offsets, word_ids, words, pairs = opinions
        evidence = word_ids >= 0
        owner = owners(offsets)
        counts = running_sum(evidence, offsets).clip(0, len(LENGTHS) - 1)
        row_gold = gold[owner]

        def loss(values: Array) -> tuple[float, Array]:
            mixer = cls(values, prior)
            weights, _, scales, biases = mixer.arguments
            scores = mixer.scores(opinions)
            value, slope = cross_entropy(scores, row_gold)
            by_word, by_row = _vote_slopes(slope * scales[counts, None], offsets, word_ids, words)
            summed = np.einsum("rl,rl->r", slope, scores - biases[counts])
            by_prior = slope @ prior
            lengths = LENGTHS[counts]
            return value, np.concatenate(
                [
                    network.gradient(weights, words.reshape(WORD_INPUTS, -1), by_word).ravel(),
                    pairs.reshape(PAIR_INPUTS, -1) @ by_row,
                    [-summed @ np.log(lengths), by_prior.sum(), by_prior @ lengths**-0.5],
                ]
            )

        weights = network.start([0.05, 0.1, 0.2, 0.1, 0.3, 0, 0], 0, seed)
        start = np.append(weights, _REST)
        # An expert that counts against its own label fits the held-out speakers, and no others.
        lowest = np.full(len(start), -np.inf)
        lowest[:_WORD_EXPERTS] = lowest[_SIZE : _SIZE + PAIR_INPUTS] = 0
        lowest[-3] = 0.2 if scarce else 0  # a score must not grow faster than its evidence
        if scarce:  # experts that have read little start with half a say
            start[:_WORD_EXPERTS] /= 2
            start[_SIZE : _SIZE + PAIR_INPUTS] /= 2
        pull = _CAUTION + 1.5 / len(gold)
        found = network.minimise(loss, start, pull=pull, steps=100, lowest=lowest)
        return cls(found, prior)

    def pack(self) -> Parts:
        return Parts({}, {"values": self.values, "prior": self.prior})

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> "Mixer":
        return cls(
            parts.array("values", np.float32, _SIZE + len(_REST)),
            parts.array("prior", np.float32, label_count),
        )


@kernel
def mix(
    offsets: Array,
    word_ids: Array,
    words: Array,
    pairs: Array,
    sums: Array,
    weights: Array,
    pair_weights: Array,
    scales: Array,
    biases: Array,
) -> Array:
    """Scores for every row. ``sums`` carries the votes so far, then the word count, in and out."""
    labels = words.shape[2]
    votes = network.forward(weights, words.reshape(WORD_INPUTS, -1)).reshape(-1, labels)
    scores = np.empty((len(word_ids), labels), np.float32)
    for text in range(len(offsets) - 1):
        if text:
            sums[:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word >= 0:
                sums[labels] += 1
                for label in range(labels):
                    vote = votes[word, label]
                    for expert in range(PAIR_INPUTS):
                        vote += pair_weights[expert] * pairs[expert, row, label]
                    sums[label] += vote
            count = min(int(sums[labels]), len(scales) - 1)
            for label in range(labels):
                # Only differences matter, and they keep their precision in a long text.
                scores[row, label] = (sums[label] - sums[0]) * scales[count] + biases[count, label]
    return scores


@kernel
def _vote_slopes(
    slope: Array, offsets: Array, word_ids: Array, words: Array
) -> tuple[Array, Array]:
    """A vote counts in every later row of its text: sum those, by distinct word and by row."""
    by_word, by_row = np.zeros(words.shape[1:], np.float32), np.zeros(slope.shape, np.float32)
    for label in range(slope.shape[1]):
        for text in range(len(offsets) - 1):
            later = 0.0
            for row in range(offsets[text + 1] - 1, offsets[text] - 1, -1):
                later += slope[row, label]
                if word_ids[row] >= 0:
                    by_row[row, label] = later
                    by_word[word_ids[row], label] += later
    return by_word.ravel(), by_row.ravel()
