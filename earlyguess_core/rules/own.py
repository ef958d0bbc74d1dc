"""A rule that the caller wrote: a function from a trace to whether to stop at each of its rows."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import EarlyGuessError
from .rule import Rule, Stops
from .trace import STOP, Trace

AnyRule = str | Callable[[Trace], ArrayLike]


class OwnRule(NamedTuple):
    """The function takes the learned score's place, so everything else is as for any rule."""

    function: Callable[[Trace], ArrayLike]
    frame: Rule

    def within(self, max_words: int) -> OwnRule:
        return self._replace(frame=self.frame.within(max_words))

    def streaming(self, expected_words: int | None) -> OwnRule:
        return self._replace(frame=self.frame.streaming(expected_words))

    def decide(self, trace: Trace, *, published: bool = False) -> Stops:
        signals = trace.signals.copy()
        if rows := len(trace.scores):
            stop = np.asarray(self.function(trace))
            if stop.shape != (rows,) or stop.dtype != bool:
                raise EarlyGuessError(
                    "A rule must give True or False for each row of the trace, as "
                    f"`trace.confidence > 0.9` does: {rows:,} here, not {stop.dtype} values in "
                    f"the shape {stop.shape}."
                )
            signals[STOP] = stop
        return self.frame.apply(signals, trace.offsets, published=published)


Decider = Rule | OwnRule


def read_rule(
    thresholds: Mapping[str, float], rule: AnyRule, min_words: int, max_words: int | None
) -> Decider:
    found: Decider
    if callable(rule):
        found = OwnRule(rule, Rule.parse("learned:0.5", min_words))
    else:
        found = Rule.parse(rule, min_words, thresholds)
    return found if max_words is None else found.within(max_words)


def rule_name(rule: AnyRule) -> str:
    return rule if isinstance(rule, str) else getattr(rule, "__name__", "your own")
