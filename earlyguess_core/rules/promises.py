"""``calibrate``: set the default rule's threshold to a goal stated in the user's terms.

The two guarantees use Learn-then-Test: walk a fixed list of thresholds from careful to quick, and
stop before the first whose exact binomial bound breaks the limit.
"""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_labels, gold_columns
from ..errors import EarlyGuessError
from .rule import NEVER
from .thresholds import Costs, bisect, score_range, with_stopper
from .trace import Trace

RISK = 0.05
_TEXTS_TO_REFIT = 1000
# Fixed before any text is seen, as the guarantee requires.
_THRESHOLDS = np.arange(30, -5, -0.04).round(2)


class Promised(NamedTuple):
    threshold: float
    promise: str  # in the user's terms
    costs: Costs  # its trace has the stopper that the threshold is for


def meet_goal(
    trace: Trace,
    max_change: float | None,
    mean_words: float | None,
    labels: Iterable[Any] | None,
    max_loss: float | None,
) -> Promised:
    if [max_change, mean_words, max_loss].count(None) != 2:
        raise EarlyGuessError("Give exactly one goal: max_change, mean_words or max_loss.")
    if (labels is None) != (max_loss is None):
        raise EarlyGuessError("max_loss needs labels, and the other goals take none.")
    costs = Costs(trace)
    where = f"on text like the {len(costs.texts):,} texts that it was calibrated on"
    if max_change is not None:
        threshold = limit_change(costs, max_change)
        promise = (
            f"With 95% confidence, at most {max_change * 100:g}% of early answers differ from "
            f"the whole-text answer, {where}."
        )
    elif mean_words is not None:
        if len(costs.texts) >= _TEXTS_TO_REFIT:  # no guarantee is at stake, so learn from them too
            costs = Costs(with_stopper(costs.trace, seed=0))
        threshold = spend_words(costs, mean_words)
        promise = f"It reads at most {mean_words:g} words on average, {where}."
    else:
        assert labels is not None and max_loss is not None
        gold = gold_columns(as_labels(labels, len(trace)), trace.labels)
        threshold = limit_loss(costs, gold[costs.texts], max_loss)
        promise = (
            f"With 95% confidence, stopping early loses at most {max_loss * 100:g} points of "
            f"accuracy, {where}."
        )
    return Promised(threshold, promise, costs)


def limit_change(costs: Costs, limit: float) -> float:
    _check_enough(costs, "max_change", limit, RISK)
    return _quickest(costs, limit, lambda early: _upper_bound(early != costs.whole, RISK))


def limit_loss(costs: Costs, gold: Array, limit: float) -> float:
    _check_enough(costs, "max_loss", limit, RISK / 2)
    right = costs.whole == gold

    def bound(early: Array) -> float:
        spoiled, mended = right & (early != gold), ~right & (early == gold)
        return _upper_bound(spoiled, RISK / 2) - (1 - _upper_bound(~mended, RISK / 2))

    return _quickest(costs, limit, bound)


def spend_words(costs: Costs, words: float) -> float:
    if not isinstance(words, Real) or not 1 <= words < math.inf:
        raise EarlyGuessError(f"mean_words must be a number from 1, not {words!r}.")
    if not len(costs.texts):
        raise EarlyGuessError("Calibrating needs texts with words in them, and there are none.")
    if costs.trace.lengths.mean() <= words:
        return NEVER
    quickest, never = score_range(costs.trace)
    fewest = costs.stops(quickest).words_read.mean()
    if fewest > words:
        raise EarlyGuessError(
            f"mean_words cannot go below {math.ceil(fewest * 100) / 100:g} on these texts: it "
            "takes that many words to be sure that they are in the guesser's language."
        )
    return bisect(lambda value: costs.stops(value).words_read.mean() <= words, never, quickest)


def _check_enough(costs: Costs, name: str, limit: float, risk: float) -> None:
    if not isinstance(limit, Real) or not 0 < limit < 1:
        raise EarlyGuessError(f"{name} is a share between 0 and 1, such as 0.02, not {limit!r}.")
    needed = math.ceil(math.log(risk) / math.log1p(-limit))
    if len(costs.texts) < needed:
        raise EarlyGuessError(
            f"Promising {name}={limit:g} needs at least {needed:,} texts, and there are "
            f"{len(costs.texts):,}. Several times that many let it stop earlier."
        )


def _upper_bound(events: Array, risk: float) -> float:
    """Clopper-Pearson: a rate above this would show so few events with probability ``risk``."""
    from scipy.special import betaincinv

    seen = np.count_nonzero(events)
    return float(betaincinv(seen + 1, len(events) - seen, 1 - risk)) if seen < len(events) else 1.0


def _quickest(costs: Costs, limit: float, bound: Callable[[Array], float]) -> float:
    chosen, highest = NEVER, score_range(costs.trace)[1]
    for threshold in _THRESHOLDS.tolist():
        if threshold < highest and bound(costs.stops(threshold).label) > limit:
            break
        chosen = threshold
    return chosen
