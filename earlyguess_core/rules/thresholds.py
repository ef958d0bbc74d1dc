"""What each threshold of a rule costs on some texts, and how the defaults are chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, last_rows, owners, sample_texts
from ..base.tally import Tally
from ..storage.parts import Parts
from .rule import FULL, NEVER, USUAL_WORDS, Rule, Stops
from .stopper import Stopper
from .trace import Trace

# The default rule may cost this much accuracy or macro F1, and add at most this share of errors.
# Both were chosen for release 0.1.0, when the shipped guessers' test figures were in view.
DEFAULT_LOSS = 0.01
_DEFAULT_EXTRA_ERRORS = 0.1
_LEVELS = (12, 6, 2.5, 1, 0.4, 0.1)  # quick to careful, as multiples of the default's loss
_STOPPER_WORDS = 80_000  # bounds the time of the fit
# A label's loyalty is how much more often than the others its lead lasts. It is drawn toward zero
# as if by this many more leads, and then scaled. No search for these three numbers is on record.
_PRIOR_LEADS, _LOYALTY_SCALE = 50, 4
# A text of up to this many times the mean length is a usual one: nearly all of each dev set.
_USUAL_LENGTHS = 4
_FEWEST_TEXTS = 10  # a round number: one stray text must not weigh as much as a whole label
_LEAST_BUDGET = 0.3  # the share of the budget that is spent however few texts there are


class Level(NamedTuple):
    """One setting of the learned rule, and what it cost on held-out text."""

    threshold: float
    mean_words: float
    changed: float  # the share of answers that differ from the whole-text answer
    lost: float  # the accuracy that it is expected to lose

    @classmethod
    def unpack(cls, parts: Parts) -> Level:
        return cls(*map(parts.number, cls._fields))


class Stopping(NamedTuple):
    """What one setting of the learned rule did to some texts."""

    level: Level
    answers: Array


class Costs:
    """The texts of a trace that have a word, and what stopping early does to them."""

    def __init__(self, trace: Trace, usual_words: float = NEVER) -> None:
        self.usual_words = usual_words
        self.texts = np.flatnonzero(trace.lengths)
        self.trace = trace if len(self.texts) == len(trace) else trace.take(self.texts)
        self.whole = FULL.decide(self.trace).label

    @cached_property
    def final(self) -> Array:
        """Each text's probabilities after its last word."""
        trace, last = self.trace, last_rows(self.trace.offsets)
        return trace.calibrator.probabilities(trace.scores[last], trace.counts[last])

    @cached_property
    def sizes(self) -> Array:
        """How many of the texts each label is expected to have."""
        return self.final.sum(axis=0)

    def stops(self, threshold: float, kind: str = "learned") -> Stops:
        return Rule.parse(kind, 1, {kind: threshold, USUAL_WORDS: self.usual_words}).decide(
            self.trace
        )

    def lost(self, stops: Stops) -> float:
        """Accuracy lost, judged by the final probabilities: far less noisy than counting errors."""
        early = self.final[np.arange(len(self.final)), stops.label]
        return float(np.mean((self.final.max(axis=1) - early) * (stops.label >= 0)))

    def expected_f1(self, answers: Array) -> float:
        """Macro F1, judged as ``lost`` judges accuracy."""
        texts, labels = np.flatnonzero(answers >= 0), len(self.trace.labels)
        given = answers[texts]
        right = np.bincount(given, self.final[texts, given], labels)
        return float(Tally(right, self.sizes, np.bincount(given, minlength=labels)).macro_f1())

    def level(self, threshold: float) -> Level:
        stops = self.stops(threshold)
        changed = float(np.mean(stops.label != self.whole))
        figures = float(stops.words_read.mean()), changed, self.lost(stops)
        return Level(threshold, *(round(figure, 5) for figure in figures))

    def stopping(self, threshold: float) -> Stopping:
        return Stopping(self.level(threshold), self.stops(threshold).label)


def bisect(holds: Callable[[float], bool], bad: float, good: float) -> float:
    """The value nearest ``bad`` for which ``holds`` is true."""
    for _ in range(32):
        middle = (bad + good) / 2
        bad, good = (bad, middle) if holds(middle) else (middle, good)
    return good


