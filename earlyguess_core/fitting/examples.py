"""Labelled texts, cleaned and split, for a model to learn from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Array
from ..fragmenter.fragments import Fragments
from .splitting import FOLDS, deal, identities


@dataclass(frozen=True)
class Examples:
    """Labelled texts for a scorer to learn from."""

    fragments: Fragments
    gold: Array  # each text's label, as a column
    label_count: int
    folds: Array  # the fold that holds a text out, or -1 if none does
    weights: Array  # how many times each text counts
    unscored: Array  # repeats and respelled copies are learned from, but never scored
    is_dev: Array  # the texts that every scorer must hold out and score
    dev_was_given: bool  # so it, more than any other fold, is like the text to come
    profile: str
    seed: int

    def take(self, chosen: Array) -> "Examples":
        texts = np.flatnonzero(chosen)
        columns = ("gold", "folds", "weights", "unscored", "is_dev")
        taken: dict[str, Any] = {name: getattr(self, name)[texts] for name in columns}
        return replace(self, fragments=self.fragments.take(texts), **taken)

    def split(self) -> tuple["Examples", "Examples"]:
        """Training and dev texts, for a scorer that is fitted only once."""
        return self.take(~self.is_dev), self.take(self.is_dev & ~self.unscored)

    def resplit(self) -> "Examples":
        """The same texts with folds of their own, for a model that is fitted inside another."""
        folds = deal(self.gold, identities(self.fragments), FOLDS, self.seed)
        return replace(self, folds=np.where(folds, -1, 0), is_dev=folds == 0, dev_was_given=False)
