"""When to stop. One loop serves batches, streams and the dashboards, in both ways of counting."""

import math
from collections.abc import Mapping
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from ..errors import EarlyGuessError
from .trace import COUNT, LEADER, LOG_ODDS, PLACE, SCOPE, STOP, Trace, confidence_of

P1, P2, P3, P4, L1, L2 = (1 << n for n in range(6))
CONDITIONS = {"p1": P1, "p2": P2, "p3": P3, "p4": P4, "l1": L1, "l2": L2}
PAPER_RULES = (*CONDITIONS, "p1&l1", "p2&l2", "p4&l1", "p1&p4", "p2&p4")
MEANINGS = {
    "p1": "this word raised confidence",
    "p2": "this word lowered confidence",
    "p3": "the next word raises confidence",
    "p4": "the next word lowers confidence",
    "l1": "the answer repeats",
    "l2": "the next word keeps the answer",
}
_LOOKS_BACK, _LOOKS_AHEAD = P1 | P2 | L1, P3 | P4 | L2
# The threshold rules want more than "not clearly foreign" before they commit.
SURELY_IN_SCOPE = 2.0
NEVER = 1e9
DEFAULT_RULE = "learned"
USUAL_WORDS = "usual_words"  # among a guesser's thresholds: the longest text that they hold for
# The stopping score supposes that a text is about to end. In a longer text it must be higher, by
# this much for each e-fold of length up to a bound, and less as the end comes near. Some words are
# always read, since new speakers make a guesser too sure: a share of the unusual ones, and a share
# of their geometric mean with the usual ones. Chosen on dev texts, 4 to 30 joined:
# `python -m benchmarks.conversations --dev`.
_CARE, _MOST_CARE = 16.0, 6.0
_OF_UNUSUAL, _OF_THEIR_MEAN = 0.25, 0.45
_HELP = (
    "Choose learned, learned:SCORE, confidence, confidence:0.9, fixed:WORDS, full, "
    "or any of p1, p2, p3, p4, l1 and l2; join several with &."
)


def meaning(rule: str) -> str:
    """When one of the paper's rules holds.

    >>> meaning("p1&p4")
    'this word raised confidence, and the next word lowers confidence'
    """
    return ", and ".join(MEANINGS[part] for part in rule.split("&"))


class Rule(NamedTuple):
    """Fires at the first word k >= ``min_words`` where all its conditions hold."""

    conditions: int = 0
    min_words: int = 1
    min_log_odds: float = -math.inf
    min_stop: float = -math.inf
    min_scope: float = 0.0
    usual_words: float = NEVER  # in a longer text it grows more careful
    max_words: int = int(NEVER)  # a deadline: it fires here whatever it has read
    expected_words: int = 0  # the length to suppose, or 0 for the text's own

    @classmethod
    def parse(
        cls, name: str, min_words: int = 1, thresholds: Mapping[str, float] | None = None
    ) -> Rule:
        """``thresholds`` are what "learned" and "confidence" stand for when they name none.

        >>> Rule.parse("p4 & l1", min_words=4) == Rule(P4 | L1, 4)
        True
        """
        rule, own = cls(min_words=_words("min_words", min_words)), thresholds or {}
        for part in str(name).lower().split("&"):
            kind, _, given = part.strip().partition(":")
            try:
                rule = rule._and(kind, float(given) if given else own.get(kind))
            except ValueError:
                raise EarlyGuessError(f"Unknown rule {name!r}. {_HELP}") from None
        if math.isfinite(rule.min_stop):
            return rule._replace(usual_words=float(own.get(USUAL_WORDS, NEVER)))
        return rule

    def within(self, max_words: int) -> Rule:
        if _words("max_words", max_words) < self.min_words:
            raise EarlyGuessError(
                f"max_words is {max_words}, but the rule must read at least {self.min_words} words."
            )
        return self._replace(max_words=int(max_words))

    def streaming(self, expected_words: int | None) -> Rule:
        """For a text whose end is not in sight: without a length, it is taken to be a usual one."""
        words = 1 if expected_words is None else _words("expected_words", expected_words)
        return self._replace(expected_words=words)

    def _and(self, kind: str, value: float | None) -> Rule:
        if value is None and kind in CONDITIONS:
            return self._replace(conditions=self.conditions | CONDITIONS[kind])
        if value is None and kind == "full":
            return self._replace(min_stop=math.inf)
        if value is None or math.isnan(value):
            raise ValueError(kind)
        if kind == "fixed" and 1 <= value <= NEVER and value.is_integer():
            return self._replace(min_words=max(self.min_words, int(value)))
        if kind == "confidence" and 0 < value <= 1:
            log_odds = math.log(value / (1 - value)) if value < 1 else math.inf
            return self._replace(
                min_log_odds=max(self.min_log_odds, log_odds), min_scope=SURELY_IN_SCOPE
            )
        if kind == "learned":
            return self._replace(
                min_stop=max(self.min_stop, float(value)), min_scope=SURELY_IN_SCOPE
            )
        raise ValueError(kind)

    def apply(self, signals: Array, offsets: Array, *, published: bool = False) -> Stops:
        return find_stops(signals, offsets, self, published)

    def decide(self, trace: Trace, *, published: bool = False) -> Stops:
        """As deployed by default; ``published`` counts as the paper's script does."""
        return self.apply(trace.signals, trace.offsets, published=published)


