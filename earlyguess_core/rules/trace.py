"""A Trace: what a guesser thought after each word of some texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from ..base.arrays import Array, offsets_of, owners, positions, running_sum, select
from ..base.kernels import reading_kernel
from ..base.once import computed_once
from ..calibrator.temperature import Calibrator
from ..fitting import network
from .stopper import INPUTS, Stopper, describe

UND = "und"
# The rows of ``Trace.signals``, which is all that a rule sees.
LEADER, LOG_ODDS, COUNT, SCOPE, PLACE, STOP = range(6)
SIGNALS = STOP + 1
_TOO_FAINT = np.float32(18)  # log-odds: added to 1 in float32, anything further behind is lost


class Judge(NamedTuple):
    """A calibrator and a stopper, as the kernels read them."""

    scales: Array
    shifts: Array
    loyalty: Array
    weights: Array

    @classmethod
    def of(cls, calibrator: Calibrator, stopper: Stopper) -> Judge:
        shifts = np.array(calibrator.shifts or np.zeros(len(stopper.loyalty)), np.float32)
        return cls(calibrator.scales, shifts, stopper.loyalty, stopper.weights)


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

    @computed_once
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @computed_once
    def counts(self) -> Array:
        """How many words of evidence each row has seen."""
        return running_sum(self.columns["evidence"], self.offsets)

    @computed_once
    def probabilities(self) -> Array:
        """Calibrated; a row per word and a column per label."""
        return self.calibrator.probabilities(self.scores, self.counts)

    @computed_once
    def signals(self) -> Array:
        return self.summarise()[0]

    @computed_once
    def leaders(self) -> Array:
        """The column of the leading label at each row."""
        return self.signals[LEADER].astype(np.int64)

    @property
    def confidence(self) -> Array:
        return confidence_of(self.signals[LOG_ODDS])

    @property
    def stop_scores(self) -> Array:
        return self.signals[STOP]

    def final_probabilities(self) -> Array:
        """A row per text, after its last word. NaN where it is empty or none of the labels."""
        found, last = np.full((len(self), len(self.labels)), np.nan), self.offsets[1:] - 1
        texts = np.flatnonzero(self.lengths)
        texts = texts[self.columns["scope"][last[texts]] >= 0]
        rows = last[texts]
        found[texts] = self.calibrator.probabilities(self.scores[rows], self.counts[rows])
        return found

    def to_frame(self) -> pd.DataFrame:
        """A row per word: its text and place, the leading label, and the probabilities."""
        by_label = zip(self.labels, self.probabilities.T, strict=True)
        return pd.DataFrame(
            {
                "text": owners(self.offsets),
                "word": positions(self.offsets),
                "label": pd.Categorical.from_codes(self.leaders, pd.Index(self.labels)),
                "confidence": self.confidence,
                **self.columns,
                "stop": self.stop_scores,
                **{f"p_{label}": column for label, column in by_label},
            }
        )

    def summarise(self, counted: int = 0) -> tuple[Array, Array]:
        """The signals and the stopper's inputs, for a text that already has ``counted`` words."""
        judge = Judge.of(self.calibrator, self.stopper)
        evidence, scope = self.columns["evidence"], self.columns["scope"]
        return summarise(self.scores, self.offsets, evidence, scope, counted, judge)

    def take(self, texts: Array) -> Trace:
        return self._with_rows(*select(self.offsets, texts))

    def only_evidence(self) -> Trace:
        rows = np.flatnonzero(self.columns["evidence"])
        lengths = np.bincount(owners(self.offsets)[rows], minlength=len(self))
        return self._with_rows(rows, offsets_of(lengths))

    def _with_rows(self, rows: Array, offsets: Array) -> Trace:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return replace(self, scores=self.scores[rows], offsets=offsets, columns=columns)

    @staticmethod
    def join(traces: Sequence[Trace]) -> Trace:
        first = traces[0]
        if len(traces) == 1:
            return first
        return replace(
            first,
            scores=np.concatenate([trace.scores for trace in traces]),
            offsets=offsets_of(np.concatenate([trace.lengths for trace in traces])),
            columns={n: np.concatenate([t.columns[n] for t in traces]) for n in first.columns},
        )


def label_column(labels: Sequence[str], columns: Array) -> Any:
    """For pandas, with ``und`` for -1."""
    return pd.array([*labels, UND], "str").take(columns)


def confidence_of(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))


@reading_kernel(lambda scores, *_: len(scores))
def summarise(
    scores: Array, offsets: Array, evidence: Array, scope: Array, counted: int, judge: Judge
) -> tuple[Array, Array]:
    scales, shifts, loyalty, weights = judge
    rows, label_count = scores.shape
    signals = np.empty((SIGNALS, rows))
    inputs = np.empty((INPUTS, rows), np.float32)
    for text in range(len(offsets) - 1):
        count = counted
        for row in range(offsets[text], offsets[text + 1]):
            count += evidence[row]
            scale = scales[min(count, len(scales) - 1)]
            unscale = np.float32(1 / scale)
            # Without branches, which the processor could not predict.
            first = second = 0
            best = runner_up = np.float32(-np.inf)
            for label in range(label_count):
                score = scores[row, label] + shifts[label] * unscale
                leads, follows = score > best, score > runner_up
                second = first if leads else label if follows else second
                first = label if leads else first
                best, runner_up = max(best, score), max(runner_up, min(best, score))
            # Summed against the runner-up, so that a long lead never rounds to certainty.
            rest, last, odds = np.float32(1), runner_up, np.float32(1)
            faintest = runner_up - _TOO_FAINT * unscale
            for label in range(label_count):
                score = scores[row, label] + shifts[label] * unscale
                if score > faintest and label != first and label != second:
                    if score != last:  # under ``any``, most labels score as the one before
                        last, odds = score, np.exp((score - runner_up) * np.float32(scale))
                    rest += odds
            lead = (np.float64(best) - runner_up) * scale
            log_odds = lead - np.log(rest)
            signals[LEADER, row] = first
            signals[LOG_ODDS, row] = log_odds
            signals[COUNT, row] = count if evidence[row] else 0
            signals[SCOPE, row] = scope[row]
            signals[PLACE, row] = row - offsets[text] + 1
            describe(inputs, row, lead, log_odds, count, loyalty[first], loyalty[second])
    for row, stop in enumerate(network.forward(weights, inputs)):
        signals[STOP, row] = stop
    return signals, inputs
