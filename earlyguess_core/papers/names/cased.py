"""Names in languages that write them with a capital letter."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import regex

from ..others import other_languages
from . import listed

# A word after another in the same sentence. After a capitalised word it may be in a headline,
# but is far more often a surname.
_INSIDE = regex.compile(r"(?<=\p{Ll},? )\p{L}{2,}")
_WORLD_TOWN = 50_000  # inhabitants: smaller towns are listed only where the language is spoken
_HOME_TOWN = 1_000
_UNLISTED_SHARE = 0.8  # titles and run-on lines give ordinary words a capital nearly this often
_NO_NAMES = {"mr", "mrs", "ms", "dr"} | {
    f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
}
_NO_SPANISH_NAMES = {"dios", "sr", "sra", "srta", "ud", "uds", "vd", "vds"}
_OF_A_DSL_COUNTRY = regex.compile(
    r"\b(?:brasileir|portugu[eê]s|español|argentin|hrvatsk|srpsk|srbijansk|bosansk|česk|slovensk|"
    r"българск|македонск|хрватск|српск)\p{L}*"
)


class Cases(NamedTuple):
    """How often each word has a capital inside a sentence, and how often not."""

    capital: Counter[str]
    small: Counter[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Cases:
        found = cls(Counter(), Counter())
        for word, count in Counter(_INSIDE.findall("\n".join(texts))).items():
            (found.small if word.islower() else found.capital)[word.lower()] += count
        return found

    def share(self, word: str) -> float | None:
        """Of its uses, those with a capital. None for a word that was never seen."""
        uses = self.capital[word] + self.small[word]
        return self.capital[word] / uses if uses else None


@cache
def _elsewhere() -> Cases:
    return Cases.of(chain.from_iterable(other_languages().values()))


def without_ordinary(words: Iterable[str], cases: Cases, least: float = 0.5) -> set[str]:
    """Drop words that have a capital less than ``least`` of the time.

    Other languages judge a word that the corpus lacks, as it is what tells them from this one.
    """

    def is_name(word: str) -> bool:
        shares = (cases.share(word), _elsewhere().share(word), 1.0)
        return next(share for share in shares if share is not None) >= least

    return set(filter(is_name, words))


def world(language: str, home: Iterable[str]) -> set[str]:
    """Countries, large towns anywhere, and small ones in the countries of ``home``."""
    towns = listed.towns(_WORLD_TOWN) + listed.towns(_HOME_TOWN, set(home))
    names = listed.countries(language) + listed.capitals(language)
    return listed.words_of(names + [town.name for town in towns])


def capitalised(cases: Cases) -> set[str]:
    """Names that only the corpus vouches for."""
    return without_ordinary(cases.capital, cases, _UNLISTED_SHARE)


def english(texts: Iterable[str]) -> set[str]:
    cases = Cases.of(texts)
    people = listed.people("en", "en_GB", "en_IE", "en_IN", "en_NZ", "en_US", "es_MX")
    words = listed.words_of(people + listed.provinces("en_GB", "en_US", "en_AU", "en_CA"))
    # Any language's news names the same famous people and firms.
    famous = {word for word, count in _elsewhere().capital.items() if count > 1 and word.isascii()}
    names = without_ordinary(words | famous | world("en", ("GB", "US")), cases)
    # Ignoring every word that is sometimes part of a name ("County") cost two points.
    names = {name for name in names | capitalised(cases) if not cases.small[name]} - _NO_NAMES
    # Apostrophes are dropped in cleaning, so a possessive looks like a plural.
    return names | without_ordinary((f"{name}s" for name in names), cases)


def spanish(texts: Iterable[str]) -> set[str]:
    cases = Cases.of(texts)
    people = listed.people("es_AR", "es_CO", "es_ES", "es_MX", "en_US")
    words = listed.words_of(people + listed.provinces("es_AR", "es_ES", "es_MX"))
    names = without_ordinary(words | world("es", ("AR", "ES", "MX")), cases) | capitalised(cases)
    return names - _NO_SPANISH_NAMES


def dsl(texts: Sequence[str]) -> set[str]:
    """With words such as "Croatian", which these languages write without a capital."""
    return capitalised(Cases.of(texts)) | set(_OF_A_DSL_COUNTRY.findall("\n".join(texts).lower()))
