"""The mix of ``en``: news as labelled, a lexicon, and pairs of sentences that differ in one word.

Everything but that word stands under both labels, so it learns to count for little.
"""

from collections.abc import Iterator
from itertools import accumulate, islice
from random import Random
from typing import NamedTuple

from wordfreq import top_n_list, zipf_frequency

from .. import corpora, lexicons
from ..names import cased
from ..names.listed import package
from ..others import other_languages
from ..readers import Row
from .sifting import Mix, bare, bared, mix_of, under_each

_GB, _US = "EN-GB", "EN-US"
# On wordfreq's scale a British spelling is about 0.4 rarer than the American. Far outside
# that, the commoner form is everybody's, as "practice" and "dialogue" are.
_BOTH_WRITE_AMERICAN, _BOTH_WRITE_BRITISH = -1.0, 0.55
# Model-written: breame gives these to one variety, and both write them.
_BOTH_WRITE = {
    *("almanac", "chimera", "disc", "discs", "disk", "disks", "encyclopedia", "fillet", "groin"),
    *("gypsies", "homeopathic", "homeopathy", "inflection", "installs", "jailbreak", "jails"),
    *("judgment", "kilogram", "kilograms", "milligrams", "misspelled", "primeval", "sheikh"),
    *("siphon", "wagons", "axe"),
}
_SPELLING = 3.0  # its weight: more than a word's, as words cross the ocean more often
_PLAIN_WORDS, _EVERYDAY_WORDS, _EVERYDAY_TEXTS = 20_000, 2000, 20_000
# News is read from each of its first words, or the pairs would drown it. There is half as much
# British news: read only as often, it would leave every ordinary word looking American.
_NEWS_STARTS, _BRITISH_STARTS = 2, 4


class _Contrast(NamedTuple):
    """What each variety writes. One side may be empty."""

    british: str
    american: str


def _spellings() -> Iterator[_Contrast]:
    for british, american in package("breame.spelling").BRITISH_ENGLISH_SPELLINGS.items():
        gap = zipf_frequency(british, "en") - zipf_frequency(american, "en")
        is_usual = zipf_frequency(american, "en") > 3.5 and gap < _BOTH_WRITE_AMERICAN
        yield _Contrast(
            "" if british in _BOTH_WRITE or gap >= _BOTH_WRITE_BRITISH else british,
            "" if american in _BOTH_WRITE or is_usual else american,
        )


def _vocabulary() -> Iterator[_Contrast]:
    for label, terms in lexicons.read("english").items():
        for term in map(bare, terms):
            # A phrase's own words, backwards, keep each of them from becoming a marker.
            other = " ".join(reversed(term.split())) if " " in term else ""
            yield _Contrast(term, other) if label == _GB else _Contrast(other, term)


def _lexicon(spellings: list[_Contrast]) -> lexicons.Weighted:
    """Longer phrases than it can hold are left to the pairs."""
    lexicon = {
        label: {term: weight for term, weight in terms.items() if len(term.split()) <= 2}
        for label, terms in lexicons.read("english_leanings", "english").items()
    }
    for british, american in spellings:
        lexicon[_GB][british] = lexicon[_US][american] = _SPELLING
    return lexicon


def _plain_words(commonest: int, marked: set[str], random: Random) -> Iterator[str]:
    """Drawn more evenly than they are written, so that the rarer ones come too."""
    plain = [word for word in top_n_list("en", commonest) if word.isalpha() and word not in marked]
    odds = list(accumulate(rank**-0.7 for rank in range(10, len(plain) + 10)))
    while True:
        yield from random.choices(plain, cum_weights=odds, k=1000)


def _everyday(marked: set[str], random: Random) -> corpora.Split:
    """Texts of common words, under both labels. From news alone, "I think" would be American."""
    drawn = _plain_words(_EVERYDAY_WORDS, marked, random)
    texts = [" ".join(islice(drawn, 10)) for _ in range(_EVERYDAY_TEXTS)]
    return under_each((_GB, _US), texts)


def _pairs(
    contrasts: list[_Contrast], sentences: list[str], marked: set[str], random: Random
) -> Iterator[Row]:
    drawn = _plain_words(_PLAIN_WORDS, marked, random)
    for contrast in contrasts:
        commonness = max(zipf_frequency(word, "en") for word in contrast)
        for _ in range(max(1, round(commonness - 2))):
            sentence = random.choice(sentences)
            words = [word for word in sentence.lower().split() if word not in marked]
            # Other words, so that "four" and "size" are seen to mean nothing.
            words = [next(drawn) if random.random() < 0.4 else word for word in words[:20]]
            at = random.randint(0, len(words))
            for label, term in ((_GB, contrast.british), (_US, contrast.american)):
                yield Row(" ".join([*words[:at], term, *words[at:]]), label, sentence)


def english() -> Mix:
    """Punctuation would add a point or two on news, but makes it sure of what both write."""
    news = corpora.rows("en", "train", everything=True)
    web = other_languages()["en"]
    spellings = list(_spellings())
    contrasts = [*filter(any, spellings), *_vocabulary()]
    rows = [
        Row(" ".join(row.text.split()[start:]), label, row.text)
        for row in bared(news)
        for label in row.label.split(",")  # a text that shows neither variety has both labels
        for start in range(_BRITISH_STARTS if row.label == _GB else _NEWS_STARTS)
    ]
    marked, random = {term for contrast in contrasts for term in contrast}, Random(0)
    pairs = list(_pairs(contrasts, list(map(bare, web)), marked, random))
    everyday = _everyday(marked, random)
    rows += pairs
    names = cased.english([row.text for row in news] + web)
    return mix_of(
        rows,
        groups=[row.source for row in rows],
        extra=everyday,
        made_up=[row.text for row in pairs] + everyday.texts,
        lexicon=_lexicon(spellings),
        ignore=names.difference(*(" ".join(contrast).split() for contrast in contrasts)),
    )
