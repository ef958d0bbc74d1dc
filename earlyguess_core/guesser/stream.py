"""Guessing as the words arrive."""

from __future__ import annotations

import copy
from typing import Any, NamedTuple

import numpy as np

from ..base.inputs import as_text
from ..errors import EarlyGuessError
from ..fragmenter.fragments import fragment
from ..rules.rule import Rule
from ..rules.trace import COUNT, UND, confidence_of
from .reader import Reader

_NO_ROWS = np.empty((5, 0))


class Guess(NamedTuple):
    label: str
    confidence: float | None  # None when the label is "und"
    decided: bool  # the rule fired before the text ran out
    words_read: int
    words_total: int


class Stream:
    """One speaker's text so far. It keeps sums and the last two rows, not the words."""

    def __init__(self, reader: Reader, rule: Rule) -> None:
        self._reader = reader
        self._rule = rule
        self._state: Any = (None, None)
        self._recent = _NO_ROWS  # no rule looks at more than two rows before a new one
        self._guess = Guess(UND, None, False, 0, 0)
        self._finished = False

    @property
    def decided(self) -> bool:
        return self._guess.decided

    def push(self, words: str) -> Guess:
        """Take in whole words. Once decided, only ``words_total`` still changes."""
        if self._finished:
            raise EarlyGuessError("This stream is finished. Start another with guesser.stream().")
        words, last = as_text(words), self._guess
        if last.decided:
            self._guess = last._replace(words_total=last.words_total + len(words.split()))
            return self._guess
        reader, kept = self._reader, self._recent.shape[1]
        trace, self._state = reader.advance(fragment([words], reader.cleaner), self._state)
        signals = trace.summarise(int(self._recent[COUNT, -1]) if kept else 0)[0]
        if kept:
            signals = np.concatenate((self._recent, signals), axis=1)
        stops = self._rule.apply(signals, np.array((0, signals.shape[1])))
        label, fired = stops.label.item(), stops.fired.item()
        self._guess = Guess(
            reader.labels[label] if label >= 0 else UND,
            float(confidence_of(stops.log_odds.item())) if label >= 0 else None,
            fired,
            last.words_total + stops.words_read.item() - kept,
            last.words_total + len(trace.scores),
        )
        if not fired:
            self._recent = signals.take(signals[COUNT].nonzero()[0][-2:], axis=1)
        return self._guess

    def peek(self, words: str) -> Guess:
        """What ``push`` would answer, without taking the words in."""
        return self.copy().push(words)

    def copy(self) -> Stream:
        """An independent stream at the same point, for a recogniser that revises its last words."""
        return copy.copy(self)

    def finish(self) -> Guess:
        """End the text. The answer equals ``guess`` on the same words."""
        self._finished = True
        return self._guess
