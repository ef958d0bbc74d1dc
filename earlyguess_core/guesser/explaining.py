"""Why: what each word of a text did to each label's odds."""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..calibrator.temperature import log_softmax
from ..errors import EarlyGuessError
from ..rules.trace import Trace


class Effects(NamedTuple):
    """A row for each word of one text."""

    log_odds: Array  # a column per label; a plus means that the label became likelier
    favours: Array  # the column that it helped most, of those in question; -1 for none
    strength: Array  # by how much, from 0 toward 1, to shade it by


def log_odds_of(logs: Array) -> Array:
    """Each label against the rest, from log-probabilities. A long lead never rounds to certainty.

    >>> np.exp(log_odds_of(np.log([[0.75, 0.2, 0.05]]))).round(2).tolist()
    [[3.0, 0.25, 0.05]]
    """
    is_leader = np.arange(logs.shape[1]) == logs.argmax(axis=1)[:, None]
    others = np.where(is_leader, -np.inf, logs)
    rivals = np.logaddexp.reduce(others, axis=1, keepdims=True)
    return logs - np.where(is_leader, rivals, np.log1p(-np.exp(others)))


def effects(trace: Trace, shares: Array, families: Array) -> Effects:
    """``shares`` stand before the first word, and ``families`` numbers each label's family.

    Only the labels of the family that leads in the end are in question.
    """
    if len(trace) != 1:
        raise EarlyGuessError(f"Effects are of one text's trace, and this has {len(trace):,}.")
    rows, possible = np.flatnonzero(trace.columns["evidence"]), np.flatnonzero(shares)
    found = np.zeros(trace.scores.shape)
    if len(rows) and len(possible) > 1:
        scores = trace.calibrator.scaled(trace.scores[rows], trace.counts[rows])
        logs = log_softmax(
            np.ascontiguousarray(np.vstack([np.log(shares[possible]), scores[:, possible]]))
        )
        found[np.ix_(rows, possible)] = np.diff(log_odds_of(logs), axis=0)
    family = families[trace.scores[-1].argmax()] if len(found) else 0
    in_question = np.where(families == family, found, 0)
    most = in_question.max(axis=1)
    return Effects(found, np.where(most > 0, in_question.argmax(axis=1), -1), np.tanh(most.clip(0)))
