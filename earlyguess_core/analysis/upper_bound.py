"""Appendix B of the 2022 paper: the accuracy if one knew where to cut, and a control for it.

Counted as everywhere else, over texts that have a word and with ``und`` wrong, unless a figure's
name says that it is as published.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..base.arrays import Array, owners, positions
from ..runs.run import Run


def _answers_rightly(run: Run) -> Array:
    """For each row, whether a text that ended there would be named rightly."""
    return run.correct & (run.trace.columns["scope"] >= 0)


def first_right(run: Run) -> Array:
    """For each text, the first word after which the answer is right; 0 if it never is."""
    first = np.zeros(len(run.trace), np.int64)
    rows = np.flatnonzero(_answers_rightly(run))
    texts, earliest = np.unique(owners(run.trace.offsets)[rows], return_index=True)
    first[texts] = positions(run.trace.offsets)[rows[earliest]]
    return first


def stays_right(run: Run) -> Array:
    """For each text, the word from which the answer is right to the end; 0 if it ends wrong."""
    last_wrong, wrong = np.zeros(len(run.trace), np.int64), ~_answers_rightly(run)
    np.maximum.at(last_wrong, owners(run.trace.offsets)[wrong], positions(run.trace.offsets)[wrong])
    return np.where(last_wrong < run.trace.lengths, last_wrong + 1, 0)


def _by_chance(run: Run, lengths: Array) -> float:
    """The exact bound of a guesser that picks a label at random after each word."""
    return float(np.mean(1 - (1 - 1 / len(run.labels)) ** lengths[lengths > 0]))


def bounds(run: Run) -> dict[str, float]:
    """The published bound is of all texts, and takes the leading label even under ``und``."""
    first, stays, worded = first_right(run), stays_right(run), run.trace.lengths > 0
    ever_leads = np.unique(owners(run.trace.offsets)[run.correct])
    return {
        "whole_text": run.outcome("full").accuracy,
        "upper_bound": float(np.mean(first[worded] > 0)),
        "upper_bound_as_published": len(ever_leads) / len(run.trace),
        "random_bound": _by_chance(run, run.trace.lengths),
        "first_right_word": float(first.sum() / max(np.count_nonzero(first), 1)),
        "stays_right_word": float(stays.sum() / max(np.count_nonzero(stays), 1)),
    }


def by_word(run: Run, longest: int) -> pd.DataFrame:
    """The share of texts that have been right, or are right for good, by each word."""
    words, texts = np.arange(1, longest + 1), np.count_nonzero(run.trace.lengths)

    def reached(at: Array) -> Array:
        return np.bincount(at, minlength=longest + 1)[1 : longest + 1].cumsum() / texts

    return pd.DataFrame(
        {
            "words": words,
            "first_right": reached(first_right(run)),
            "stays_right": reached(stays_right(run)),
            "random": [_by_chance(run, run.trace.lengths.clip(max=count)) for count in words],
        }
    )


def captured(run: Run, rules: Iterable[tuple[str, int]]) -> pd.DataFrame:
    """For each rule and minimum length, as deployed: its share of the bound, and how late it is."""
    first, rows = first_right(run)[run.trace.lengths > 0], []
    for rule, min_words in rules:
        found = run.outcome(rule, min_words)
        right = found.right
        late = (found.words_read - first) @ right / max(right.sum(), 1)
        share = right.sum() / max(np.count_nonzero(first), 1)
        rows.append((rule, min_words, found.accuracy, share, late))
    return pd.DataFrame(rows, columns=["rule", "min_words", "accuracy", "captured", "words_late"])
