"""Honest doubt: the fewest labels that hold the right one as often as the caller wants.

A set holds each label that is at least some fraction as likely as the leader. Held-out texts show
what fraction a coverage takes (split conformal prediction). A fraction, unlike a fixed probability,
gives more labels when little has been read, so one table serves every rule.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from ..base.arrays import Array
from ..errors import EarlyGuessError
from ..storage.parts import Parts

_STEPS = 200  # of coverage, from 0 to 1
# However well it does on held-out text, a label this close to the leader is worth naming.
_ALWAYS_NAMED = 0.5


@dataclass(frozen=True, eq=False)
class LabelSets:
    fractions: Array | None = None  # for each step of coverage; a guesser of format 1 has none

    @classmethod
    def fit(cls, cases: Sequence[Array], gold: Array) -> LabelSets:
        """Each case is the texts' probabilities under one rule. The sets cover in all of them."""
        # The exact rank of split conformal prediction; -1 where there are too few texts to tell.
        ranks = np.floor(np.linspace(1, 0, _STEPS + 1) * (len(gold) + 1)).astype(int) - 1
        fractions = np.ones(len(ranks))
        for probabilities in cases:
            of_gold = probabilities[np.arange(len(gold)), gold] / probabilities.max(axis=1)
            fractions = np.minimum(fractions, np.r_[np.sort(of_gold), 1, 0][ranks])
        return cls(fractions.astype(np.float32))

    def candidates(
        self, probabilities: Array, coverage: float, labels: Sequence[str]
    ) -> list[tuple[str, ...]]:
        """For each row, likeliest first. A row of NaN has none."""
        if not isinstance(coverage, Real) or not 0 < coverage < 1:
            raise EarlyGuessError(f"coverage is a share such as 0.9, not {coverage!r}.")
        if self.fractions is None:  # enough, if the probabilities are calibrated
            fraction = (1 - coverage) / (len(labels) - 1)
        else:
            fraction = self.fractions[math.ceil(round(coverage * _STEPS, 6))]
        least = probabilities.max(axis=1, keepdims=True) * min(fraction, _ALWAYS_NAMED)
        sizes = ((probabilities >= least) & (probabilities > 0)).sum(axis=1)
        order = np.argsort(-probabilities, axis=1, kind="stable")[:, : sizes.max(initial=0)]
        names = np.array(labels, object)[order].tolist()
        return [tuple(row[:size]) for row, size in zip(names, sizes.tolist(), strict=True)]

    def pack(self) -> Parts:
        return Parts({}, {} if self.fractions is None else {"fractions": self.fractions})

    @classmethod
    def unpack(cls, parts: Parts) -> LabelSets:
        return cls(parts.array("fractions", np.float32, _STEPS + 1) if parts.arrays else None)
