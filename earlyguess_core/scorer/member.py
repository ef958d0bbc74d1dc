"""A scorer inside another, with the cleaning and the calibration of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, running_sum
from ..calibrator.temperature import Among, Calibrator, calibrated_logs
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Fragments, fragment
from ..storage.parts import Parts
from . import Scorer, scorer_class, scorer_name


class Member(NamedTuple):
    scorer: Scorer
    cleaner: Cleaner
    calibrator: Calibrator

    def logs(
        self, texts: Sequence[str], state: Any, columns: Array | None = None
    ) -> tuple[Array, Any]:
        """Calibrated log-probabilities among some labels, and a state as for a scorer."""
        context = state[0] if state else None
        return self.logs_of(fragment(texts, self.cleaner, context), state, columns)

    def logs_of(self, own: Fragments, state: Any, columns: Array | None) -> tuple[Array, Any]:
        """As ``logs``, of texts that its cleaner has read."""
        _, inner, counted = state or (None, None, 0)
        scores, inner = self.scorer.score(own, inner)
        counts = running_sum(own.evidence, own.offsets) + counted
        columns = np.arange(scores.shape[1]) if columns is None else columns
        logs = calibrated_logs(scores, counts, Among.of(self.calibrator, columns))
        return logs, (own.context, inner, counts[-1] if len(counts) else counted)

    def pack(self) -> Parts:
        parts = Parts({"name": scorer_name(self.scorer)})
        for name, part in self._asdict().items():
            parts.add(name, part.pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts, label_count: int) -> Member:
        if (name := parts.value("name", str)) == "ensemble":
            raise ValueError("one of its members is an ensemble")
        return cls(
            scorer_class(name).unpack(parts.child("scorer"), label_count),
            Cleaner.unpack(parts.child("cleaner")),
            Calibrator.unpack(parts.child("calibrator"), label_count),
        )
