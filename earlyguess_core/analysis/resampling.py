"""95% intervals, from 1,000 seeded resamples of the speakers, or else of the texts."""

from functools import lru_cache

import numpy as np
from scipy.special import ndtr, stdtrit

from ..base.arrays import Array
from ..runs.run import Run

_RESAMPLES = 1000
# More units than this are dealt at random into so many bundles, and those are resampled: the
# interval is the same to about 2%, and its cost no longer grows with the texts.
_MOST_UNITS = 1000


class Resampler:
    """Totals of some figure over each resample. Two figures get the same resamples."""

    def __init__(self, units: Array) -> None:
        """``units`` numbers each text's speaker, or the text itself, from 0 and with no gap."""
        count = int(units.max(initial=0)) + 1
        self.units = min(count, _MOST_UNITS)
        self._unit_of = (np.random.default_rng(0).permutation(count) % self.units)[units]

    @classmethod
    def of(cls, run: Run, chosen: Array | None = None) -> Resampler:
        """Over the texts that have a word, or the ``chosen`` ones."""
        chosen = run.trace.lengths > 0 if chosen is None else chosen
        if run.groups is not None:
            speakers = np.unique(run.groups[chosen], return_inverse=True)[1]
            if speakers.any():  # one speaker alone cannot be resampled
                return cls(speakers)
        return cls(np.arange(np.count_nonzero(chosen)))

    def totals(self, values: Array) -> Array:
        """From a value for each text, a total for each resample."""
        return _draws(self.units) @ np.bincount(self._unit_of, values, self.units).astype("f")

    def counts(self, kinds: Array, kind_count: int) -> Array:
        """From each text's kind, or -1, a row for each resample and a column for each kind."""
        cells = (self._unit_of * kind_count + kinds)[kinds >= 0]
        by_unit = np.bincount(cells, minlength=self.units * kind_count).reshape(self.units, -1)
        return _draws(self.units) @ by_unit.astype("f")

    def means(self, values: Array, among: Array | None = None) -> Array:
        """NaN for a resample that has no text ``among`` those that count."""
        among = np.ones(len(values)) if among is None else among
        with np.errstate(invalid="ignore"):
            return self.totals(values * among) / self.totals(among)

    def beside(self, figures: dict[str, float], resampled: dict[str, Array]) -> dict[str, float]:
        """The figures, each followed by its interval if it was resampled."""
        found = {}
        for name, value in figures.items():
            found[name], prefix = value, "" if name == "accuracy" else f"{name}_"
            if name in resampled:
                found[f"{prefix}low"], found[f"{prefix}high"] = self.interval(resampled[name])
        return found

    def interval(self, resampled: Array) -> tuple[float, float]:
        """Percentiles, moved outward where there are few units (Hesterberg 2015)."""
        if not len(resampled := resampled[~np.isnan(resampled)]):
            return np.nan, np.nan
        freedom = max(self.units - 1, 1)
        tail = ndtr(np.sqrt(self.units / freedom) * stdtrit(freedom, 0.025))
        low, high = np.quantile(resampled, [tail, 1 - tail])
        return float(low), float(high)


@lru_cache(maxsize=4)
def _draws(units: int) -> Array:
    """How often each resample draws each unit."""
    drawn = np.random.default_rng(0).integers(units, size=(_RESAMPLES, units), dtype=np.int32)
    return np.array([np.bincount(row, minlength=units) for row in drawn], np.float32)
