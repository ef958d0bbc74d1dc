"""Confusion matrices, macro scores and bootstrap intervals."""

import numpy as np

from ..base.arrays import Array


def confusion(gold: Array, answers: Array, label_count: int) -> Array:
    """Rows are gold labels and columns answers; a last column counts the texts with no answer.

    >>> confusion(np.array([0, 0, 1]), np.array([0, -1, 0]), 2).tolist()
    [[1, 0, 1], [1, 0, 0]]
    """
    width = label_count + 1
    return np.bincount(gold * width + answers % width, minlength=label_count * width).reshape(
        -1, width
    )


def macro_scores(matrix: Array) -> tuple[float, float, float]:
    """Precision, recall and F1, averaged over the labels that occur as gold or as an answer."""
    right, gold, given = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)[:-1]
    present = gold + given > 0
    shares = right / given.clip(1), right / gold.clip(1), 2 * right / (gold + given).clip(1)
    precision, recall, f1 = (float(share[present].mean()) for share in shares)
    return precision, recall, f1


def bootstrap_interval(right: int, texts: int, seed: int = 0) -> tuple[float, float]:
    """A 95% interval for an accuracy, from 2,000 resamples of the texts.

    The number right in a resample is binomial, so it is drawn directly.
    """
    resampled = np.random.default_rng(seed).binomial(texts, right / texts, 2000) / texts
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)
