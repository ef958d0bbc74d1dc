"""The mix of ``en``: news as labelled, and pairs of sentences that differ in one word.

Everything but that word stands under both labels, so it learns to count for little.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from wordfreq import top_n_list, zipf_frequency

from .. import corpora
from ..names import cased
from ..names.listed import package
from ..others import other_languages
from ..readers import Row
from .sifting import Mix, bare, bared, mix_of

_GB, _US = "EN-GB", "EN-US"
# On wordfreq's scale a British spelling is about 0.4 rarer than the American. Far outside
# that, the commoner form is everybody's, as "practice" and "dialogue" are.
_BOTH_WRITE_AMERICAN, _BOTH_WRITE_BRITISH = -1.0, 0.55
_PLAIN_WORDS = 20_000
# News is read from each of its first words, or the pairs would drown it. There is half as much
# British news: read only as often, it would leave every ordinary word looking American.
_NEWS_STARTS, _BRITISH_STARTS = 2, 4


class _Contrast(NamedTuple):
    """What each variety writes. One side may be empty."""

    british: str
    american: str


def _contrasts() -> Iterator[_Contrast]:
    spellings = package("breame.spelling").BRITISH_ENGLISH_SPELLINGS
    for british, american in spellings.items():
        gap = zipf_frequency(british, "en") - zipf_frequency(american, "en")
        common = zipf_frequency(american, "en") > 3.5
        yield _Contrast(
            british if gap < _BOTH_WRITE_BRITISH else "",
            "" if common and gap < _BOTH_WRITE_AMERICAN else american,
        )
    for line in Path(__file__).with_name("english_words.txt").read_text("utf-8").splitlines()[1:]:
        label, _, terms = line.partition(": ")
        for term in map(bare, terms.split(", ")):
            # A phrase's own words, backwards, keep each of them from becoming a marker.
            other = " ".join(reversed(term.split())) if " " in term else ""
            yield _Contrast(term, other) if label == _GB else _Contrast(other, term)


def _pairs(contrasts: list[_Contrast], sentences: list[str], random: Random) -> Iterator[Row]:
    plain = top_n_list("en", _PLAIN_WORDS)
    marked = {word for contrast in contrasts for word in contrast}
    plain = [word for word in plain if word.isalpha() and word not in marked]
    odds = [1 / math.sqrt(rank) for rank in range(10, len(plain) + 10)]
    drawn = iter(random.choices(plain, odds, k=1_000_000))
    for contrast in contrasts:
        commonness = max(zipf_frequency(word, "en") for word in contrast)
        for _ in range(max(4, round(8 * (commonness - 2)))):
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
    contrasts = list(_contrasts())
    rows = [
        Row(" ".join(row.text.split()[start:]), label, row.text)
        for row in bared(news)
        for label in row.label.split(",")  # a text that shows neither variety has both labels
        for start in range(_BRITISH_STARTS if row.label == _GB else _NEWS_STARTS)
    ]
    pairs = list(_pairs(contrasts, list(map(bare, web)), Random(0)))
    rows += pairs
    names = cased.english([row.text for row in news] + web)
    return mix_of(
        rows,
        groups=[row.source for row in rows],
        made_up=[row.text for row in pairs],
        ignore=names.difference(*(" ".join(contrast).split() for contrast in contrasts)),
    )
