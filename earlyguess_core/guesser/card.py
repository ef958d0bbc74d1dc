"""The model card: what a guesser learned from, how well it does, and what it promises."""

from dataclasses import dataclass, field
from typing import Any

from ..rules.thresholds import Level
from ..rules.trace import UND
from ..storage.parts import Parts

MAX_LABELS = 250
MAX_LABEL_LENGTH = 100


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

    def name_of(self, label: str) -> str:
        return self.label_names.get(label, label)

    def pack(self) -> Parts:
        return Parts({**vars(self), "levels": [level._asdict() for level in self.levels]})

    @classmethod
    def unpack(cls, parts: Parts) -> "Card":
        scores = parts.child("scores")
        levels = [Parts(level) for level in parts.value("levels", list)[:50]]
        return cls(
            parts.value("name", str),
            parts.value("title", str),
            {label: str(name) for label, name in parts.value("label_names", dict).items()},
            parts.value("data", dict),
            parts.value("settings", dict),
            {name: scores.number(name) for name in scores.settings},
            tuple(Level(*map(level.number, Level._fields)) for level in levels),
            tuple(map(float, parts.value("answer_shares", list))),
            parts.value("promise", str),
            tuple(map(str, parts.value("notes", list))),
        )


def read_labels(parts: Parts) -> tuple[str, ...]:
    labels = tuple(parts.value("labels", list))
    valid = all(isinstance(label, str) and 0 < len(label) <= MAX_LABEL_LENGTH for label in labels)
    if not valid or UND in labels or not 2 <= len(set(labels)) == len(labels) <= MAX_LABELS:
        raise ValueError("its labels are not valid")
    return labels


def read_thresholds(parts: Parts) -> dict[str, float]:
    thresholds = parts.child("thresholds")
    return {
        "learned": thresholds.number("learned"),
        "confidence": thresholds.number("confidence", 1e-9, 1),
    }
