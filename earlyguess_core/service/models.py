"""The guessers that are served. A request chooses among their names, and never names a path."""

import json
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..guesser.guesser import Guesser
from ..guesser.loading import load
from ..scorer import families
from ..storage.bundled import bundled, shipped_guessers
from ..storage.destination import CARD
from .description import Model
from .messages import Refusal

_QUICK_SCORERS = ("ngram", families.NAME)


class Models:
    """Named guessers are opened at once, so that a mistake shows. The others wait to be needed."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._lock = threading.Lock()
        self._opened = {name: _open(source) for name, source in sources.items()}
        self.listed = {
            name: _listed(name, guesser.labels, vars(guesser.card))
            for name, guesser in self._opened.items()
        } or _shipped()

    def name(self, asked: str | None) -> str:
        if asked is None and len(self.listed) == 1:
            return next(iter(self.listed))
        choices = ", ".join(self.listed)
        if asked is None:
            raise Refusal(400, f"Say which model: {choices}.")
        if asked not in self.listed:
            raise Refusal(404, f"The model {asked[:50]!r} is not served here. Choose {choices}.")
        return asked

    def guesser(self, asked: str | None, expecting: Any) -> Guesser:
        """It may read from the disk, so call it in a thread."""
        if (name := self.name(asked)) not in self._opened:
            with self._lock:
                self._opened[name] = self._opened.get(name) or _open(name)
        guesser = self._opened[name]
        return guesser if expecting is None else guesser.expecting(expecting)


def _open(source: str) -> Guesser:
    guesser = load(source)
    # ``expecting`` would score the held-out run again for each request.
    return replace(guesser, held_out=None) if guesser.held_out else guesser


def _listed(name: str, labels: Any, card: Mapping[str, Any]) -> Model:
    return Model(
        name=name,
        title=card["title"],
        labels=list(labels),
        label_names=card["label_names"],
        promise=card["promise"] or None,
    )


def _shipped() -> dict[str, Model]:
    saved = {
        name: json.loads(bundled("models", name, CARD).read_bytes()) for name in shipped_guessers()
    }
    return {
        name: _listed(name, each["labels"], each["card"])
        for name, each in saved.items()
        if each["scorer_name"] in _QUICK_SCORERS
    }
