"""Is the text, so far, wholly in the common words of a standard language?

Swiss chat uses each word of "I am so happy" and "was machst du", so votes on single words cannot
refuse them. But a dialect soon uses a word that the standard lacks.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, owners
from ..base.kernels import kernel
from ..errors import EarlyGuessError
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import fragment
from ..fragmenter.ngrams import Index, Words, distinct, find
from ..storage.parts import Parts
from . import languages

_MOST_LANGUAGES = 8  # a bit for each, in one byte
_IN_NONE = 2**_MOST_LANGUAGES - 1
# These four were chosen on held-out Swiss chat, and the Standard German in it.
_COMMON_WORDS = 5000
_OWN_IF_COMMONER = 10  # word lists hold some dialect too: "isch" and "han" are in the German one
_DOUBT_A_WORD, _MOST_DOUBT = 1.0, 4.0


class Standards(NamedTuple):
    words: Index  # of stems
    lacking: Array  # for each of them, and last for any other: a bit for each language without it

    @classmethod
    def none(cls) -> Standards:
        return cls._of(np.zeros(0, np.uint32), np.zeros(0, np.uint8))

    @classmethod
    def _of(cls, stems: Array, lacking: Array) -> Standards:
        return cls(Index.of(stems), np.append(lacking, np.uint8(_IN_NONE)))

    @classmethod
    def fit(cls, codes: Sequence[str], dialect: Sequence[str], cleaner: Cleaner) -> Standards:
        """The common words of these languages, less those that the dialect's texts use far more."""
        if not codes:
            return cls.none()
        used = np.sort(_stems(dialect, cleaner)[0])
        lists = []
        for code in codes:
            words, shares = languages.commonest(code, _COMMON_WORDS)
            stems, places = _stems(words, cleaner)
            uses = np.searchsorted(used, stems, "right") - np.searchsorted(used, stems)
            # One or two uses of a rare word say nothing.
            lists.append(stems[uses < _OWN_IF_COMMONER * shares[places] * len(used) + 2])
        stems = distinct(*lists)
        has = sum(np.isin(stems, own) << bit for bit, own in enumerate(lists))
        return cls._of(stems, np.asarray(_IN_NONE - has, np.uint8))

    def arrays(self) -> dict[str, Array]:
        """To save beside those of the model that holds them."""
        arrays = {"standard_words": self.words.keys[:-1], "lacking": self.lacking[:-1]}
        return arrays if len(self.lacking) > 1 else {}

    @classmethod
    def unpack(cls, parts: Parts) -> Standards:
        if "standard_words" not in parts.arrays:
            return cls.none()
        stems = parts.sorted_keys("standard_words", np.uint32)
        return cls._of(stems, parts.array("lacking", np.uint8, len(stems)))


def check_codes(given: Iterable[str]) -> list[str]:
    codes = sorted({given} if isinstance(given, str) else set(map(str, given)))
    if codes and (len(codes) > _MOST_LANGUAGES or set(codes) - set(languages.listed())):
        raise EarlyGuessError(
            f"standards are up to {_MOST_LANGUAGES} of the codes {', '.join(languages.listed())}; "
            f"not {', '.join(codes)}."
        )
    return codes


def _stems(texts: Sequence[str], cleaner: Cleaner) -> tuple[Array, Array]:
    """Of each word of evidence, and the text that it is in."""
    words = fragment(texts, cleaner)
    return words.spelled.stems[words.word_ids[words.evidence]], owners(words.offsets)[
        words.evidence
    ]


@kernel
def languages_lacking(words: Words, standards: Standards) -> Array:
    """For each distinct word. OR-ed over a text, the bits say which standards it is not in."""
    rows = find(standards.words, words.stems)
    lacking = np.empty(len(rows), np.uint8)
    for word in range(len(rows)):
        lacking[word] = standards.lacking[rows[word]]
    return lacking


@kernel
def doubt(lacking: float, words: float) -> float:
    """What a text of so many words loses, in log-odds, for being wholly in a standard."""
    return 0.0 if lacking == _IN_NONE else min(_DOUBT_A_WORD * max(words - 1.0, 0.0), _MOST_DOUBT)
