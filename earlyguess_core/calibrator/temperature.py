"""Temperature scaling, expected calibration error and reliability bins (appendix C)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import reading_kernel
from ..fitting.network import minimise
from ..storage.parts import Parts

# Whatever depends on a text's length stays as it is past this many words.
LENGTHS = np.maximum(np.arange(513), 1)
IMPOSSIBLE = -1e9  # a shift that no score makes up for


def log_softmax(scores: Array) -> Array:
    shifted = _below_the_top(scores)
    return shifted - np.log(np.einsum("rl->r", np.exp(shifted)))[:, None]


@reading_kernel(len)
def _below_the_top(scores: Array) -> Array:
    """NumPy's own ``max`` is slow along a short axis."""
    shifted = np.empty_like(scores)
    for row in range(len(scores)):
        top = scores[row, 0]
        for label in range(1, scores.shape[1]):
            top = max(top, scores[row, label])
        for label in range(scores.shape[1]):
            shifted[row, label] = scores[row, label] - top
    return shifted


def cross_entropy(scores: Array, gold: Array) -> tuple[float, Array]:
    """The mean negative log-likelihood of the gold columns, and its gradient in the scores."""
    logs = log_softmax(scores)
    rows = np.arange(len(gold))
    slope = np.exp(logs)
    slope[rows, gold] -= 1
    return -float(logs[rows, gold].mean(dtype=float)), slope / len(gold)


@dataclass(frozen=True)
class Calibrator:
    """Divides the scores after k words by ``temperature * k ** length_power``.

    With no length power this is the paper's temperature scaling. That never changes a label.
    ``shifts`` are then added, and may: they are what a caller expects of each label, as log-odds.

    >>> Calibrator(2.0).probabilities(np.log([[9.0, 1.0]]), np.array([1])).round(2).tolist()
    [[0.75, 0.25]]
    """

    temperature: float = 1.0
    length_power: float = 0.0
    shifts: tuple[float, ...] = ()

    @cached_property
    def scales(self) -> Array:
        """What multiplies the scores, by number of words."""
        return 1 / (self.temperature * LENGTHS**self.length_power)

    def scaled(self, scores: Array, counts: Array) -> Array:
        scaled = scores * self.scales.take(counts, mode="clip")[:, None]
        return scaled + self.shifts if self.shifts else scaled

    def probabilities(self, scores: Array, counts: Array) -> Array:
        odds = _below_the_top(self.scaled(scores, counts))
        np.exp(odds, out=odds)
        return np.divide(odds, np.einsum("rl->r", odds)[:, None], out=odds)

    @classmethod
    def fit(cls, scores: Array, counts: Array, gold: Array, *, by_length: bool) -> Calibrator:
        """Minimise the negative log-likelihood. Use rows that the scorer did not train on."""
        lengths = np.log(LENGTHS.take(counts, mode="clip")) * by_length

        def loss(values: Array) -> tuple[float, Array]:
            scaled = scores * np.exp(-values[0] - values[1] * lengths, dtype=np.float32)[:, None]
            value, slope = cross_entropy(scaled, gold)
            by_row = -(slope * scaled).sum(axis=1)
            return value, np.array([by_row.sum(), by_row @ lengths])

        # The pull keeps the temperature above zero when every held-out answer is right.
        found = minimise(loss, np.zeros(2), pull=1 / len(gold), steps=50)
        return cls(float(np.exp(found[0])), float(found[1]))

    def pack(self) -> Parts:
        settings = {"temperature": self.temperature, "length_power": self.length_power}
        return Parts(settings, {"shifts": np.array(self.shifts)} if self.shifts else {})

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> Calibrator:
        shifts = parts.array("shifts", np.float64, label_count).tolist() if parts.arrays else ()
        return cls(
            parts.number("temperature", 1e-6), parts.number("length_power", -10, 10), tuple(shifts)
        )


class Among(NamedTuple):
    """A calibrator for some of the labels, as the kernels read it."""

    columns: Array
    scales: Array
    shifts: Array  # of those columns

    @classmethod
    def of(cls, calibrator: Calibrator, columns: Array) -> Among:
        shifts = np.array(calibrator.shifts or np.zeros(columns.max() + 1))
        return cls(columns, calibrator.scales, shifts[columns])


@reading_kernel(lambda scores, *_: len(scores))
def calibrated_logs(scores: Array, counts: Array, among: Among) -> Array:
    """Log-probabilities, were there no other labels."""
    columns, scales, shifts = among
    logs, scaled = np.empty((len(scores), len(columns)), np.float32), np.empty(len(columns))
    for row in range(len(scores)):
        scale, top, total = scales[min(counts[row], len(scales) - 1)], -np.inf, np.float32(0)
        for place in range(len(columns)):
            scaled[place] = scores[row, np.uint64(columns[place])] * scale + shifts[place]
            top = max(top, scaled[place])
        for place in range(len(columns)):
            total += np.exp(np.float32(scaled[place] - top))
        top += np.log(total)
        for place in range(len(columns)):
            logs[row, place] = scaled[place] - top
    return logs


class Reliability(NamedTuple):
    """Equal-width bins of confidence; the means are NaN where a bin is empty."""

    size: Array
    confidence: Array
    accuracy: Array


def reliabilities(confidence: Array, correct: Array, bins: Iterable[int]) -> Iterator[Reliability]:
    """For each number of bins. After one sort, each costs next to nothing."""
    order = np.argsort(confidence)
    ranked = confidence[order]
    totals = [np.append(0, each.cumsum(dtype=float)) for each in (ranked, correct[order])]
    for count in bins:
        inner = ranked.searchsorted(np.arange(1, count) / count, side="right")
        bounds = np.concatenate([[0], inner, [len(ranked)]])
        size = np.diff(bounds)
        divisor = np.where(size, size, np.nan)
        yield Reliability(size, *(np.diff(total[bounds]) / divisor for total in totals))


def ece(confidence: Array, correct: Array, bins: int = 10) -> float:
    """Expected calibration error, from 0 to 1 (equation 1).

    >>> round(ece(np.array([0.9, 0.9]), np.array([True, False])), 2)
    0.4
    """
    (table,) = reliabilities(confidence, correct, [bins])
    gaps = table.size * np.abs(table.accuracy - table.confidence)
    return float(np.nansum(gaps) / max(len(confidence), 1))
