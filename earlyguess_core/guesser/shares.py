"""How much of a collection is in each dialect, and which of its texts are in one."""

from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

import numpy as np
lazy import pandas as pd

from ..base.arrays import Array
from ..base.inputs import as_texts, gold_columns
from ..calibrator.mix import Mix, estimate, interval, with_shares
from ..errors import EarlyGuessError
from .reader import Reader


class Collection(NamedTuple):
    """Some texts, read whole. The arrays leave out ``und`` texts and labels that are ruled out."""

    labels: tuple[str, ...]
    is_possible: Array  # by label
    is_answered: Array  # by text
    assumed: Mix
    ratios: Array
    shares: Array

    @classmethod
    def read(cls, reader: Reader, assumed: Mix, texts: Iterable[str]) -> Collection:
        final = np.concatenate([trace.final_probabilities() for trace in reader.traces(texts)])
        is_possible, is_answered = np.array(assumed.shares) > 0, ~np.isnan(final[:, 0])
        assumed = assumed.among(is_possible)
        ratios = final[is_answered][:, is_possible] / assumed.shares
        return cls(reader.labels, is_possible, is_answered, assumed, ratios, estimate(ratios))

    def by_label(self, values: Array) -> Array:
        found = np.zeros(len(self.labels))
        found[self.is_possible] = values
        return found

    def table(self) -> pd.DataFrame:
        if not len(self.ratios):
            raise EarlyGuessError(
                f"Shares need texts in the guesser's language, and none of these "
                f"{len(self.is_answered):,} is."
            )
        columns = self.shares, *interval(self.ratios, self.shares, self.assumed)
        table = pd.DataFrame(
            np.column_stack([self.by_label(column) for column in columns]),
            pd.Index(self.labels, name="label"),
            ["share", "low", "high"],
        )
        table.attrs = {"texts": len(self.ratios), "und": len(self.is_answered) - len(self.ratios)}
        return table

    def surest(self, label: str, precision: float) -> tuple[Array, Array]:
        """The most texts that are expected to have this label that often; and each one's chance."""
        column = np.array(self.labels)[self.is_possible] == label
        chances = with_shares(self.ratios, self.shares) @ column
        order = np.argsort(-chances, kind="stable")
        means = chances[order].cumsum() / np.arange(1, len(order) + 1)
        # A text that is likelier to be another label is not kept just because there is room.
        kept = np.sort(order[(means >= precision) & (chances[order] >= min(precision, 0.5))])
        return np.flatnonzero(self.is_answered)[kept], chances[kept]


def keep(
    reader: Reader, assumed: Mix, texts: Iterable[str], label: str, precision: float
) -> pd.DataFrame:
    gold_columns([label := str(label)], reader.labels)
    if not isinstance(precision, Real) or not 0 < precision < 1:
        raise EarlyGuessError(f"precision is a share such as 0.9, not {precision!r}.")
    source = as_texts(texts)
    collection = Collection.read(reader, assumed, source)
    places, chances = collection.surest(label, precision)
    columns = {"text": pd.array([source[at] for at in places], object), "confidence": chances}
    table = pd.DataFrame(columns, texts.index[places] if isinstance(texts, pd.Series) else places)
    share = collection.by_label(collection.shares)[reader.labels.index(label)]
    table.attrs = {"of_about": round(share * len(collection.ratios))}
    return table
