"""A rule applied to one text whose words come a few at a time."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import reading_kernel
from ..calibrator.temperature import Calibrator
from .rule import Rule, find_stops
from .trace import COUNT, PLACE, SIGNALS, Judge, summarise

_KEPT = 2  # no rule looks at more than two rows before a new one
# A text's tail is all zero at its start. It holds the signals of its last words that were evidence;
# how many words it has had; and the count and the scores at the word that its answer comes from.
_WORDS, _ANSWER_COUNT, _ANSWER_SCORES = range(SIGNALS * _KEPT, SIGNALS * _KEPT + 3)


def tail_size(label_count: int) -> int:
    return _ANSWER_SCORES + label_count


def probabilities_of(tail: Array, calibrator: Calibrator) -> Array:
    """As of the word that the last step's answer comes from."""
    count = np.array([int(tail[_ANSWER_COUNT])])
    return calibrator.probabilities(tail[None, _ANSWER_SCORES:], count)[0]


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
    """``tail`` carries the text so far, in and out."""
    words, kept = len(scores), tail[:_WORDS].reshape(SIGNALS, _KEPT)
    counted = int(kept[COUNT, -1])
    old = min(counted, _KEPT)
    new = summarise(scores, np.array([0, words]), evidence, scope, counted, judge)[0]
    for row in range(words):
        new[PLACE, row] += tail[_WORDS]
    signals = np.empty((SIGNALS, old + words))
    for signal in range(SIGNALS):
        for row in range(old):
            signals[signal, row] = kept[signal, _KEPT - old + row]
        for row in range(words):
            signals[signal, old + row] = new[signal, row]
            if evidence[row]:
                kept[signal, 0], kept[signal, 1] = kept[signal, 1], new[signal, row]
    stops = find_stops(signals, np.array([0, old + words]), rule, False)
    tail[_WORDS] += words
    answer = stops.answer_at[0] - old - 1
    if answer >= 0:  # otherwise it comes from the last step's last word
        tail[_ANSWER_COUNT] = counted
        for row in range(answer + 1):
            tail[_ANSWER_COUNT] += evidence[row]
        for label in range(scores.shape[1]):
            tail[_ANSWER_SCORES + label] = scores[answer, label]
    return Step(stops.label[0], stops.log_odds[0], stops.fired[0], stops.words_read[0] - old, words)
