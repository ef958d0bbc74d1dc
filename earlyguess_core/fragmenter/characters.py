"""What each cleaning profile does to one character.

The kernels read these decisions from a table, so Python sees each distinct character once.
"""

import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import regex

# Flags in the low bits of a table entry. An entry of 0 has not been worked out yet.
KNOWN, SPACE, LETTER, ASCII_LETTER, DIGIT, DOT, COLON, MARK, BUCKWALTER_SIGN, KEYCAP = (
    1 << bit for bit in range(10)
)
OPENS, CLOSES = KEYCAP << 1, KEYCAP << 2  # < and >, which are letters in Buckwalter but for <unk>
# Above them: how many cleaned characters it becomes, and where those are in the table.
LENGTH_SHIFT, START_SHIFT = 16, 24
# A cleaned character is its code point, two flags, and its combining class in the top byte.
CODE_MASK, PUNCTUATION, MAY_DOUBLE, CLASS_SHIFT = (1 << 21) - 1, 1 << 21, 1 << 22, 24
# A noncharacter, for a space that markup hid inside a word: the word must stay one row.
INNER_SPACE = "\ufdd0"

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
_STRICTLY_SAME_AS = str.maketrans(
    {
        # Persian, Urdu, Kurdish and Maghrebi keyboards.
        **dict.fromkeys("یىےێې", "ي"),
        **dict.fromkeys("کڪ", "ك"),
        **dict.fromkeys("ھہە", "ه"),
        "ۃ": "ة",
        "ڢ": "ف",
        "ڧ": "ق",
        "،": ",",
        "؛": ";",
        "؟": "?",
        "\u0326": "\u0327",  # Romanian's comma below, and the cedilla that stands in for it
        "ð": "đ",  # their capitals look the same
    }
)
_SILENT = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\p{C}\p{Z}\p{Me}\p{So}\p{Extended_Pictographic}"
    r"\p{Emoji_Modifier}\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed"
    r"\u08d3-\u08ff]"
)
# Markdown, chat and code put these around words.
_DECORATION = regex.compile(r"[\p{S}*_#@&%/\\()\[\]{}•]")
_MARKS = frozenset("@/\\<>&#[]")
_BUCKWALTER_MARKS = _MARKS - BUCKWALTER.keys() | {";"}  # an entity shows by its end


def is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def visible(text: str) -> str:
    """In lower case and one Unicode form, less what is silent: for patterns to match."""
    return (
        text.lower()
        if text.isascii()
        else _SILENT.sub("", unicodedata.normalize("NFKC", text)).lower()
    )


def fold(character: str, *, strict: bool) -> str:
    """One form for every case and Unicode form of a character, less what is silent."""
    if _SILENT.match(character) or (strict and _DECORATION.match(character) and character != "´"):
        return ""
    plain = unicodedata.normalize("NFKD", _SAME_AS.get(character, character))
    if " " in plain and is_punctuation(character):  # a lone accent belongs to no letter
        return ""
    plain = unicodedata.normalize("NFKD", plain.upper().casefold())
    plain = "".join("0" if c.isdecimal() else _SAME_AS.get(c, c) for c in _SILENT.sub("", plain))
    return _DECORATION.sub("", plain).translate(_STRICTLY_SAME_AS) if strict else plain


def _cleaned_code(character: str) -> int:
    code = ord(character) | unicodedata.combining(character) << CLASS_SHIFT
    if is_punctuation(character):
        return code | PUNCTUATION
    # Alphabets with capitals spell with double letters. In the others, a second one is a stretch.
    return code | MAY_DOUBLE if character.islower() else code


class CharacterTable:
    """Filled in as characters are met. Untouched pages of its arrays take no memory."""

    def __init__(self, profile: str, punctuation: str, strict: bool) -> None:
        self._profile, self._punctuation, self._strict = profile, punctuation, strict
        self.entries = np.zeros(0x110000, np.int64)
        self.cleaned = np.zeros(0x140000, np.uint32)
        self._used = 0
        self._lock = threading.Lock()

    def learn(self, characters: Iterable[str]) -> None:
        with self._lock:
            for character in characters:
                if self.entries[ord(character)]:
                    continue
                text, flags = self._clean(character)
                if any(map(str.isalpha, text)):
                    flags |= LETTER
                start, self._used = self._used, self._used + len(text)
                self.cleaned[start : self._used] = [_cleaned_code(c) for c in text]
                # Written last: other threads read without the lock.
                place = len(text) << LENGTH_SHIFT | start << START_SHIFT
                self.entries[ord(character)] = KNOWN | flags | place

    def _clean(self, character: str) -> tuple[str, int]:
        if character.isspace():
            return "", SPACE
        if self._profile == "raw":
            return character, 0
        if character == INNER_SPACE and self._strict:
            return " ", 0
        plain = unicodedata.normalize("NFKC", character)
        is_buckwalter = self._profile == "buckwalter" and plain in BUCKWALTER
        holds = {
            ASCII_LETTER: plain.isascii() and plain.isalpha(),
            DIGIT: plain.isdecimal(),
            DOT: plain == ".",
            COLON: plain == ":",
            MARK: plain in (_BUCKWALTER_MARKS if self._profile == "buckwalter" else _MARKS),
            OPENS: plain == "<",
            CLOSES: plain == ">",
            KEYCAP: character == "\u20e3",
            BUCKWALTER_SIGN: is_buckwalter and not plain.isalpha(),
        }
        folded = fold(BUCKWALTER[plain] if is_buckwalter else character, strict=self._strict)
        kept = (c for c in folded if not is_punctuation(c) or c in self._punctuation)
        return "".join(kept), sum(flag for flag, is_set in holds.items() if is_set)


character_table = lru_cache(maxsize=32)(CharacterTable)
