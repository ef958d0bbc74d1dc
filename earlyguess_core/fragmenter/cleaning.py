"""A cleaner: the settings that decide which part of a text is evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ..base.arrays import Array
from ..base.once import computed_once
from ..errors import EarlyGuessError
from ..storage.parts import Parts
from .characters import BUCKWALTER, CharacterTable, character_table, fold, is_punctuation
from .forms import find_forms, survey
from .markup import Inside, is_link, language_in
from .ngrams import Index, distinct
from .words import RECENT, REMEMBERED, Tables, clean_forms

PROFILES = ("typed", "buckwalter", "raw")
_RETWEET = "RT"


def code_points(text: str) -> Array:
    """With the space at the end that the kernels need."""
    return np.frombuffer((text + " ").encode("utf-32-le", "surrogatepass"), np.uint32)


def no_recent_words() -> Array:
    return np.zeros(RECENT, np.uint32)


@dataclass(frozen=True, eq=False)
class Cleaner:
    profile: str
    punctuation: str  # the marks that count
    # Whether markup, numbers, stretches and repeats are no evidence. Guessers of format 1 learned
    # from those, and keep their answers.
    strict: bool
    ignored: Array = field(default_factory=lambda: np.zeros(0, np.uint32))  # sorted stems
    remembered: int = REMEMBERED  # how far back a repeat is no evidence; it is not saved

    def __post_init__(self) -> None:
        if self.profile not in PROFILES:
            raise EarlyGuessError(
                f"Unknown profile {self.profile!r}: choose from {', '.join(PROFILES)}."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a guesser be copied, or sent to a worker process, without its lock and tables."""
        return Cleaner, (self.profile, self.punctuation, self.strict, self.ignored, self.remembered)

    @computed_once
    def characters(self) -> CharacterTable:
        return character_table(self.profile, self.punctuation, self.strict)

    @computed_once
    def tables(self) -> Tables:
        table = self.characters
        return Tables(
            table.entries, table.cleaned, self.strict, Index.of(self.ignored), self.remembered
        )

    def language_in(self, word: str, inside: Inside) -> tuple[str, Inside]:
        """What is left of a word that may hold markup, and what it leaves open."""
        if not self.strict:
            return "" if is_link(word) else word, inside
        return language_in(word, inside, tags=self.profile != "buckwalter")

    def ignoring(self, words: Iterable[str]) -> Cleaner:
        """A cleaner for which these words are no evidence either."""
        text = " ".join(words)
        if text and not self.strict:
            raise EarlyGuessError("Words can be ignored under the typed and buckwalter profiles.")
        self.characters.learn({" ", *text})
        source, lengths = code_points(text), np.array([len(text)])
        found = survey(source, self.tables.entries)
        forms = find_forms(source, lengths, found.rows, self.tables.entries)
        stems = clean_forms(forms, found.room, self.tables, no_recent_words()).stems
        return replace(self, ignored=distinct(self.ignored, stems))

    def pack(self) -> Parts:
        settings = {"profile": self.profile, "punctuation": self.punctuation, "strict": self.strict}
        return Parts(settings, {"ignored": self.ignored})

    @classmethod
    def unpack(cls, parts: Parts) -> Cleaner:
        profile, punctuation = parts.value("profile", str), parts.value("punctuation", str)
        if "strict" not in parts.settings:  # format 1
            return cls(profile, punctuation, strict=False)
        ignored = parts.sorted_keys("ignored", np.uint32)
        return cls(profile, punctuation, parts.value("strict", bool), ignored)


@lru_cache(maxsize=32)
def cleaner(profile: str, punctuation: str = "") -> Cleaner:
    """The cleaner that a new guesser gets."""
    if profile == "raw":
        return Cleaner(profile, punctuation, strict=False)
    return Cleaner(profile, punctuation, strict=True).ignoring([_RETWEET])


def punctuation_in(texts: Iterable[str], profile: str) -> str:
    """The punctuation that a model trained on these texts will have seen."""
    characters: set[str] = set()
    for text in texts:
        characters.update(text)
    if profile == "buckwalter":
        characters -= BUCKWALTER.keys()
    folded = {c for raw in characters for c in fold(raw, strict=True)}
    return "".join(sorted(filter(is_punctuation, folded)))
