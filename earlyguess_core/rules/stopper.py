"""The learned stopping score: how little one more word is worth.

A score of s means "stop, unless a word costs less than exp(-s) of an answer". One network is fitted
to many prices at once, so a single threshold moves it from quick to careful.
"""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel
from ..fitting import network
from ..storage.parts import Parts

INPUTS = 6
_PRICES = np.geomspace(1e-4, 0.05, 7)
_SHARPNESS = 3.0
# A changed answer costs something even when it was as good as a coin toss.
_COST_OF_CHANGE = 0.1


@dataclass(frozen=True)
class Stopper:
    weights: Array
    loyalty: Array  # for each label, how often a lead lasts to the end, less the average

    @classmethod
    def unfitted(cls, label_count: int) -> Stopper:
        weights = network.start([9.0, 0, 0, -1.0, 0, 0], 2.5, seed=0)
        return cls(weights.astype(np.float32), np.zeros(label_count, np.float32))

    @classmethod
    def fit(cls, inputs: Array, regret: Array, offsets: Array, loyalty: Array) -> Stopper:
        """``regret`` is the accuracy that stopping at each row is expected to lose."""
        prior = cls.unfitted(len(loyalty)).weights
        costs = regret + _COST_OF_CHANGE * (regret > 0)
        texts = len(offsets) - 1

        def loss(values: Array) -> tuple[float, Array]:
            weights = values.reshape(prior.shape)
            value, slope = _policy_cost(network.forward(weights, inputs), costs, offsets)
            return value / texts, network.gradient(weights, inputs, slope).ravel() / texts

        found = network.minimise(loss, prior.ravel().astype(float), pull=0.5 / texts, steps=60)
        return cls(found.reshape(prior.shape), loyalty)

    def pack(self) -> Parts:
        return Parts({}, {"weights": self.weights, "loyalty": self.loyalty})

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> Stopper:
        return cls(
            parts.array("weights", np.float32, *network.shape(INPUTS)),
            parts.array("loyalty", np.float32, label_count),
        )


@kernel
def describe(
    inputs: Array, row: int, lead: float, log_odds: float, count: int, first: float, second: float
) -> None:
    """Write one row's inputs. All are bounded, so very long texts hold no surprises."""
    inputs[0, row] = lead / (lead + 3)
    inputs[1, row] = log_odds / (abs(log_odds) + 2)
    inputs[2, row] = 4 / (count + 4)
    inputs[3, row] = 24 / (count + 24)
    inputs[4, row] = first
    inputs[5, row] = second


@kernel
def _policy_cost(scores: Array, costs: Array, offsets: Array) -> tuple[float, Array]:
    """The expected regret plus price of words when stopping is a soft threshold; its gradient."""
    slope = np.zeros(len(scores))
    gain = np.empty(len(scores))
    stops = np.empty(len(scores))
    odds = np.exp(-_SHARPNESS * scores.astype(np.float64))
    total = 0.0
    for price in _PRICES:
        weight, bar = price**-0.5, price**-_SHARPNESS
        for text in range(len(offsets) - 1):
            last = offsets[text + 1] - 1
            ahead = 0.0
            for row in range(last - 1, offsets[text] - 1, -1):
                stops[row] = 1 / (1 + odds[row] * bar)
                gain[row] = costs[row] - ahead - price
                ahead += price + stops[row] * gain[row]
            total += weight * ahead
            reach = weight
            for row in range(offsets[text], last):
                slope[row] += reach * gain[row] * _SHARPNESS * stops[row] * (1 - stops[row])
                reach *= 1 - stops[row]
    return total, slope
