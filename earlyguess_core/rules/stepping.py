"""A rule applied to one text whose words come a few at a time."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import reading_kernel
from .rule import Rule, find_stops
from .trace import COUNT, SIGNALS, Judge, summarise

_KEPT = 2  # no rule looks at more than two rows before a new one
TAIL = SIGNALS * _KEPT  # the numbers that a text carries; all zero at its start


class Step(NamedTuple):
    label: int  # -1 for no answer
    log_odds: float
    fired: bool
    words_read: int  # of the new words
    words: int


@reading_kernel(lambda scores, *_: len(scores))
def step(
    scores: Array, evidence: Array, scope: Array, judge: Judge, rule: Rule, tail: Array
) -> Step:
    """``tail`` holds the signals of the last words that were evidence, in and out."""
    words, kept = len(scores), tail.reshape(SIGNALS, _KEPT)
    counted = int(kept[COUNT, -1])
    old = min(counted, _KEPT)
    new = summarise(scores, np.array([0, words]), evidence, scope, counted, judge)[0]
    signals = np.empty((SIGNALS, old + words))
    for signal in range(SIGNALS):
        for row in range(old):
            signals[signal, row] = kept[signal, _KEPT - old + row]
        for row in range(words):
            signals[signal, old + row] = new[signal, row]
            if evidence[row]:
                kept[signal, 0], kept[signal, 1] = kept[signal, 1], new[signal, row]
    stops = find_stops(signals, np.array([0, old + words]), rule, False)
    return Step(stops.label[0], stops.log_odds[0], stops.fired[0], stops.words_read[0] - old, words)
