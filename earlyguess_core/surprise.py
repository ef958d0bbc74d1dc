"""Spotting a dialect that no training text had: section 2.3 of the 2018 paper, and our own way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .analysis.metrics import confusion, macro_scores
from .base.arrays import Array
from .base.inputs import as_labels, as_texts, gold_columns
from .errors import EarlyGuessError
from .guesser.guesser import Guesser
from .rules.rule import FULL, Rule
from .rules.trace import UND, Trace
from .training.train import train_with_run


def _lowest_fifth(values: Array) -> Array:
    """The paper's share: the surprise is one dialect of five."""
    chosen = np.zeros(len(values), bool)
    chosen[np.argsort(values, kind="stable")[: len(values) // 5]] = True
    return chosen


# Each takes one-vs-rest decision values, a row per text, and marks the surprises.
DECISION_RULES: dict[str, Callable[[Array], Array]] = {
    "only four dialects": lambda values: np.zeros(len(values), bool),
    "rejected by all": lambda values: (values > 0).sum(axis=1) == 0,
    "accepted by several": lambda values: (values > 0).sum(axis=1) > 1,
    "rejected or multi-accepted": lambda values: (values > 0).sum(axis=1) != 1,
    "standard deviation": lambda values: _lowest_fifth(values.std(axis=1)),
    "difference": lambda values: _lowest_fifth(np.diff(np.sort(values)[:, -2:])[:, 0]),
}


def by_decision_rule(trace: Trace, rule: str, words: int | None = None) -> Array:
    """Each text's label as a column, or -1 for a surprise, from an SVM guesser's trace."""
    if rule not in DECISION_RULES:
        raise EarlyGuessError(f"Unknown rule {rule!r}: choose from {', '.join(DECISION_RULES)}.")
    worded, answers = trace.lengths > 0, np.full(len(trace), -1)
    values = trace.scores[
        (trace.offsets[:-1] + trace.lengths.clip(max=words or trace.offsets[-1]) - 1)[worded]
    ]
    answers[worded] = np.where(DECISION_RULES[rule](values), -1, values.argmax(axis=1))
    return answers


def five_way_scores(gold: Array, answers: Array, label_count: int) -> tuple[float, float, float]:
    """Macro precision, recall and F1 with the surprise, -1, as one more label."""
    width = label_count + 1
    return macro_scores(confusion(gold % width, answers % width, width))


@dataclass(frozen=True)
class SurpriseDetector:
    """Calls ``und`` the texts that a guesser is least sure of, as a share of those it is given.

    A share carries over between guessers with three labels and with four, as a confidence does not.
    """

    guesser: Guesser
    share: float

    @classmethod
    def fit(
        cls,
        guesser: Guesser,
        texts: Iterable[str],
        labels: Iterable[Any],
        dev: tuple[Sequence[str], Sequence[str]],
    ) -> SurpriseDetector:
        """Set the share by leaving out each known dialect in turn, and meeting it on dev."""
        source = as_texts(texts)
        names = as_labels(labels, len(source))
        if len(guesser.labels) < 3:
            raise EarlyGuessError("Leaving one dialect out needs at least three labels.")
        shares = np.arange(0, 0.41, 0.01)
        f1 = np.zeros(len(shares))
        for left_out in guesser.labels:
            kept = [row for row, name in enumerate(names) if name != left_out]
            part = train_with_run([source[i] for i in kept], [names[i] for i in kept]).guesser
            gold = gold_columns(dev[1], [*part.labels, left_out])
            trace = part.trace(dev[0])
            for place, share in enumerate(shares):
                answers = cls(part, share).answers(trace)
                f1[place] += five_way_scores(gold, answers, len(part.labels))[2]
        # The dialect left out was one in K of those texts; a new one will be one in K + 1.
        count = len(guesser.labels)
        return cls(guesser, round(float(shares[f1.argmax()]) * count / (count + 1), 3))

    def answers(self, trace: Trace, words: int | None = None) -> Array:
        stops = (Rule(min_words=words) if words else FULL).decide(trace)
        doubtful = np.argsort(np.nan_to_num(stops.log_odds, nan=-np.inf), kind="stable")
        stops.label[doubtful[: round(self.share * len(trace))]] = -1
        return stops.label

    def guess(self, texts: Iterable[str]) -> list[str]:
        """A label or ``und`` for each text. Give it a whole collection, not a text at a time."""
        names = [*self.guesser.labels, UND]
        return [names[column] for column in self.answers(self.guesser.trace(texts))]
