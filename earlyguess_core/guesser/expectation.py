"""``expecting``: what a caller knows of the labels before any word has come."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_labels
from ..calibrator.temperature import IMPOSSIBLE, Calibrator
from ..errors import EarlyGuessError
from ..runs.run import Run
from ..scorer.families import FamilyScorer

_RAREST = 0.005  # a label that seldom led on held-out text is not lifted without bound


class Expectation(NamedTuple):
    shares: Array  # by label; zero for an impossible one
    has_shares: bool  # otherwise it only rules labels out, and the rest keep their odds

    def by_label(self, labels: Sequence[str]) -> dict[str, float]:
        return {
            name: share for name, share in zip(labels, self.shares.tolist(), strict=True) if share
        }

    def shifts(self, usual: Sequence[float], weights: Array, scorer: object) -> tuple[float, ...]:
        """Bayes' rule, from the ``usual`` shares, which the probabilities were calibrated on.

        The class ``weights`` of training hold until shares take their place.
        """
        possible = self.shares > 0
        shifts = np.where(possible, np.log(weights), IMPOSSIBLE)
        if self.has_shares:
            before = np.log(np.resize(usual, (1, len(shifts))).clip(_RAREST))
            if isinstance(scorer, FamilyScorer):
                before = scorer.shared_out(before)
            shifts[possible] = np.log(self.shares[possible]) - before[0, possible]
        return tuple(shifts.tolist())


def read(given: Iterable[Any] | Mapping[Any, float], labels: Sequence[str]) -> Expectation:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise EarlyGuessError(
            f"expecting takes a list such as {list(labels[:2])}, or a dict of their shares."
        )
    has_shares = hasattr(given, "items")  # a pandas Series too
    pairs = list(given.items()) if hasattr(given, "items") else [(name, 1) for name in given]
    shares = np.zeros(len(labels))
    names = as_labels([name for name, _ in pairs], len(pairs))
    for name, (_, share) in zip(names, pairs, strict=True):
        if not isinstance(share, Real) or not 0 <= float(share) < math.inf:
            raise EarlyGuessError(f"The share of {name} must be a number from 0, not {share!r}.")
        columns = _columns(name, labels)
        shares[columns] = shares[columns] + float(share) / len(columns) if has_shares else 1
    if not shares.any():
        raise EarlyGuessError("expecting needs at least one possible label.")
    shares /= shares.max()  # so that the sum cannot overflow
    return Expectation(shares / shares.sum(), has_shares)


def _columns(name: str, labels: Sequence[str]) -> list[int]:
    if name in labels:
        return [labels.index(name)]
    if family := [at for at, label in enumerate(labels) if label.startswith(f"{name}/")]:
        return family
    raise EarlyGuessError(f"Unknown label {name!r}: choose from {', '.join(labels)}.")


def held_out(run: Run, expected: Expectation, calibrator: Calibrator) -> Run | None:
    """The run's texts that are still possible, as the new guesser answers them."""
    texts = np.flatnonzero((expected.shares[run.gold_columns] > 0) & (run.trace.lengths > 0))
    if not len(texts):
        return None
    run = run.take(texts)
    return replace(run, trace=replace(run.trace, calibrator=calibrator))
