"""The guesser ties the fragmenter, a scorer, the calibrator and the rules together."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Array
from ..base.inputs import as_texts
from ..base.progress import Progress, quiet
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError, EarlyGuessWarning
from ..fragmenter.cleaning import Cleaner
from ..rules import promises
from ..rules.rule import DEFAULT_RULE, Rule
from ..rules.stopper import Stopper
from ..rules.trace import UND
from ..scorer import scorer_class, scorer_name
from ..storage import container
from ..storage.bundled import bundled, shipped_guessers
from ..storage.files import PathLike
from ..storage.parts import Parts
from . import adaptation
from .card import Card, read_labels, read_thresholds
from .reader import Reader
from .stream import Guess, Stream

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Guesser(Reader):
    """Names a text's dialect from as few words as it can.

    Get one from ``load`` or ``train``. It never changes, so threads can share it.
    """

    thresholds: dict[str, float]  # what the rules "learned" and "confidence" stand for
    card: Card = field(default_factory=Card)

    def __repr__(self) -> str:
        promise = f", promise={self.promise!r}" if self.promise else ""
        return f"Guesser({self.card.name!r}, labels={self.labels}{promise})"

    @property
    def promise(self) -> str | None:
        """What ``calibrate`` promised of the default rule, if anything."""
        return self.card.promise or None

    def rule(self, name: str = DEFAULT_RULE, min_words: int = 1) -> Rule:
        return _parse(str(name), min_words, *self.thresholds.items())

    def guess(
        self, texts: Iterable[str], *, rule: str = DEFAULT_RULE, min_words: int = 1
    ) -> pd.DataFrame:
        """A row per text: label, confidence, decided, words_read and words_total."""
        import pandas as pd

        label, *rest = self.answers(texts, self.rule(rule, min_words))
        columns = [pd.array([*self.labels, UND], "str").take(label), *rest]
        index = texts.index if isinstance(texts, pd.Series) else None
        return pd.DataFrame(dict(zip(Guess._fields, columns, strict=True)), index, copy=False)

    def answers(self, texts: Iterable[str], rule: Rule) -> list[Array]:
        """The columns of ``guess`` as arrays, with labels as indices and -1 for ``und``."""
        found = []
        for trace in self.traces(texts):
            stops = rule.decide(trace)
            found.append(
                (stops.label, stops.confidence, stops.fired, stops.words_read, trace.lengths)
            )
        return [np.concatenate(column) for column in zip(*found, strict=True)]

    def guess_one(self, text: str, *, rule: str = DEFAULT_RULE, min_words: int = 1) -> Guess:
        return self.stream(rule=rule, min_words=min_words).push(text)

    def stream(self, *, rule: str = DEFAULT_RULE, min_words: int = 1) -> Stream:
        """Guess as words arrive. Use one stream per speaker."""
        return Stream(self, self.rule(rule, min_words))

    def calibrate(
        self,
        texts: Iterable[str],
        *,
        max_change: float | None = None,
        mean_words: float | None = None,
        labels: Iterable[Any] | None = None,
        max_loss: float | None = None,
    ) -> Guesser:
        """A guesser whose default rule meets one goal on text like ``texts``.

        ``max_change``: with 95% confidence, at most this share of early answers differ from the
        whole-text answer. ``mean_words``: read this many words on average. ``max_loss``, with
        ``labels``: with 95% confidence, lose at most this much accuracy.

        Do not pass texts that the guesser trained or adapted on: it is too sure of those.
        """
        threshold, promise, costs = promises.meet_goal(
            self.trace(texts), max_change, mean_words, labels, max_loss
        )
        marks = sorted({threshold, *(level.threshold for level in self.card.levels)})
        scores = {k: v for k, v in self.card.scores.items() if "early" not in k}
        card = replace(
            self.card, promise=promise, scores=scores, levels=tuple(map(costs.level, marks))
        )
        thresholds = {**self.thresholds, "learned": threshold}
        return replace(self, stopper=costs.trace.stopper, thresholds=thresholds, card=card)

    def adapt(self, texts: Iterable[str], *, progress: Progress = quiet) -> Guesser:
        """A guesser that has also learned from these unlabelled texts.

        Where that could do harm, this warns with the reason and returns the guesser as it is.
        """
        try:
            scorer, count = adaptation.adapted_scorer(self, self.card, as_texts(texts), progress)
        except adaptation.Unsafe as reason:
            warnings.warn(
                f"The guesser was left as it is: {reason}", EarlyGuessWarning, stacklevel=2
            )
            return self
        # Its old figures and promise were about another model.
        data = {**self.card.data, "adapted_on_texts": count}
        return replace(
            self, scorer=scorer, card=replace(self.card, data=data, promise="", scores={})
        )

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a folder, or a zip if the name ends in ``.zip``."""
        container.save("guesser", self.pack(), Path(path).expanduser(), overwrite=overwrite)

    def to_bytes(self) -> bytes:
        """The zip that ``save`` writes. ``load`` takes it back in a ``BytesIO``."""
        return container.zipped("guesser", self.pack())

    def pack(self) -> Parts:
        parts = Parts({"labels": list(self.labels)})
        parts.add("card", self.card.pack())
        parts.settings |= {"thresholds": self.thresholds, "scorer_name": scorer_name(self.scorer)}
        for name in ("cleaner", "scorer", "scope", "calibrator", "stopper"):
            parts.add(name, getattr(self, name).pack())
        return parts

    @classmethod
    def unpack(cls, parts: Parts) -> Guesser:
        labels = read_labels(parts)
        return cls(
            labels,
            Cleaner.unpack(parts.child("cleaner")),
            scorer_class(parts.value("scorer_name", str)).unpack(
                parts.child("scorer"), len(labels)
            ),
            Scope.unpack(parts.child("scope")),
            Calibrator.unpack(parts.child("calibrator")),
            Stopper.unpack(parts.child("stopper"), len(labels)),
            read_thresholds(parts),
            Card.unpack(parts.child("card")),
        )


@lru_cache(maxsize=256, typed=True)
def _parse(name: str, min_words: int, *thresholds: tuple[str, float]) -> Rule:
    return Rule.parse(name, min_words, dict(thresholds))


def load(source: PathLike | IO[bytes], *, max_bytes: int = container.MAX_BYTES) -> Guesser:
    """Open a shipped guesser by name, or a saved one from a folder, a zip or an open zip file.

    A shipped name wins over a folder of that name: write ``./gdi`` for the folder.
    """
    found: container.Source
    if hasattr(source, "read"):
        found = source  # type: ignore[assignment]
    elif source in shipped_guessers():
        found = bundled("models", str(source))
    elif not (found := Path(source).expanduser()).exists():
        raise EarlyGuessError(
            f"There is no guesser at {source}. The shipped ones are "
            f"{', '.join(shipped_guessers())}."
        )
    with container.opened("guesser", found, max_bytes) as parts:
        return Guesser.unpack(parts)
