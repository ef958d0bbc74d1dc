"""The real text that each shipped guesser learns to refuse, and to accept beside its own."""

from typing import NamedTuple

import numpy as np

from ..calibrator import languages
from ..fragmenter.cleaning import cleaner
from . import corpora
from .others import other_languages
from .small_talk import small_talk


class _Languages(NamedTuple):
    """Codes of ``other_languages``."""

    refused: str
    accepted: str = ""
    standards: str = ""  # whose words its writers use too


ARABIC = "ar aeb ajp apc ary arz"
_ARABIC = _Languages("fa ur ps sd ckb", ARABIC)
SWISS_STANDARDS = "de en"
_SWISS = _Languages("de en lb li nl fr it", standards=SWISS_STANDARDS)
_MADE_UP_TEXTS = 30_000  # of five words: as much as the real sentences in all those languages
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
    """``others``, ``kin`` and ``standards``, as ``train`` takes them."""
    sentences, generator = other_languages(), np.random.default_rng(0)
    about = _NEIGHBOURS[corpus]
    others, kin = (
        [text for code in codes.split() for text in sentences[code]]
        for codes in (about.refused, about.accepted)
    )
    if about is _SWISS:
        # Swiss chat is full of English words, which would make short English seem Swiss.
        others += languages.made_up_texts("en", _MADE_UP_TEXTS, generator)
    if corpus == "en":  # its own texts are news
        kin += small_talk("en", _MADE_UP_TEXTS, generator)
    if corpus == "gdi":  # its own texts are transcripts, which nobody types
        chat = languages.sift(corpora.read("swiss", "train").texts, "de", cleaner("typed"))
        kin += chat.own
        others += chat.standard + languages.made_up_texts("de", _MADE_UP_TEXTS, generator)
    return {"others": others, "kin": kin, "standards": about.standards.split()}
