"""What ``gdi`` and ``dsl`` add to their corpora."""

from itertools import islice

import numpy as np
import regex

from ...calibrator.languages import draw_words
from .. import corpora, lexicons
from ..names import cased, swiss
from ..speakers import guess_speakers
from .sifting import Mix, bared, mix_of, sample, under_each

_THREADS = 900  # of each region: about all that Basel has
_EVERYDAY_TEXTS, _EVERYDAY_LENGTH = 4000, 20
_LETTERS = "lj nj dž a b c č ć d đ e f g h i j k l m n o p r s š t u v z ž"
_CYRILLIC = dict(zip(_LETTERS.split(), "љњџабцчћдђефгхијклмнопрсштувзж", strict=True))
_LATIN = regex.compile("|".join(_CYRILLIC), regex.IGNORECASE)


def in_cyrillic(serbian: str) -> str:
    """
    >>> in_cyrillic("Ljudi čekaju džez")
    'Људи чекају џез'
    """

    def letter(match: regex.Match[str]) -> str:
        small = _CYRILLIC.get(match[0].lower(), match[0])
        return small if match[0].islower() else small.upper()

    return _LATIN.sub(letter, serbian)


def gdi() -> Mix:
    """With chat from its four regions, as GDI's few speakers are no one's way of typing."""
    speech, threads = corpora.rows("gdi", "train"), corpora.rows("swiss", "train")
    regions = corpora.known("gdi").label_names
    chat = sample(bared(row for row in threads if row.label in regions), _THREADS)
    # Its dev set has so few speakers that a guesser tuned on them alone is too sure of others.
    speakers = guess_speakers(*corpora.as_split(speech), seed=0)
    return mix_of(
        speech,
        groups=speakers,
        extra=corpora.as_split(chat),
        ignore=swiss.large_places([row.text for row in threads]),
    )


def _everyday_portuguese() -> corpora.Split:
    """Under both labels. From news alone, "obrigado" would be European and "bom dia" Brazilian."""
    words = iter(draw_words("pt", _EVERYDAY_TEXTS * _EVERYDAY_LENGTH, np.random.default_rng(0)))
    texts = [" ".join(islice(words, _EVERYDAY_LENGTH)) for _ in range(_EVERYDAY_TEXTS)]
    return under_each(("pt-BR", "pt-PT"), texts)


def dsl() -> Mix:
    rows = [row._replace(source=row.text) for row in corpora.rows("dsl", "train")]
    rows += [row._replace(text=in_cyrillic(row.text)) for row in rows if row.label == "sr"]
    everyday = _everyday_portuguese()
    return mix_of(
        rows,
        groups=[row.source for row in rows],  # a copy is held out with its original
        extra=everyday,
        made_up=everyday.texts,
        ignore=cased.dsl([row.text for row in rows]),
        lexicon=lexicons.read("dsl"),
    )
