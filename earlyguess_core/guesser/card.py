"""The model card: what a guesser learned from, how well it does, and what it promises."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..calibrator.mix import Mix
from ..rules.promises import ON_WORDS
from ..rules.rule import NEVER
from ..rules.thresholds import Level, Stopping, usual_words
from ..runs.run import Run
from ..storage.parts import Parts


class Change(NamedTuple):
    """The default rule before and after ``calibrate`` or ``adapt``, on texts new to both."""

    texts: int
    before: Level
    after: Level
    differ: float  # the share of its answers that are not those of before
    promise_before: str

    @classmethod
    def between(cls, before: Stopping, after: Stopping, promise_before: str) -> Change:
        differ = round(float(np.mean(before.answers != after.answers)), 5)
        return cls(len(after.answers), before.level, after.level, differ, promise_before)

    def pack(self) -> dict[str, Any]:
        return {**self._asdict(), "before": self.before._asdict(), "after": self.after._asdict()}

    @classmethod
    def unpack(cls, parts: Parts) -> Change:
        return cls(
            parts.value("texts", int),
            Level.unpack(parts.child("before")),
            Level.unpack(parts.child("after")),
            parts.number("differ"),
            parts.value("promise_before", str),
        )


@dataclass(frozen=True)
class Card:
    name: str = "guesser"
    title: str = ""
    label_names: dict[str, str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)  # sizes, hashes, credit and licence
    settings: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    levels: tuple[Level, ...] = ()
    answer_shares: tuple[float, ...] = ()  # how often each label led on held-out text
    promise: str = ""
    notes: tuple[str, ...] = ()
    change: Change | None = None  # the latest
    expected: dict[str, float] = field(default_factory=dict)  # the shares given to ``expecting``
    # On held-out text: texts, precision, recall, f1 and early_f1. Format 1 has none.
    label_scores: dict[str, dict[str, float]] = field(default_factory=dict)
    mix: Mix | None = None  # that the scorer's probabilities assume; format 1 has none
    class_weight: dict[str, float] = field(default_factory=dict)

    def scored_on(self, run: Run | None) -> Card:
        """With the figures of a held-out run in place of its own, or with none."""
        if run is None:
            return replace(self, scores={}, label_scores={})
        return replace(self, scores=run.headline("dev"), label_scores=run.label_scores())

    def assumed_mix(self, label_count: int) -> Mix:
        shares = np.resize(self.answer_shares or 1.0, label_count)
        return self.mix or Mix.supposed(shares, self.scores.get("dev_texts", 0))

    def name_of(self, label: str) -> str:
        return self.label_names.get(label, label)

    def usual_words(self) -> float:
        """For a guesser of format 1, whose thresholds do not say which lengths they were set on."""
        if self.promise.startswith(ON_WORDS):  # more care would break it
            return NEVER
        # After adapting, only the levels tell of lengths, and the most careful reads nearly all.
        known = [self.scores.get("dev_words", 0), *(level.mean_words for level in self.levels)]
        return min(usual_words(max(known)), NEVER) if max(known) > 0 else NEVER

    def pack(self) -> Parts:
        levels = [level._asdict() for level in self.levels]
        change, mix = self.change and self.change.pack(), self.mix and self.mix._asdict()
        return Parts({**vars(self), "levels": levels, "change": change, "mix": mix})

    @classmethod
    def unpack(cls, parts: Parts) -> Card:
        expected, by_label, weights = (
            parts.child(name) if name in parts.settings else Parts()
            for name in ("expected", "label_scores", "class_weight")
        )
        levels = [Parts(level) for level in parts.value("levels", list)[:50]]
        return cls(
            parts.value("name", str),
            parts.value("title", str),
            {label: str(name) for label, name in parts.value("label_names", dict).items()},
            parts.value("data", dict),
            parts.value("settings", dict),
            _numbers(parts.child("scores")),
            tuple(map(Level.unpack, levels)),
            tuple(map(float, parts.value("answer_shares", list))),
            parts.value("promise", str),
            tuple(map(str, parts.value("notes", list))),
            Change.unpack(parts.child("change")) if parts.settings.get("change") else None,
            _numbers(expected, 1e-300, 1),
            {label: _numbers(by_label.child(label)) for label in by_label.settings},
            Mix.unpack(parts.child("mix")) if parts.settings.get("mix") else None,
            _numbers(weights, 1e-300),
        )


def _numbers(parts: Parts, *limits: float) -> dict[str, float]:
    return {name: parts.number(name, *limits) for name in parts.settings}