def _words(name: str, value: int) -> int:
    if not isinstance(value, Integral) or not 1 <= value <= NEVER:
        raise EarlyGuessError(f"{name} must be a whole number from 1, not {value!r}.")
    return int(value)


FULL = Rule.parse("full")


class Stops(NamedTuple):
    """Where a rule left each text."""

    label: Array  # a column of the trace, or -1 for no answer
    log_odds: Array  # NaN with no answer
    fired: Array
    answer_at: Array  # the word that the answer comes from, from 1
    words_read: Array  # a look-ahead word counts as read

    @property
    def confidence(self) -> Array:
        return confidence_of(self.log_odds)

    def probabilities(self, trace: Trace) -> Array:
        """A row per text, as of the word that its answer comes from; NaN with no answer."""
        found, answered = np.full((len(trace), len(trace.labels)), np.nan), self.label >= 0
        rows = (trace.offsets[:-1] + self.answer_at - 1)[answered]
        found[answered] = trace.calibrator.probabilities(trace.scores[rows], trace.counts[rows])
        return found


@kernel
def _holds(signals: Array, conditions: int, before: int, row: int, after: int) -> bool:
    if conditions & _LOOKS_BACK and before < 0:
        return False
    now, leader = signals[LOG_ODDS, row], signals[LEADER, row]
    met = (
        P1 * (now > signals[LOG_ODDS, before])
        | P2 * (now < signals[LOG_ODDS, before])
        | P3 * (now < signals[LOG_ODDS, after])
        | P4 * (now > signals[LOG_ODDS, after])
        | L1 * (leader == signals[LEADER, before])
        | L2 * (leader == signals[LEADER, after])
    )
    return bool(met & conditions == conditions)


@reading_kernel(lambda signals, *_: signals.shape[1])
def find_stops(signals: Array, offsets: Array, rule: Rule, published: bool) -> Stops:
    conditions, min_words, min_log_odds, min_stop, min_scope, usual, max_words, expected = rule
    texts = len(offsets) - 1
    labels, log_odds = np.full(texts, -1), np.full(texts, np.nan)
    fired = np.zeros(texts, np.bool_)
    answer_at, words_read = np.empty(texts, np.int64), np.empty(texts, np.int64)
    for text in range(texts):
        start, end = offsets[text], offsets[text + 1]
        words = int(signals[PLACE, end - 1]) if end > start else 0  # a stream keeps few of its rows
        if words >= max_words:
            fired[text], end = True, end - (words - max_words)
        length = min(expected if expected else words, max_words)
        care = min(_CARE * math.log(length / usual), _MOST_CARE) if length > usual else 0.0
        unusual = max(length - usual, 0)
        least = _OF_UNUSUAL * unusual + _OF_THEIR_MEAN * math.sqrt(usual * unusual)
        # The paper's script reads one table of all prefixes, so it sees the neighbouring texts.
        horizon = offsets[-1] if published else end
        before = start - 1 if published else -1
        answer = read = end - 1
        for row in range(start, end):
            count = row - start + 1 if published else signals[COUNT, row]
            if not count:
                continue
            if (
                count >= min_words
                and signals[STOP, row] >= min_stop
                and signals[PLACE, row] >= least
                and signals[STOP, row] >= min_stop + care * (1 - signals[PLACE, row] / length)
                and signals[LOG_ODDS, row] >= min_log_odds
                and (published or signals[SCOPE, row] >= min_scope)
            ):
                after = row
                if conditions & _LOOKS_AHEAD:
                    after += 1
                    while after < horizon and not (published or signals[COUNT, after]):
                        after += 1
                if after < horizon and _holds(signals, conditions, before, row, after):
                    fired[text], answer, read = True, row, min(after, end - 1)
                    break
            before = row
        answer_at[text], words_read[text] = answer - start + 1, read - start + 1
        if published:
            answered = fired[text] or (min_stop == np.inf and end > start)
        else:
            answered = end > start and signals[SCOPE, answer] >= 0
        if answered:
            labels[text], log_odds[text] = signals[LEADER, answer], signals[LOG_ODDS, answer]
    return Stops(labels, log_odds, fired, answer_at, words_read)
