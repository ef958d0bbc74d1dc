"""A Trace: what a guesser thought after each word of some texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Array, offsets_of, owners, running_sum, select
from ..base.kernels import kernel
from ..calibrator.temperature import Calibrator
from ..fitting import network
from .stopper import INPUTS, Stopper, describe

UND = "und"
# The rows of ``Trace.signals``, which is all that a rule sees.
LEADER, LOG_ODDS, COUNT, SCOPE, STOP = range(5)


@dataclass(frozen=True, eq=False)
class Trace:
    """Flat arrays with a row per word; text i owns rows ``offsets[i]:offsets[i + 1]``.

    ``columns["evidence"]`` is false for a word such as a link, whose row repeats the one before.
    ``columns["scope"]`` is below zero where the text so far looks like none of the labels.
    """

    labels: tuple[str, ...]
    scores: Array  # the scorer's own, before calibration
    offsets: Array
    columns: dict[str, Array]
    calibrator: Calibrator
    stopper: Stopper

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @cached_property
    def counts(self) -> Array:
        """How many words of evidence each row has seen."""
        return running_sum(self.columns["evidence"], self.offsets)

    @cached_property
    def probabilities(self) -> Array:
        """Calibrated; a row per word and a column per label."""
        return self.calibrator.probabilities(self.scores, self.counts)

    @cached_property
    def signals(self) -> Array:
        return self.summarise()[0]

    @cached_property
    def leaders(self) -> Array:
        """The column of the leading label at each row."""
        return self.signals[LEADER].astype(np.int64)

    @property
    def confidence(self) -> Array:
        return confidence_of(self.signals[LOG_ODDS])

    @property
    def stop_scores(self) -> Array:
        return self.signals[STOP]

    def summarise(self, counted: int = 0) -> tuple[Array, Array]:
        """The signals and the stopper's inputs, for a text that already has ``counted`` words."""
        return _summarise(
            self.scores,
            self.offsets,
            self.columns["evidence"],
            self.columns["scope"],
            counted,
            self.calibrator.scales,
            self.stopper.loyalty,
            self.stopper.weights,
        )

    def take(self, texts: Array) -> "Trace":
        return self._with_rows(*select(self.offsets, texts))

    def only_evidence(self) -> "Trace":
        rows = np.flatnonzero(self.columns["evidence"])
        lengths = np.bincount(owners(self.offsets)[rows], minlength=len(self))
        return self._with_rows(rows, offsets_of(lengths))

    def _with_rows(self, rows: Array, offsets: Array) -> "Trace":
        columns = {name: column[rows] for name, column in self.columns.items()}
        return replace(self, scores=self.scores[rows], offsets=offsets, columns=columns)

    @staticmethod
    def join(traces: Sequence["Trace"]) -> "Trace":
        first = traces[0]
        if len(traces) == 1:
            return first
        return replace(
            first,
            scores=np.concatenate([trace.scores for trace in traces]),
            offsets=offsets_of(np.concatenate([trace.lengths for trace in traces])),
            columns={n: np.concatenate([t.columns[n] for t in traces]) for n in first.columns},
        )


def confidence_of(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))


@kernel
def _summarise(
    scores: Array,
    offsets: Array,
    evidence: Array,
    scope: Array,
    counted: int,
    scales: Array,
    loyalty: Array,
    weights: Array,
) -> tuple[Array, Array]:
    rows, label_count = scores.shape
    signals = np.empty((5, rows))
    inputs = np.empty((INPUTS, rows), np.float32)
    for text in range(len(offsets) - 1):
        count = counted
        for row in range(offsets[text], offsets[text + 1]):
            count += evidence[row]
            scale = scales[min(count, len(scales) - 1)]
            first, second = (0, 1) if scores[row, 0] >= scores[row, 1] else (1, 0)
            for label in range(2, label_count):
                if scores[row, label] > scores[row, first]:
                    first, second = label, first
                elif scores[row, label] > scores[row, second]:
                    second = label
            # Summed against the runner-up, so that a long lead never rounds to certainty.
            runner_up = np.float64(scores[row, second])
            rest = 1.0
            for label in range(label_count):
                if label != first and label != second:
                    rest += np.exp((scores[row, label] - runner_up) * scale)
            lead = (scores[row, first] - runner_up) * scale
            log_odds = lead - np.log(rest)
            signals[LEADER, row] = first
            signals[LOG_ODDS, row] = log_odds
            signals[COUNT, row] = count if evidence[row] else 0
            signals[SCOPE, row] = scope[row]
            describe(inputs, row, lead, log_odds, count, loyalty[first], loyalty[second])
    for row, stop in enumerate(network.forward(weights, inputs)):
        signals[STOP, row] = stop
    return signals, inputs
