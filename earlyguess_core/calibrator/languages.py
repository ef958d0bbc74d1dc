"""Made-up text in some forty languages, drawn from wordfreq's word lists, to set scope against."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain, compress, islice
from typing import NamedTuple

import numpy as np
lazy import wordfreq

from ..base.arrays import Array, sample_texts
from ..fitting.examples import Examples
from ..fitting.splitting import evidence_counts
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import fragment

_LISTED, _EVERYDAY, _COMMON = 20_000, 5000, 300
# A label's commonest words overlap its own language's by half or more, a neighbour's by a quarter.
_SAME_LANGUAGE, _NEIGHBOUR = 0.33, 0.08
_WORDS_PER_TEXT = 5
TEXTS_PER_LANGUAGE = 2400
# What a visitor is most likely to type by mistake, or to try the guesser.
_LIKELY = {"en": 3, "de": 2, "fr": 2, "es": 2, "it": 2}
# Of a piece's words, the share that the standard language lists. Swiss chat has one hump around a
# half and another above 0.85.
_PIECE_WORDS, _MAYBE_STANDARD, _SURELY_STANDARD = 10, 0.7, 0.85
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def listed() -> list[str]:
    """The codes of the languages that have a word list."""
    return sorted(wordfreq.available_languages("small"))


class _WordList(NamedTuple):
    packed: bytes  # a line for each word, commonest first: a list would be ten times the size
    band_sizes: Array  # the words of a band are a hundredth of a decade rarer than the last's

    @property
    def shares(self) -> Array:
        bands = np.arange(len(self.band_sizes))
        shares = np.repeat(10 ** (-bands / 100), self.band_sizes)[:_LISTED]
        return shares / shares.sum()

    def words(self, most: int = _LISTED) -> list[str]:
        return self.packed.decode().split("\n", most)[:most]


@cache
def _word_list(language: str) -> _WordList:
    # wordfreq caches what it reads for good; read the file itself to keep only the top of it.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    words = islice(chain.from_iterable(bands), _LISTED)
    return _WordList("\n".join(words).encode(), np.array(list(map(len, bands))))


def commonest(language: str, count: int) -> tuple[list[str], Array]:
    """Words, and their shares of running text."""
    return _word_list(language).words(count), _word_list(language).shares[:count]


def draw_words(
    language: str, count: int, generator: np.random.Generator, *, skip: int = 0
) -> list[str]:
    """Words by their frequency, leaving out the ``skip`` commonest."""
    words, shares = _word_list(language).words(), _word_list(language).shares
    drawn = generator.choice(len(words) - skip, count, p=shares[skip:] / shares[skip:].sum())
    return [words[skip + index] for index in drawn]


def background(
    examples: Examples, letters: Array, cleaner: Cleaner, generator: np.random.Generator
) -> tuple[list[str], list[str]]:
    """The languages that the examples seem to be in, and texts in others with their letters."""
    common = [_common_words(examples, label) for label in range(examples.label_count)]
    alike: list[str] = []
    foreign: list[str] = []
    others = {}
    for language in listed():
        top = fragment(_word_list(language).words(_COMMON), cleaner)
        if np.isin(top.codes, letters).mean() < 0.3:
            continue
        words = set(top.vocabulary())
        overlap = max(len(words & own) / max(len(own), 1) for own in common)
        if overlap >= _SAME_LANGUAGE:
            alike.append(language)
        else:
            others[language] = 4 if overlap >= _NEIGHBOUR else _LIKELY.get(language, 1)
    for language, attention in others.items():
        # With few neighbours, each can be studied more closely.
        share = attention * max(1, 12 // len(others))
        foreign += made_up_texts(language, TEXTS_PER_LANGUAGE * share, generator)
    return alike, foreign + key_mashing(generator)


class Sifted(NamedTuple):
    own: list[str]
    standard: list[str]


def sift(texts: Sequence[str], standard: str, cleaner: Cleaner) -> Sifted:
    """Cut texts in a dialect into pieces, and find those that are really in its standard language.

    Pieces that could be either are left out.
    """
    pieces = [
        " ".join(words[start : start + _PIECE_WORDS])
        for words in map(str.split, texts)
        for start in range(0, len(words), _PIECE_WORDS)
    ]
    fragments = fragment(pieces, cleaner)
    known = fragment(_word_list(standard).words(), cleaner).spelled.stems
    is_listed = np.append(np.isin(fragments.spelled.stems, known), False)[fragments.word_ids]
    words = evidence_counts(fragments)
    share = evidence_counts(fragments.keeping(is_listed)) / words.clip(1)
    is_standard = (share >= _SURELY_STANDARD) & (words >= _PIECE_WORDS / 2)
    return Sifted(
        list(compress(pieces, share < _MAYBE_STANDARD)), list(compress(pieces, is_standard))
    )


def made_up_texts(language: str, count: int, generator: np.random.Generator) -> list[str]:
    return joined(draw_words(language, count * _WORDS_PER_TEXT, generator))


def everyday_texts(language: str, count: int, generator: np.random.Generator) -> list[str]:
    """Of the commonest words, drawn more evenly, so that "hello" comes often enough."""
    words, shares = commonest(language, _EVERYDAY)
    odds = np.sqrt(shares)
    drawn = generator.choice(len(words), count * _WORDS_PER_TEXT, p=odds / odds.sum())
    return joined([words[index] for index in drawn])


def joined(words: list[str]) -> list[str]:
    """Into made-up texts."""
    count = len(words) // _WORDS_PER_TEXT
    return [" ".join(words[start::count]) for start in range(count)]


def key_mashing(generator: np.random.Generator) -> list[str]:
    def word(row: str) -> str:
        start = generator.integers(len(row) - 3)
        return "".join(
            row[min(int(start + i + generator.integers(2)), len(row) - 1)] for i in range(5)
        )

    return [" ".join(word(row) for row in generator.choice(_KEYBOARD, 4)) for _ in range(150)]


def _common_words(examples: Examples, label: int) -> set[str]:
    texts = np.flatnonzero((examples.gold == label) & ~examples.unscored)
    sample = texts[sample_texts(np.diff(examples.fragments.offsets)[texts], 20_000, examples.seed)]
    counts = Counter(chain.from_iterable(examples.fragments.take(sample).compact().words()))
    repeated = {word for word, count in counts.most_common(_COMMON) if count > 1}
    return {word for word in repeated if word[0].isalpha() and word[-1] not in ",."}