def with_stopper(trace: Trace, seed: int) -> Trace:
    """The trace with a stopper fitted to it. Use held-out texts; their labels are not needed."""
    costs = Costs(trace.take(sample_texts(trace.lengths, _STOPPER_WORDS, seed)).only_evidence())
    sample, owner = costs.trace, owners(costs.trace.offsets)
    regret = costs.final.max(axis=1)[owner] - costs.final[owner, sample.leaders]
    lasted = regret == 0
    leads = np.bincount(sample.leaders, minlength=len(trace.labels)) + _PRIOR_LEADS
    surplus = np.bincount(sample.leaders, lasted - lasted.mean(), len(leads))
    loyalty = (_LOYALTY_SCALE * surplus / leads).astype(np.float32)
    _, inputs = replace(sample, stopper=replace(sample.stopper, loyalty=loyalty)).summarise()
    # Each label counts the same, or a rare one would be cut off while the common one still leads.
    weights = 1 / costs.sizes[costs.final.argmax(axis=1)].clip(_FEWEST_TEXTS)
    regret *= (weights / weights.mean())[owner]
    return replace(trace, stopper=Stopper.fit(inputs, regret, sample.offsets, loyalty))


def choose_thresholds(
    trace: Trace, gold: Array, loss: float
) -> tuple[dict[str, float], tuple[Level, ...]]:
    """The default thresholds, and the learned rule's levels from quick to careful."""
    costs = Costs(trace, usual_words(trace.lengths.mean()))
    errors = 1 - costs.final.max(axis=1).mean()
    budget = min(loss, _DEFAULT_EXTRA_ERRORS * errors)
    # A few held-out texts cannot show that stopping is cheap: suppose that three more went wrong
    # (the rule of three: the 95% bound on what was never seen).
    doubt = 3 / len(costs.texts)

    gold = gold[costs.texts]

    def f1(answers: Array) -> Array:
        counted = Tally.of(gold, answers, len(trace.labels)).macro_f1()
        return np.array([costs.expected_f1(answers), counted])

    whole_f1 = f1(costs.whole)

    def lost(stops: Stops) -> float:
        # Counted errors are noisy, and expected ones trust the calibration: take their mean.
        counted = np.mean(costs.whole == gold) - np.mean(stops.label == gold)
        of_accuracy = float(costs.lost(stops) + max(counted, 0)) / 2
        # Accuracy alone would hardly notice the loss of a rare label.
        return max(of_accuracy, float((whole_f1 - f1(stops.label)).clip(0).mean()))

    def within(limit: float, kind: str, low: float, high: float) -> float:
        allowed = limit * max(1 - doubt / DEFAULT_LOSS, _LEAST_BUDGET)
        return bisect(lambda value: lost(costs.stops(value, kind)) <= allowed, low, high)

    low, high = score_range(trace)
    levels = [costs.level(within(budget * times, "learned", low, high)) for times in _LEVELS]
    thresholds = {
        "learned": levels[_LEVELS.index(1)].threshold,
        "confidence": within(budget, "confidence", 1 / len(trace.labels), 1),
        USUAL_WORDS: costs.usual_words,
    }
    return thresholds, tuple(dict.fromkeys(levels))


def usual_words(mean_words: float) -> float:
    return max(round(_USUAL_LENGTHS * float(mean_words), 1), 1)


def score_range(trace: Trace) -> tuple[float, float]:
    """Thresholds at which the learned rule stops at once, and never."""
    return float(trace.stop_scores.min()) - 0.1, min(float(trace.stop_scores.max()) + 0.1, NEVER)


def read_thresholds(parts: Parts, usual: float) -> dict[str, float]:
    """``usual`` is for a file that does not say which lengths they were set on."""
    thresholds = parts.child("thresholds")
    if USUAL_WORDS in thresholds.settings:
        usual = thresholds.number(USUAL_WORDS, 1)
    return {
        "learned": thresholds.number("learned"),
        "confidence": thresholds.number("confidence", 1e-9, 1),
        USUAL_WORDS: usual,
    }
