"""Names in Swiss German, where nouns have capitals too and every town has many spellings."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import regex

from ..others import other_languages
from . import listed
from .cased import Cases, without_ordinary, world

# Chat often leaves a name's capital out, but hardly ever gives one to a verb or a particle.
_CAPITAL_SHARE = 0.25
_PLACE_SHARE, _NOUN_SHARE = 0.4, 0.1  # of a word's uses: after a preposition, after a determiner
_LARGE_TOWN = 15_000
_COMMON = 20  # uses without a capital, from which a town's spelling may be another word ("wil")
# Model-written: what no list has and no sound rule gives.
_NICKNAMES = (
    "winti soledurn soledorn solodurn sanggalle gallen burdlef baselbiet bündner bündnerland "
    "rappi schaffhausen ostschweiz ostschwiz innerschwiz"
)
_ALWAYS = {"khur", "galle", "ag", "bl", "bs", "gr", "lu", "sg", "tg", "zg", "zh"}
_NEVER = {"stadt", "bar", "kam"}  # from Basel-Stadt, Baar and Cham
_ACRONYM = regex.compile(r"(?<=\p{Ll} )\p{Lu}{2,4}\b(?! \p{Lu}{2})")
_AFTER_PREPOSITION = regex.compile(r"(?i)\b(?:z['’ ]|(?:in|vo|uf|nach|kanton|richtig) )(\p{L}{3,})")
# Not the definite article, which Swiss German also puts before a person's name.
_AFTER_DETERMINER = regex.compile(
    r"(?i)\b(?:e[ns]?|mi[ns]|mini|di[ns]|dini|kei|jede|im|ufem) (\p{L}{3,})"
)
_AFTER_GERMAN_ARTICLE = regex.compile(
    r"(?i)\b(?:de[mnrs]|die|das|[kms]?eine?[mnrs]?|[aiz]u?m|zur) (\p{L}{3,})"
)
# How a dialect may write a piece of a standard name. The doubled vowels are GDI's.
_SOUNDS = {
    "^ch": ("ch", "kh", "k"),
    "ich$": ("ich", "i"),
    "ikon$": ("ikon", "ike", "ikä"),
    "en$": ("en", "e", "ä", "a"),
    "el$": ("el", "u", "l"),
    "au": ("au", "ou", "u", "uu"),
    "ei": ("ei", "i", "ii"),
    "aa?": ("a", "aa"),
    "e": ("e", "ä", "ää"),
    "u": ("u", "o", "uu"),
    "ü": ("ü", "ö", "üü"),
    "l(?=[dt])": ("l", "u"),
}
_PIECE = regex.compile("|".join(f"({pattern})" for pattern in _SOUNDS) + "|.")
_ENDINGS = ("er", "erin", "erinne", "dütsch", "erdütsch")


def spellings(name: str) -> set[str]:
    """
    >>> {"züri", "zöri", "züüri", "zürich"} <= spellings("zürich")
    True
    """
    habits = list(_SOUNDS.values())
    choices = [
        habits[piece.lastindex - 1] if piece.lastindex else (piece[0],)
        for piece in _PIECE.finditer(name)
    ]
    return set(map("".join, product(*choices)))


def _with_affixes(places: set[str]) -> set[str]:
    """People and speech of a place ("Basler", "Zürcher"), and "in" it, as in "z'Bärn"."""
    stems = places | {regex.sub(r"e(?=l$)|i(?=ch$)|en$", "", place) for place in places}
    derived = {stem + ending for stem in stems for ending in _ENDINGS}
    return places | derived | {f"z{place}" for place in places}


def _often_after(
    pattern: regex.Pattern[str], share: float, texts: Sequence[str], cases: Cases
) -> set[str]:
    """The words that the pattern finds in at least this share of their uses."""
    counts = Counter(word.lower() for word in pattern.findall("\n".join(texts)))
    return {
        word
        for word, count in counts.items()
        if count > 1 and count >= share * (cases.capital[word] + cases.small[word])
    }


def _nouns(chat: Sequence[str], cases: Cases) -> set[str]:
    """Words such as "Zimmer" and "Summer", which someone or somewhere is also called."""
    german = other_languages()["de"]
    in_chat = _often_after(_AFTER_DETERMINER, _NOUN_SHARE, chat, cases)
    return in_chat | _often_after(_AFTER_GERMAN_ARTICLE, _NOUN_SHARE, german, Cases.of(german))


def _acronyms(texts: Sequence[str], cases: Cases) -> set[str]:
    """Clubs, schools and firms."""
    counts = Counter(word.lower() for word in _ACRONYM.findall("\n".join(texts)))
    return {word for word, count in counts.items() if count > max(1, cases.small[word] / 2)}


def large_places(chat: Sequence[str]) -> set[str]:
    """Cantons and large towns, however they are spelled."""
    towns = [town.name for town in listed.towns(_LARGE_TOWN, ("CH",)) if " (" not in town.name]
    names = listed.words_of([*towns, *listed.provinces("de_CH"), _NICKNAMES])
    spelled = _with_affixes({spelling for name in names for spelling in spellings(name)})
    cases = Cases.of(chat)
    common = {word for word in spelled if cases.small[word] >= _COMMON}
    return spelled - common | without_ordinary(common, cases, _CAPITAL_SHARE)


def swiss(chat: Sequence[str]) -> set[str]:
    cases = Cases.of(chat)
    towns = listed.towns(0, ("CH",))
    local = listed.words_of(town.name for town in towns)
    # Nicknames and quarters that no list has.
    unlisted = _often_after(_AFTER_PREPOSITION, _PLACE_SHARE, chat, cases)
    words = (
        {spelling for name in local if len(name) < 13 for spelling in spellings(name)}
        | _with_affixes(local | unlisted)
        | listed.words_of(listed.people("de_CH", "de_DE", "fr_CH", "it_IT", "en_US"))
        | world("de", ("CH", "LI"))
    )
    names = without_ordinary(words, cases, _CAPITAL_SHARE) - _nouns(chat, cases)
    return (names | large_places(chat) | _acronyms(chat, cases) | _ALWAYS) - _NEVER
