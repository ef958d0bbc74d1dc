"""Made-up chat. The only real chat in Latin letters is Swiss, so "hey im sorry" would be Swiss."""

import numpy as np

from ..calibrator import languages
from . import lexicons

_SHARE = 0.4  # of a text's words; the others come as often as they are written


def small_talk(language: str, count: int, generator: np.random.Generator) -> list[str]:
    """No texts, for a language that has no list of chat words."""
    terms = lexicons.read("small_talk").get(language)
    if not terms:
        return []
    odds = np.array(list(terms.values()))
    plain = [text.split() for text in languages.made_up_texts(language, count, generator)]
    chatty = generator.choice(list(terms), np.shape(plain), p=odds / odds.sum())
    words = np.where(generator.random(chatty.shape) < _SHARE, chatty, plain)
    return [" ".join(text) for text in words.tolist()]
