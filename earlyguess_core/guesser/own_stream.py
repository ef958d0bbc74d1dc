"""A stream under a rule that the caller wrote."""

from dataclasses import replace

from ..base.arrays import Array, offsets_of
from ..rules.own import OwnRule
from ..rules.stepping import Step
from ..rules.trace import Trace
from .reader import Reader
from .stream import Stream


class OwnRuleStream(Stream):
    """The function may look at any row, so this keeps the whole trace until it is decided."""

    def __init__(self, reader: Reader, rule: OwnRule) -> None:
        super().__init__(reader, rule.frame)
        self._own, self._trace = rule, reader.trace([""])

    def _take_in(self, words: str) -> Step:
        new, self._state = self._reader.advance([words], self._state)
        before, both = len(self._trace.scores), Trace.join([self._trace, new])
        self._trace = replace(both, offsets=offsets_of([len(both.scores)]))
        stops = self._own.decide(self._trace)
        read = stops.words_read[0] - before
        return Step(stops.label[0], stops.log_odds[0], stops.fired[0], read, len(new.scores))

    def _answer_probabilities(self) -> Array:
        return self._trace.probabilities[self._guess.words_read - 1]
