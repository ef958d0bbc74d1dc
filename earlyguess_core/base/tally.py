"""Precision, recall and F1, from three counts for each label."""

from typing import NamedTuple

import numpy as np

from .arrays import Array


class LabelScores(NamedTuple):
    precision: Array
    recall: Array
    f1: Array


class Tally(NamedTuple):
    """Numbers of texts. Labels are the last axis, so one tally can hold many resamples."""

    right: Array
    gold: Array
    given: Array

    @classmethod
    def of(cls, gold: Array, answers: Array, label_count: int) -> Tally:
        """An answer of -1 is no answer.

        >>> Tally.of(np.array([0, 0, 1]), np.array([0, -1, 0]), 2).scores().f1.tolist()
        [0.5, 0.0]
        """
        columns = gold[gold == answers], gold, answers[answers >= 0]
        return cls(*(np.bincount(column, minlength=label_count) for column in columns))

    def scores(self) -> LabelScores:
        right, gold, given = self
        return LabelScores(
            right / given.clip(1), right / gold.clip(1), 2 * right / (gold + given).clip(1)
        )

    def macro(self, by_label: Array) -> Array:
        """The mean over the labels that occur as gold or as an answer."""
        return np.mean(by_label, axis=-1, where=self.gold + self.given > 0)

    def macro_f1(self) -> Array:
        return self.macro(self.scores().f1)
