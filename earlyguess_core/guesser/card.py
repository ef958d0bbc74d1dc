"""The model card: what a guesser learned from, how well it does, and what it promises."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..rules.promises import ON_WORDS
from ..rules.rule import NEVER
from ..rules.thresholds import Level, Stopping, usual_words
from ..storage.parts import Parts


class Change(NamedTuple):
    """The default rule before and after ``calibrate`` or ``adapt``, on texts new to both."""

    texts: int
    before: Level
    after: Level
    differ: float  # the share of its answers that are not those of before
    promise_before: str

    @classmethod
    def between(cls, before: Stopping, after: Stopping, promise_before: str) -> "Change":
        differ = round(float(np.mean(before.answers != after.answers)), 5)
        return cls(len(after.answers), before.level, after.level, differ, promise_before)

    def pack(self) -> dict[str, Any]:
        return {**self._asdict(), "before": self.before._asdict(), "after": self.after._asdict()}

    @classmethod
    def unpack(cls, parts: Parts) -> "Change":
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
        return Parts({**vars(self), "levels": levels, "change": self.change and self.change.pack()})

    @classmethod
    def unpack(cls, parts: Parts) -> "Card":
        scores = parts.child("scores")
        expected = parts.child("expected") if "expected" in parts.settings else Parts()
        levels = [Parts(level) for level in parts.value("levels", list)[:50]]
        return cls(
            parts.value("name", str),
            parts.value("title", str),
            {label: str(name) for label, name in parts.value("label_names", dict).items()},
            parts.value("data", dict),
            parts.value("settings", dict),
            {name: scores.number(name) for name in scores.settings},
            tuple(map(Level.unpack, levels)),
            tuple(map(float, parts.value("answer_shares", list))),
            parts.value("promise", str),
            tuple(map(str, parts.value("notes", list))),
            Change.unpack(parts.child("change")) if parts.settings.get("change") else None,
            {label: expected.number(label, 1e-300, 1) for label in expected.settings},
        )
