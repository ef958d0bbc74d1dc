"""The dialects of Germany and Austria as people chat, made up from Standard German.

No corpus here has any, so the router would take them all for Swiss. The spelling need only be
roughly right: it is learned as something to refuse.
"""

from collections.abc import Sequence
from random import Random

import numpy as np
import regex

from ..calibrator import languages
from . import lexicons

# For words that the lexicon lacks: "pattern>spelling", in order.
_SOUNDS = {
    "bavarian": r"^ge(?=[fhlmnrsw]..)>g (?<=..[^aeiou])en$>n er$>a (?<![ei])al(?!l)>oi "
    r"(?<![eiu])a(?![uia]|$)>o ie>ia (eu|äu)>ei ü>i ö>e (?<=..)e$> (?<=.)t$>d lich$>li",
    "swabian": r"^ge(?=[fhlmnrsw]..)>g chen$>le (?<=...)en$>a (?<=.)st>scht (?<![ae])u(?=[nm])>o "
    r"(?<!e)i(?=[nm])>e (eu|äu)>ei ü>i ö>e (?<=..)e$>",
    "central": r"(?<=[eil])ch>sch ig$>isch (?<=...)en$>e pf>pp (?<!s)t>d (eu|äu)>ei ü>i ö>e",
    "northern": r"^g(?=[aeiouäöü])>j ei>ee au>oo pf>p er$>a (?<=[aeiou])ss>t",
}
_SOUND_SHARE = 0.6  # how often each is written
_OWN_WORD_SHARE = 0.04


def made_up_dialect(dialect: str, count: int, generator: np.random.Generator) -> list[str]:
    """Texts of only those words that differ, or Standard German would be taken for the dialect."""
    standard = languages.made_up_texts("de", count, generator)
    standard += languages.everyday_texts("de", count // 3, generator)
    words = regex.findall(r"\p{L}+", " ".join(standard))
    pairs = zip(words, respelled(words, dialect), strict=True)
    return languages.joined([new for old, new in pairs if new != old])


def respelled(words: Sequence[str], dialect: str) -> list[str]:
    """
    >>> respelled("ich habe nicht viel zeit".split(), "bavarian")
    ['i', 'hab', 'net', 'vü', 'zeid']
    """
    random, terms = Random(0), list(lexicons.read("german_dialects")[dialect])
    spellings = dict(term.split("=") for term in terms if "=" in term)
    own_words = [term for term in terms if "=" not in term]
    rules = (rule.rpartition(">") for rule in _SOUNDS[dialect].split())
    sounds = [(regex.compile(pattern), spelling) for pattern, _, spelling in rules]

    def spelled(word: str) -> str:
        if random.random() < _OWN_WORD_SHARE:
            return random.choice(own_words)
        if word in spellings:
            return random.choice(spellings[word].split("/"))
        for pattern, spelling in sounds:
            if random.random() < _SOUND_SHARE:
                word = pattern.sub(spelling, word)
        return word

    return list(map(spelled, words))
