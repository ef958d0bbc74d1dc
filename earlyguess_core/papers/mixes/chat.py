"""The mixes of ``swiss``, ``arabic`` and ``spanish``. Their constants won on held-out text."""

from collections import Counter
from itertools import compress

import numpy as np
import regex
from wordfreq import top_n_list

from .. import corpora
from ..names import arabic as arabic_names
from ..names import cased
from ..names import swiss as swiss_names
from ..others import other_languages
from ..readers import Row
from .sifting import Mix, bared, held_out_odds, mix_of, sample

_GERMAN_SHARE = 0.85  # of a thread's words; dialect threads have about 0.6
_SWISS_NOISE = 0.1  # the share of threads whose region is least believable
_ARABIC_NOISE = 0.05  # a text whose label is less likely than this is left out
_SCENE = 12  # pieces of a film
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
    own, _ = held_out_odds(rest)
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
    rest = of("dial2msa", "tatoeba") + sarcasm + sample(comments, 12_000) + web[400:]
    held = {row.text for row in dev}
    rows = [row for row in bared(rest) if row.text not in held]
    own, _ = held_out_odds(rows)
    return mix_of(
        list(compress(rows, own > _ARABIC_NOISE)),
        dev=corpora.as_split(dev),
        ignore=arabic_names.arabic(tweets),
    )


def spanish() -> Mix:
    pieces = corpora.rows("spanish", "train")
    rows = bared(row._replace(text=_SPEAKER.sub("", row.text)) for row in pieces)
    films = np.array([row.source for row in rows])
    # Some films' subtitles are in another country's Spanish, or in no country's.
    own, best = held_out_odds(rows, films.tolist())
    typical = {film for film in set(films) if (own == best)[films == film].mean() > 0.5}
    # Dev keeps such films, or the guesser would be too sure of itself. It has as much of each
    # country, since a few long films would otherwise teach it that one is likelier.
    is_dev = np.isin(films, np.unique(films)[::4])
    dev = list(compress(rows, is_dev))
    dev = sample(dev, min(Counter(row.label for row in dev).values()))
    rest = [row for row in compress(rows, ~is_dev) if row.source in typical]
    # A scene counts a word once, however often its speakers say it.
    scenes = [rest[at : at + _SCENE] for at in range(0, len(rest), _SCENE)]
    joined = [
        scene[0]._replace(text=" ".join(row.text for row in scene))
        for scene in scenes
        if scene[0].source == scene[-1].source
    ]
    # Many people type no accents.
    rest[::8] = [row._replace(text=row.text.translate(_WITHOUT_ACCENTS)) for row in rest[::8]]
    return mix_of(
        rest + joined, dev=corpora.as_split(dev), ignore=cased.spanish(row.text for row in pieces)
    )
