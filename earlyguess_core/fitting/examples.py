"""Labelled texts, cleaned and split, for a model to learn from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Array
from ..fragmenter.fragments import Fragments
from .lexicon import Lexicon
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
    lexicon: Lexicon | None = None

    @property
    def is_scored_dev(self) -> Array:
        return self.is_dev & ~self.unscored

    def take(self, chosen: Array) -> Examples:
        if chosen.all():  # a copy would add to training's peak of memory
            return self
        texts = np.flatnonzero(chosen)
        columns = ("gold", "folds", "weights", "unscored", "is_dev")
        taken: dict[str, Any] = {name: getattr(self, name)[texts] for name in columns}
        return replace(self, fragments=self.fragments.take(texts), **taken)

    def split(self) -> tuple[Examples, Examples]:
        """Training and dev texts, for a scorer that is fitted only once."""
        return self.take(~self.is_dev), self.take(self.is_scored_dev)

    def resplit(self) -> Examples:
        """The same texts with one fold held out anew, for a model that is fitted inside another."""
        own = np.unique(self.folds[self.folds >= 0])
        if len(own) > 1:  # these keep speakers whole
            is_dev = self.folds == own[0]
        else:
            is_dev = deal(self.gold, identities(self.fragments), FOLDS, self.seed) == 0
        return replace(self, folds=np.where(is_dev, 0, -1), is_dev=is_dev, dev_was_given=False)
