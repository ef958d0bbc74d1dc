"""Respells corpus text as people type it, so that a guesser trained on transcripts reads chats."""

import re
from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random

import numpy as np

from ..calibrator.languages import draw_words
from ..errors import EarlyGuessError
from ..fragmenter.characters import BUCKWALTER

_V = "aeiouäöüy"
# A pattern, and what one writer or another puts for it. None leaves it as it is.
_SWISS: list[tuple[str, list[str | None]]] = [
    (r"\b(g|b|p|ver|uf|us|a)?sch([pt])", [r"\1s\2", r"\1s\2", r"\1s\2", None]),
    (rf"(?<=[{_V}rn])scht", ["st", None]),
    (r"ggs", ["x", "chs", "cks"]),
    (r"\bgg", ["g"]),
    (rf"(?<=[{_V}])gg", ["ck", None]),
    (rf"(?<=[{_V}])(?<![{_V}][{_V}])kch?|(?<=[{_V}])(?<![{_V}][{_V}])k", ["ck", "ck", None]),
    (r"\b([kpt])h", [r"\1"]),
    (r"kch", ["k"]),
    (r"kw", ["qu"]),
    (r"\bps", ["bs"]),
    (r"ai|äi", ["ei", "ei", None]),
    (r"oi|öi", ["eu", "oi", None]),
    (r"ii(?=r)", ["ie", "ie", "i"]),
    (r"ii", ["i", "i", "y", "ie", None]),
    (r"([aeoäö])\1(?=[lmnr]|\b)", [r"\1h", r"\1", r"\1", None]),
    (r"([aeouäöü])\1", [r"\1", r"\1", r"\1", None]),
    (rf"(?<=[{_V}])(?<![{_V}][{_V}])z", ["tz", "tz", None]),
    (r"\b(a)(l)(?=e|i)|\b(mü[e]|gro|bi|wa[i]|we[i])(s)(?=e|i)", [r"\1\2\2\3\4\4", None]),
    (r"\b([wd][eä])n\b", [r"\1nn", None]),
    (r"(?<=\w\w)e\b", ["ä", None, None, None, None, None]),
    (r"(?<=[iuü])e", ["ä", None, None, None, None]),
    (r"\b([dsz]) (?=\w{4})", [r"\1", r"\1'", None, None, None]),
]
_ARABIC: list[tuple[str, list[str | None]]] = [
    ("[أإآ]", ["ا", "ا", "ا", None]),
    (r"ة\b", ["ه", None]),
    (r"ى\b", ["ي", None, None]),
    (r"ي\b", ["ى", None, None, None]),
]


def _respell(text: str, rules: list[tuple[str, list[str | None]]], random: Random) -> str:
    for pattern, habits in rules:
        if (habit := random.choice(habits)) is not None:
            text = re.sub(pattern, habit, text)
    return text


def _swiss(texts: Sequence[str], label: str, seed: int) -> list[str]:
    random, generator = Random(seed), np.random.default_rng(seed)
    # Names and loanwords keep their standard spelling, and say nothing about the dialect.
    german = [word for word in draw_words("de", 60_000, generator, skip=400) if len(word) > 4]
    loans = cycle(generator.permutation(german + draw_words("en", 3_000, generator, skip=1000)))

    def borrow(word: str) -> str:
        chance = random.random()
        return next(loans) if chance < (0.3 if len(word) > 5 else 0.02) else word

    return [" ".join(map(borrow, _respell(text, _SWISS, random).split())) for text in texts]


def _arabic(texts: Sequence[str], label: str, seed: int) -> list[str]:
    random, script = Random(seed), str.maketrans(BUCKWALTER)
    # Broadcasts cover few subjects, and unfamiliar standard words are no sign of a dialect.
    written = cycle(draw_words("ar", 60_000, np.random.default_rng(seed)))

    def vary(word: str) -> str:
        chance = random.random()
        return next(written) if chance > (0.4 if label == "MSA" else 0.85) else word

    scripted = (text.replace("<unk>", "").translate(script).split() for text in texts)
    return [_respell(" ".join(map(vary, words)), _ARABIC, random) for words in scripted]


SPELLINGS: dict[str, Callable[[Sequence[str], str, int], list[str]]] = {
    "swiss": _swiss,
    "arabic": _arabic,
}


def respell(texts: Sequence[str], labels: Sequence[str], spelling: str, seed: int) -> list[str]:
    """Dieth transcription as Swiss German chat, or Buckwalter as casual Arabic script."""
    if spelling not in SPELLINGS:
        raise EarlyGuessError(f"Unknown spelling {spelling!r}: choose from {', '.join(SPELLINGS)}.")
    copies = np.empty(len(texts), object)
    # Label by label from one seed, so that all labels borrow the same words.
    for label in set(labels):
        rows = [row for row, own in enumerate(labels) if own == label]
        copies[rows] = SPELLINGS[spelling]([texts[row] for row in rows], label, seed)
    return list(copies)
