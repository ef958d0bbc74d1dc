"""``calibrate``: set the default rule's threshold to a goal stated in the user's terms.

The two guarantees use Learn-then-Test: walk a fixed list of thresholds from careful to quick, and
stop before the first whose exact binomial bound breaks the limit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
lazy from scipy.special import betaincinv

from ..base.arrays import Array
from ..errors import EarlyGuessError
from .rule import NEVER, USUAL_WORDS
from .thresholds import Costs, bisect, score_range, with_stopper
from .trace import Trace

RISK = 0.05
ON_WORDS = "It reads at most"  # how a promise of mean_words begins
_TEXTS_TO_REFIT = 1000  # a round number: with fewer, the stopper from training is kept
# Fixed before any text is seen, as the guarantee requires.
_THRESHOLDS = np.arange(30, -5, -0.04).round(2)


class Promised(NamedTuple):
    thresholds: dict[str, float]  # those that change
    promise: str  # in the user's terms
    costs: Costs  # its trace has the stopper that they are for


@dataclass(frozen=True)
class Goal:
    """Exactly one of the three, checked before any long work."""

    max_change: float | None = None
    mean_words: float | None = None
    max_loss: float | None = None

    def __post_init__(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if len(given) != 1:
            raise EarlyGuessError("Give exactly one goal: max_change, mean_words or max_loss.")
        [(name, value)] = given.items()
        if name == "mean_words":
            if not isinstance(value, Real) or not 1 <= float(value) < math.inf:
                raise EarlyGuessError(f"mean_words must be a number from 1, not {value!r}.")
        elif not isinstance(value, Real) or not 0 < float(value) < 1:
            raise EarlyGuessError(
                f"{name} is a share between 0 and 1, such as 0.02, not {value!r}."
            )


def meet_goal(trace: Trace, goal: Goal, gold: Array | None, new_share: float) -> Promised:
    """``new_share`` of the texts are new to the guesser. ``gold`` is for ``max_loss``."""
    costs = Costs(trace)
    # Texts that it never answers can show no change, and would only pad the count.
    answered = costs.texts[(costs.whole >= 0) | costs.stops(-NEVER).fired]
    if not len(answered):
        raise EarlyGuessError(
            f"Calibrating needs texts with words in the guesser's language, and none of these "
            f"{len(trace):,} has any."
        )
    if goal.mean_words is not None:
        if len(answered) >= _TEXTS_TO_REFIT:  # no guarantee is at stake, so learn from them too
            costs = Costs(with_stopper(costs.trace, seed=0))
        threshold = spend_words(costs, goal.mean_words)
        promise = f"{ON_WORDS} {goal.mean_words:g} words on average"
    elif goal.max_change is not None:
        threshold = limit_change(Costs(trace.take(answered)), goal.max_change, new_share)
        promise = (
            f"With 95% confidence, at most {goal.max_change * 100:g}% of early answers differ "
            "from the whole-text answer"
        )
    else:
        assert gold is not None and goal.max_loss is not None
        threshold = limit_loss(
            Costs(trace.take(answered)), gold[answered], goal.max_loss, new_share
        )
        promise = (
            f"With 95% confidence, stopping early loses at most {goal.max_loss * 100:g} points of "
            "accuracy"
        )
    where = f"on text like the {len(costs.texts):,} texts that it was calibrated on"
    # Extra care starts only past all these texts, so the promise holds for a stream too, which
    # cannot see a text's length.
    thresholds = {"learned": threshold, USUAL_WORDS: float(trace.lengths.max())}
    return Promised(thresholds, f"{promise}, {where}.", costs)


def limit_change(costs: Costs, limit: float, new_share: float = 1) -> float:
    allowed = _allowed(costs, "max_change", limit, RISK, new_share)
    return _quickest(costs, allowed, lambda early: _upper_bound(early != costs.whole, RISK))


def limit_loss(costs: Costs, gold: Array, limit: float, new_share: float = 1) -> float:
    allowed = _allowed(costs, "max_loss", limit, RISK / 2, new_share)
    right = costs.whole == gold

    def bound(early: Array) -> float:
        spoiled, mended = right & (early != gold), ~right & (early == gold)
        return _upper_bound(spoiled, RISK / 2) - (1 - _upper_bound(~mended, RISK / 2))

    return _quickest(costs, allowed, bound)


def spend_words(costs: Costs, words: float) -> float:
    if costs.trace.lengths.mean() <= words:
        return NEVER
    quickest, never = score_range(costs.trace)
    fewest = costs.stops(quickest).words_read.mean()
    if fewest > words:
        raise EarlyGuessError(
            f"mean_words cannot go below {math.ceil(fewest * 100) / 100:g} on these texts: it "
            "takes that many words to be sure that they are in the guesser's language."
        )
    return bisect(lambda at: float(costs.stops(at).words_read.mean()) <= words, never, quickest)


def _allowed(costs: Costs, name: str, limit: float, risk: float, new_share: float) -> float:
    """The limit for these texts, supposing that those which the guesser learned never go wrong."""
    needed = math.ceil(math.log(risk) / math.log1p(-limit))
    if len(costs.texts) < needed:
        raise EarlyGuessError(
            f"Promising {name}={limit:g} needs at least {needed:,} texts, and there are "
            f"{len(costs.texts):,} that the guesser can answer. Several times that many let it "
            "stop earlier."
        )
    # The share is an estimate, whose noise must not make a flawless sample fail.
    return max(limit * new_share, _upper_bound(np.zeros(len(costs.texts), bool), risk))


def _upper_bound(events: Array, risk: float) -> float:
    """Clopper-Pearson: a rate above this would show so few events with probability ``risk``."""
    seen = np.count_nonzero(events)
    return float(betaincinv(seen + 1, len(events) - seen, 1 - risk)) if seen < len(events) else 1.0


def _quickest(costs: Costs, limit: float, bound: Callable[[Array], float]) -> float:
    chosen, highest = NEVER, score_range(costs.trace)[1]
    for threshold in _THRESHOLDS.tolist():
        if threshold < highest and bound(costs.stops(threshold).label) > limit:
            break
        chosen = threshold
    return chosen
