"""Confusion matrices and macro scores."""

import numpy as np

from ..base.arrays import Array
from ..base.tally import Tally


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
    tally = Tally(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)[:-1])
    precision, recall, f1 = (float(tally.macro(by_label)) for by_label in tally.scores())
    return precision, recall, f1
