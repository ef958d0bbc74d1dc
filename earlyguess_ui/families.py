"""How the live pages name, colour and place a guesser's labels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from earlyguess_core.base.arrays import Array
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.verdict import members

from .look import label_colours

ANY = "any"


class Family(NamedTuple):
    title: str  # in a picker
    language: str  # in a sentence: "Type some…", "This does not look like…"
    map: str = ""  # where the labels are places in one language; see scripts/draw_maps.py


TYPED = {
    ANY: Family("Any language", "any language"),
    "swiss": Family("Swiss German", "Swiss German", "swiss"),
    "arabic": Family("Arabic", "Arabic", "arabic"),
    "spanish": Family("Spanish", "Spanish", "spanish"),
    "en": Family("English", "English", "en"),
    "ili": Family("Hindi and its neighbours", "Hindi or a neighbour"),
    "dsl": Family("13 similar languages", "one of 13 similar languages"),
}
PAPERS = {
    "gdi": Family("Swiss interviews (GDI)", "Swiss German", "swiss"),
    "aoc": Family("Written Arabic (AOC)", "Arabic", "arabic"),
    "adi": Family("Spoken Arabic (ADI)", "Arabic", "arabic"),
}
SHIPPED = TYPED | PAPERS
_OWN = Family("", "one of its varieties")
_REGIONS = {"DIAL_EGY": "EGY", "DIAL_GLF": "GLF", "DIAL_LEV": "LEV", "LAV": "LEV", "NOR": "MAG"}


def family_of(key: str) -> Family:
    return SHIPPED.get(key, _OWN)


class Varieties(NamedTuple):
    """For each label. It has one colour, whether its own guesser names it or ``any`` does."""

    names: list[str]
    colours: list[str]
    regions: list[str]  # on its family's map
    families: Array  # its family's number
    keys: list[str]  # for each family

    @classmethod
    def of(cls, key: str, guesser: Guesser) -> Varieties:
        if not (families := members(guesser)):
            return cls.alone(key, guesser.labels, guesser.card.name_of)
        return cls._of(families, [guesser.card.name_of(label) for label in guesser.labels])

    @classmethod
    def alone(cls, key: str, labels: Sequence[str], name_of: Callable[[str], str]) -> Varieties:
        return cls._of({key: tuple(labels)}, list(map(name_of, labels)))

    @classmethod
    def _of(cls, families: dict[str, tuple[str, ...]], names: list[str]) -> Varieties:
        return cls(
            names,
            [colour for labels in families.values() for colour in label_colours(labels)],
            [_REGIONS.get(label, label) for labels in families.values() for label in labels],
            np.arange(len(families)).repeat([len(labels) for labels in families.values()]),
            list(families),
        )

    def family(self, label: int) -> Family:
        return family_of(self.keys[self.families[label]])

    def kin(self, label: int) -> list[int]:
        return np.flatnonzero(self.families == self.families[label]).tolist()

    def with_language(self, label: int, text: str) -> str:
        """Where the guesser chose the language too, and the label's name does not say it."""
        family = self.family(label)
        is_news = len(self.keys) > 1 and family.map and family.language not in text
        return f"{family.language}: {text}" if is_news else text
