"""The mixes of ``swiss``, ``arabic`` and ``spanish``. Their constants won on held-out text."""

from itertools import compress

import numpy as np
import regex
from wordfreq import top_n_list

from .. import corpora, lexicons
from ..lexicons.spanish import with_verbs
from ..names import arabic as arabic_names
from ..names import cased
from ..names import swiss as swiss_names
from ..others import other_languages
from ..readers import Row
from .sifting import Mix, bared, held_out_odds, mix_of, sample

_GERMAN_SHARE = 0.85  # of a thread's words; dialect threads have about 0.6
_SWISS_NOISE = 0.1  # the share of threads whose region is least believable
_ARABIC_NOISE = 0.05  # a text whose label is less likely than this is left out
# Standard Arabic for "losers". Dial2MSA has many such tweets as Gulf, where "شلون" is "how".
_TAKEN_FOR_GULF = "فاشلون"
_SPEAKER = regex.compile(r"\p{Lu}{2,}:")
_WITHOUT_ACCENTS = str.maketrans("áéíóú", "aeiou")


def swiss() -> Mix:
    threads = corpora.rows("swiss", "train")
    german = set(top_n_list("de", 50_000))

    def is_dialect(row: Row) -> bool:
        words = regex.findall(r"\p{L}{3,}", row.text.lower())
        return sum(word in german for word in words) < _GERMAN_SHARE * len(words)

    rows = sample(filter(is_dialect, bared(threads)), len(threads))
    # Dev keeps its noise, or the guesser would be too sure of itself.
    dev, rest = rows[: len(rows) // 6], rows[len(rows) // 6 :]
    own = held_out_odds(rest)
    return mix_of(
        list(compress(rest, own > np.quantile(own, _SWISS_NOISE))),
        dev=corpora.as_split(dev),
        ignore=swiss_names.swiss([row.text for row in threads]),
    )


def arabic() -> Mix:
    """ADI, FLORES's dialects and Dial2MSA's translations each made it worse, and are left out."""
    tweets = corpora.rows("arabic", "train")

    def of(*sources: str) -> list[Row]:
        return [row for row in tweets if row.source in sources]

    comments = [
        row._replace(label=row.label.removeprefix("DIAL_")) for row in corpora.rows("aoc", "train")
    ]
    web = sample((Row(text, "MSA") for text in other_languages()["ar"]), 2_000)
    sarcasm = sample(of("arsarcasm"), 4_000)
    # QADI has few Egyptian and standard tweets. Filled up, dev teaches no label to be rare.
    egyptian = [row for row in sarcasm if row.label == "EGY"][:300]
    dev = sample(bared(of("qadi") + egyptian + web[:400]), len(tweets))
    dial2msa = [
        row._replace(label="MSA") if _TAKEN_FOR_GULF in row.text else row for row in of("dial2msa")
    ]
    rest = dial2msa + of("tatoeba") + sarcasm + sample(comments, 12_000) + web[400:]
    held = {row.text for row in dev}
    rows = [row for row in bared(rest) if row.text not in held]
    own = held_out_odds(rows)
    return mix_of(
        list(compress(rows, own > _ARABIC_NOISE)),
        dev=corpora.as_split(dev),
        ignore=arabic_names.arabic(tweets),
        lexicon=lexicons.read("arabic"),
    )


def spanish() -> Mix:
    """Leaving out untypical films, and counting words by the scene, did no better."""
    pieces = corpora.rows("spanish", "train")
    rows = bared(row._replace(text=_SPEAKER.sub("", row.text)) for row in pieces)
    # Many people type no accents.
    rows[::8] = [row._replace(text=row.text.translate(_WITHOUT_ACCENTS)) for row in rows[::8]]
    films = [row.source for row in rows]
    names = cased.spanish(row.text for row in pieces)
    return mix_of(rows, groups=films, ignore=names, lexicon=with_verbs())
