"""What each cleaning profile does to one character, and which words are no evidence.

The fragmenter reads these decisions from a table, so Python sees each distinct character once.
"""

import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import regex

from ..errors import EarlyGuessError
from ..storage.parts import Parts

PROFILES = ("typed", "buckwalter", "raw")

# Flags in the low byte of a table entry. An entry of 0 has not been worked out yet.
KNOWN, SPACE, LINK_MARK, DOT, ASCII_LETTER, BUCKWALTER_SIGN, KEYCAP, LETTER = (
    1 << bit for bit in range(8)
)
LENGTH_SHIFT, START_SHIFT = 8, 16
# A cleaned character is its code point, with its combining class in the top byte.
CLASS_SHIFT = 24
CODE_MASK = (1 << CLASS_SHIFT) - 1

BUCKWALTER = dict(
    zip(
        "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy{",
        "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيا",
        strict=True,
    )
)
# Keyboards, not writers, choose between these forms.
_SAME_AS = {
    **dict.fromkeys("‘’‚‛´`ʼ′", "'"),
    **dict.fromkeys("“”‟", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    "ٱ": "ا",
}
_SILENT = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{C}\p{Z}\p{Me}\p{So}\p{Extended_Pictographic}"
    r"\p{Emoji_Modifier}\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed"
    r"\u08d3-\u08ff]"
)
_NO_EVIDENCE = regex.compile(
    r"://|^\W*(www\.|@\w|mailto:|<unk>)|\w@[\w-]+\.\w|[a-z0-9]\.[a-z]{2,}/"
    r"|^\W*([a-z0-9-]+\.)+(com|org|net|edu|gov|info|io|ch|uk|ly)\W*$"
)


def is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def is_link(word: str) -> bool:
    """Is this a link, an e-mail address, an @name or a speech recogniser's ``<unk>``?

    >>> [is_link(word) for word in ("(www.example.org)", "@anna", "z.B.", "and/or")]
    [True, True, False, False]
    """
    return bool(
        _NO_EVIDENCE.search(_SILENT.sub("", unicodedata.normalize("NFKC", word[:400])).lower())
    )


def _fold(character: str) -> str:
    """One form for every case and Unicode form of a character, less what is silent."""
    if _SILENT.match(character):
        return ""
    plain = unicodedata.normalize("NFKD", _SAME_AS.get(character, character))
    if " " in plain and is_punctuation(character):  # a lone accent belongs to no letter
        return ""
    plain = unicodedata.normalize("NFKD", plain.upper().casefold())
    return "".join("0" if c.isdecimal() else _SAME_AS.get(c, c) for c in _SILENT.sub("", plain))


class Cleaner:
    """A cleaning profile, and the punctuation that counts as evidence under it."""

    def __init__(self, profile: str, punctuation: str) -> None:
        if profile not in PROFILES:
            raise EarlyGuessError(
                f"Unknown profile {profile!r}: choose from {', '.join(PROFILES)}."
            )
        self.profile = profile
        self.punctuation = punctuation
        # Untouched pages of these arrays take no memory.
        self.entries = np.zeros(0x110000, np.int64)
        self.cleaned = np.zeros(0x140000, np.uint32)
        self._used = 0
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a guesser be copied, or sent to a worker process, without its lock and tables."""
        return cleaner, (self.profile, self.punctuation)

    def learn(self, codes: Iterable[int]) -> None:
        """Fill in the table for characters that it has not met."""
        with self._lock:
            for code in codes:
                if self.entries[code]:
                    continue
                text, flags = self._clean(chr(code))
                flags |= LETTER * any(map(str.isalpha, text))
                start, self._used = self._used, self._used + len(text)
                self.cleaned[start : self._used] = [
                    ord(c) | unicodedata.combining(c) << CLASS_SHIFT for c in text
                ]
                # Written last: other threads read without the lock.
                self.entries[code] = (
                    KNOWN | flags | len(text) << LENGTH_SHIFT | start << START_SHIFT
                )

    def pack(self) -> Parts:
        return Parts({"profile": self.profile, "punctuation": self.punctuation})

    @staticmethod
    def unpack(parts: Parts) -> "Cleaner":
        return cleaner(parts.value("profile", str), parts.value("punctuation", str))

    def _clean(self, character: str) -> tuple[str, int]:
        if character.isspace():
            return "", SPACE
        if self.profile == "raw":
            return character, 0
        plain = unicodedata.normalize("NFKC", character)
        flags = (
            LINK_MARK * (plain in ("@", "/", "<"))
            | DOT * (plain == ".")
            | ASCII_LETTER * (plain.isascii() and plain.isalpha())
            | KEYCAP * (character == "\u20e3")
        )
        if self.profile == "buckwalter" and plain in BUCKWALTER:
            return _fold(BUCKWALTER[plain]), flags | BUCKWALTER_SIGN * (not plain.isalpha())
        kept = (c for c in _fold(character) if not is_punctuation(c) or c in self.punctuation)
        return "".join(kept), flags


@lru_cache(maxsize=32)
def cleaner(profile: str, punctuation: str = "") -> Cleaner:
    """The shared cleaner for these settings."""
    return Cleaner(profile, punctuation)


def punctuation_in(texts: Iterable[str], profile: str) -> str:
    """The punctuation that a model trained on these texts will have seen."""
    characters: set[str] = set()
    for text in texts:
        characters.update(text)
    if profile == "buckwalter":
        characters -= BUCKWALTER.keys()
    return "".join(sorted({c for raw in characters for c in _fold(raw) if is_punctuation(c)}))
