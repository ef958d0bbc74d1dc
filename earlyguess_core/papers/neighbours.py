"""The real text that each shipped guesser learns to refuse, and to accept beside its own."""

from typing import NamedTuple

from . import corpora
from .others import other_languages


class _Languages(NamedTuple):
    """Codes of ``other_languages``."""

    refused: str
    accepted: str = ""


ARABIC = "ar aeb ajp apc ary arz"
_ARABIC = _Languages("fa ur ps sd ckb", ARABIC)
_SWISS = _Languages("de en lb li nl fr it")
_NEIGHBOURS = {
    "gdi": _SWISS,
    "swiss": _SWISS,
    "adi": _ARABIC,
    "aoc": _ARABIC,
    "arabic": _ARABIC,
    "ili": _Languages("mr ne sa mai", "hi"),
    "spanish": _Languages("pt gl ca it fr ro la eo eu tl en", "es"),
    "en": _Languages("de nl af fr es it pt da nb sv la cy ga tl id sw", "en"),
    "dsl": _Languages(
        "sl pl ru uk be kk gl ca it fr ro tl sw sq lt lv et en",
        "bg bs cs es hr id mk pt sk sr",
    ),
}


def neighbours(corpus: str) -> dict[str, list[str]]:
    """``others`` and ``kin``, as ``train`` takes them."""
    sentences = other_languages()
    others, kin = (
        [text for code in codes.split() for text in sentences[code]]
        for codes in _NEIGHBOURS[corpus]
    )
    if corpus == "gdi":  # its own texts are transcripts, which nobody types
        kin += corpora.read("swiss", "train").texts
    return {"others": others, "kin": kin}
