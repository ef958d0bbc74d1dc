"""Guessing as the words arrive."""

import copy
import math
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_text
from ..errors import EarlyGuessError
from ..rules.rule import Rule
from ..rules.stepping import Step, probabilities_of, step, tail_size
from ..rules.trace import UND, Judge
from .reader import Reader, State


class Guess(NamedTuple):
    label: str
    confidence: float | None  # None when the label is "und"
    decided: bool  # the rule fired before the text ran out
    words_read: int
    words_total: int


_NO_GUESS, _START = Guess(UND, None, False, 0, 0), State()


def _guess_from(found: Step, reader: Reader, words_before: int) -> Guess:
    label, log_odds, fired, words_read, words = found
    return Guess(
        reader.labels[label] if label >= 0 else UND,
        1 / (1 + math.exp(-log_odds)) if label >= 0 else None,
        bool(fired),
        words_before + int(words_read),
        words_before + words,
    )


def guess_once(reader: Reader, rule: Rule, text: str) -> Guess:
    """What a new stream would answer, without making one where there is a shortcut."""
    if shortcut := reader.shortcut:
        found = shortcut.read(as_text(text), rule, np.zeros(shortcut.size), None)[0]
        return _guess_from(found, reader, 0)
    return Stream(reader, rule).push(text)


class Stream:
    """One speaker's text so far. It keeps sums and the last two rows, not the words."""

    def __init__(self, reader: Reader, rule: Rule) -> None:
        self._reader = reader
        self._rule = rule
        self._tail_size = tail_size(len(reader.labels))
        self._memory = np.zeros(reader.shortcut.size if reader.shortcut else self._tail_size)
        self._carried = None  # with a shortcut
        self._state = _START  # without one
        self._guess = _NO_GUESS
        self._finished = False

    @property
    def decided(self) -> bool:
        return self._guess.decided

    @property
    def probabilities(self) -> dict[str, float]:
        """Each label's, as of the word that the answer comes from. Empty while that is ``und``."""
        if self._guess.label == UND:
            return {}
        return dict(zip(self._reader.labels, self._probabilities().tolist(), strict=True))

    def candidates(self, coverage: float) -> tuple[str, ...]:
        """What ``guess`` calls so: the fewest labels that hold the right one that often."""
        return self._reader.candidates(self._probabilities()[None], coverage)[0]

    def _probabilities(self) -> Array:
        if self._guess.label == UND:
            return np.full(len(self._reader.labels), np.nan)
        return self._answer_probabilities()

    def _answer_probabilities(self) -> Array:
        return probabilities_of(self._memory[-self._tail_size :], self._reader.calibrator)

    def push(self, words: str) -> Guess:
        """Take in whole words. Once decided, only ``words_total`` still changes."""
        if self._finished:
            raise EarlyGuessError("This stream is finished. Start another with guesser.stream().")
        words, last = as_text(words), self._guess
        if last.decided:
            self._guess = last._replace(words_total=last.words_total + len(words.split()))
            return self._guess
        self._guess = _guess_from(self._take_in(words), self._reader, last.words_total)
        return self._guess

    def _take_in(self, words: str) -> Step:
        reader, rule = self._reader, self._rule
        if shortcut := reader.shortcut:
            found, self._carried = shortcut.read(words, rule, self._memory, self._carried)
            return found
        trace, self._state = reader.advance([words], self._state)
        evidence, scope = trace.columns["evidence"], trace.columns["scope"]
        judge = Judge.of(reader.calibrator, reader.stopper)
        return step(trace.scores, evidence, scope, judge, rule, self._memory)

    def peek(self, words: str) -> Guess:
        """What ``push`` would answer, without taking the words in."""
        return self.copy().push(words)

    def copy(self) -> Stream:
        """An independent stream at the same point, for a recogniser that revises its last words."""
        return copy.copy(self)

    def __copy__(self) -> Stream:
        twin = Stream.__new__(type(self))
        vars(twin).update(vars(self), _memory=self._memory.copy())
        return twin

    def finish(self) -> Guess:
        """End the text. The answer equals ``guess`` on the same words, if they are as many as
        ``expected_words`` or, without that, no more than usual."""
        self._finished = True
        return self._guess
