"""Tables 3 to 6 of the 2022 paper, and accuracy against words read."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..rules.own import AnyRule, rule_name
from ..rules.rule import PAPER_RULES
from ..runs.run import Run
from .resampling import Resampler

MIN_LENGTHS = range(1, 16)
_CONFIDENCES = (*(percent / 100 for percent in range(30, 100, 5)), 0.98, 0.99, 0.999)
_LENGTHS = (*range(1, 13), 14, 16, 20, 25, 30, 40, 50, 60, 80)


def outcome(
    run: Run,
    rule: AnyRule,
    min_words: int = 1,
    *,
    published: bool = False,
    resampler: Resampler | None = None,
) -> dict[str, float]:
    """How often a rule fired and was right, and its mean length, in one way of counting.

    As published: accuracy is over all texts, and length is k, over right answers only.
    As deployed: both are over the texts that have a word, and length is the words read.
    A ``resampler`` of those texts adds intervals.
    """
    if published:
        stops = run.rule(rule, min_words).decide(run.trace, published=True)
        right, fired, lengths = stops.label == run.gold_columns, stops.fired, stops.answer_at
        words = lengths[right].mean() if right.any() else np.nan
    else:
        found = run.outcome(rule, min_words)
        right, fired, lengths = found.right, found.fired, found.words_read
        words = lengths.mean()
    count = int(np.count_nonzero(right))
    figures = {
        "fired": int(np.count_nonzero(fired)),
        "right": count,
        "accuracy": count / len(right),
        "words": float(words),
    }
    if resampler is None:
        return figures
    resampled = {
        "accuracy": resampler.means(right),
        "words": resampler.means(lengths, right if published else None),
    }
    return resampler.beside(figures, resampled)


def rule_table(
    run: Run,
    min_words: int,
    *,
    published: bool = False,
    rules: Iterable[AnyRule] = PAPER_RULES,
    intervals: bool = True,
) -> pd.DataFrame:
    """A row per rule, with 95% intervals on accuracy (``low``, ``high``) and on words."""
    resampler = _resampler(run, published) if intervals else None
    return pd.DataFrame(
        {
            "rule": rule_name(rule),
            **outcome(run, rule, min_words, published=published, resampler=resampler),
        }
        for rule in rules
    )


def rule_grid(run: Run, *, published: bool = False, intervals: bool = False) -> pd.DataFrame:
    """The paper's rules at each minimum length."""
    resampler = _resampler(run, published) if intervals else None
    return pd.DataFrame(
        {
            "rule": rule,
            "min_words": length,
            **outcome(run, rule, length, published=published, resampler=resampler),
        }
        for length in MIN_LENGTHS
        for rule in PAPER_RULES
    )


def _resampler(run: Run, published: bool) -> Resampler:
    return Resampler.of(run, np.full(len(run.trace), True) if published else None)


def best_pair(grid: pd.DataFrame) -> tuple[str, int]:
    """The most accurate rule and minimum length of a grid, the shortest of equals. Use dev's."""
    best = grid.iloc[int(grid["accuracy"].to_numpy().argmax())]
    return str(best["rule"]), int(best["min_words"])


def threshold_curves(run: Run, *, published: bool = False) -> pd.DataFrame:
    """Fixed lengths and both threshold rules, each over its range."""
    scores = np.unique(np.quantile(run.trace.stop_scores, np.linspace(0, 0.96, 25)).round(2))
    families = {
        "fixed": [length for length in _LENGTHS if length <= run.trace.lengths.max()],
        "confidence": _CONFIDENCES,
        "learned": scores.tolist(),
    }
    return pd.DataFrame(
        {
            "family": family,
            "rule": (rule := f"{family}:{value}"),
            **outcome(run, rule, published=published),
        }
        for family, values in families.items()
        for value in values
    )


def is_best_trade_off(points: pd.DataFrame) -> np.ndarray:
    """True for a point that no other beats on accuracy without reading more words."""
    words, accuracy = points["words"].to_numpy(), points["accuracy"].to_numpy()
    as_good = (words[:, None] <= words) & (accuracy[:, None] >= accuracy)
    better = (words[:, None] < words) | (accuracy[:, None] > accuracy)
    return np.logical_not((as_good & better).any(axis=0) | np.isnan(words))
