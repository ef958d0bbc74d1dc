"""Turns what the experts say about each word into one vote per label, and votes into scores.

The score after k words is ``sum of votes * k ** -damping``, plus the labels' prior. A word's vote
does not depend on k, which is why one more word costs the same however long the text is.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Array, owners, running_sum
from ...base.kernels import kernel
from ...base.once import computed_once
from ...calibrator.temperature import LENGTHS, cross_entropy
from ...fitting import network
from ...storage.parts import Parts
from .experts import LOGISTIC, PAIR_INPUTS, PAIR_LOGISTIC, WORD_INPUTS, Opinions

_NETWORK = network.shape(WORD_INPUTS)
_NETWORK_SIZE = _NETWORK[0] * _NETWORK[1]
# However many texts are held out, they come from few speakers: do not follow them too far. This
# and the starting values were set by hand, in trials on the six first corpora.
_CAUTION = 0.004
_FIRST_SAY_OF_WORD_INPUTS = (0.05, 0.1, 0.2, 0.1, 0.3, 0, 0)
_FIRST_SAY_OF_PAIR_INPUTS = (0.05, 0.05, 0.2)


class Parameters(NamedTuple):
    network: Array  # from a word's inputs to its vote
    pair_weights: Array
    damping: float
    lasting_prior: float  # the prior's weight at any length
    fading_prior: float  # and its further weight, over the root of the length

    def flat(self) -> Array:
        """As the optimiser and saved files hold them."""
        return np.concatenate([np.ravel(part) for part in self])

    @classmethod
    def of(cls, flat: Array) -> Parameters:
        weights, pair_weights, rest = np.split(flat, [_NETWORK_SIZE, _NETWORK_SIZE + PAIR_INPUTS])
        return cls(weights.reshape(_NETWORK), pair_weights, *rest)

    @classmethod
    def first(cls, seed: int, *, scarce: bool) -> Parameters:
        say = 0.5 if scarce else 1  # experts that have read little start with half a say
        weights = network.start(say * np.array(_FIRST_SAY_OF_WORD_INPUTS), 0, seed)
        pair_weights = say * np.array(_FIRST_SAY_OF_PAIR_INPUTS)
        return cls(weights, pair_weights, damping=0.4, lasting_prior=0.5, fading_prior=0)

    @classmethod
    def lowest(cls, *, scarce: bool, has_lexicon: bool = False) -> Parameters:
        # An expert that counts against its own label fits the held-out speakers, and no others.
        weights, pair_weights = np.full(_NETWORK, -np.inf), np.zeros(PAIR_INPUTS)
        weights[network.LINEAR, : LOGISTIC + 1] = 0
        if has_lexicon:  # it speaks through the regression, and the held-out texts may lack it
            weights[network.LINEAR, LOGISTIC] = _FIRST_SAY_OF_WORD_INPUTS[LOGISTIC] / 2
            pair_weights[PAIR_LOGISTIC] = _FIRST_SAY_OF_PAIR_INPUTS[PAIR_LOGISTIC] / 2
        damping = 0.2 if scarce else 0  # a score must not grow faster than its evidence
        return cls(weights, pair_weights, damping, -np.inf, -np.inf)


class Mixing(NamedTuple):
    """A mixer, as the kernels read it."""

    network: Array
    pair_weights: Array
    scales: Array  # by number of words
    biases: Array  # by number of words and label


@dataclass(frozen=True, eq=False)
class Mixer:
    parameters: Parameters
    prior: Array  # log shares of the labels

    @computed_once
    def mixing(self) -> Mixing:
        own = self.parameters
        prior_weights = own.lasting_prior + own.fading_prior * LENGTHS**-0.5
        scales, biases = LENGTHS**-own.damping, np.outer(prior_weights, self.prior)
        return Mixing(
            own.network, own.pair_weights, scales.astype(np.float32), biases.astype(np.float32)
        )

    def loss(self, opinions: Opinions, row_gold: Array, counts: Array) -> tuple[float, Parameters]:
        """The cross-entropy over all rows, and its gradient. ``counts`` index ``LENGTHS``."""
        mixing, lengths = self.mixing, LENGTHS[counts]
        scores = mix(opinions, mixing, np.zeros(len(self.prior) + 1))
        value, slope = cross_entropy(scores, row_gold)
        by_word, by_row = _vote_slopes(slope * mixing.scales[counts, None], opinions)
        by_scale = np.einsum("rl,rl->r", slope, scores - mixing.biases[counts])
        by_prior = slope @ self.prior
        return value, Parameters(
            network.gradient(mixing.network, opinions.words.reshape(WORD_INPUTS, -1), by_word),
            opinions.pairs.reshape(PAIR_INPUTS, -1) @ by_row,
            damping=-by_scale @ np.log(lengths),
            lasting_prior=by_prior.sum(),
            fading_prior=by_prior @ lengths**-0.5,
        )

    @classmethod
    def fit(
        cls,
        opinions: Opinions,
        gold: Array,
        prior: Array,
        seed: int,
        *,
        scarce: bool,
        has_lexicon: bool,
    ) -> Mixer:
        """Fit on every prefix of held-out texts."""
        counts = running_sum(opinions.word_ids >= 0, opinions.offsets).clip(0, len(LENGTHS) - 1)
        row_gold = gold[owners(opinions.offsets)]

        def loss(flat: Array) -> tuple[float, Array]:
            value, slopes = cls(Parameters.of(flat), prior).loss(opinions, row_gold, counts)
            return value, slopes.flat()

        found = network.minimise(
            loss,
            Parameters.first(seed, scarce=scarce).flat(),
            pull=_CAUTION + 1.5 / len(gold),
            steps=100,
            lowest=Parameters.lowest(scarce=scarce, has_lexicon=has_lexicon).flat(),
        )
        return cls(Parameters.of(found), prior)

    def pack(self) -> Parts:
        return Parts({}, {"values": self.parameters.flat(), "prior": self.prior})

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> Mixer:
        size = len(Parameters.lowest(scarce=False).flat())
        flat = parts.array("values", np.float32, size)
        return cls(Parameters.of(flat), parts.array("prior", np.float32, label_count))


@kernel
def mix(opinions: Opinions, mixing: Mixing, sums: Array) -> Array:
    """Scores for every row. ``sums`` carries the votes so far, then the word count, in and out."""
    offsets, word_ids, words, pairs = opinions
    weights, pair_weights, scales, biases = mixing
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
def _vote_slopes(slope: Array, opinions: Opinions) -> tuple[Array, Array]:
    """A vote counts in every later row of its text: sum those, by distinct word and by row."""
    offsets, word_ids, words, _ = opinions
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
