"""Names in Arabic script, which has no capitals."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex
from wordfreq import zipf_frequency

from ..readers import Row
from . import listed

_ARAB_CODES = "AE BH DZ EG IQ JO KW LB LY MA OM PS QA SA SD SY TN YE"
_ARAB_COUNTRIES = _ARAB_CODES.split()
_ARABIC_WORD = regex.compile(r"[ء-غف-ي]{3,}")
_CASUAL = str.maketrans("أإآةى", "اااهي")
# On wordfreq's scale. A commoner name is mostly an ordinary word, as "Cannes" is "was".
# The first is just above "Muhammad", and the second above "Aleppo".
_COMMON_NAME, _COMMON_TOWN = 6.35, 5.45
# Model-written: clubs, people and firms that the tweets and comments are full of, and no list has.
_FAMOUS = (
    "الزمالك زمالك زملكاوي زملكاوية الأهلي أهلاوي الوحدات وحداتي وحداتية الوحداتية الفيصلي "
    "فيصلي فيصلاوي النشامى السيسي سيسي مرسي البرادعي شوبير شلبي حماقي البدري الحضري رأفت سمور "
    "بنكيران بوتفليقة القذافي حفتر العتيبي رادوي لجين كنزة سهيلة بوشوشة سعداوية سهلاوية إيهاب "
    "أبل أندرويد"
)


def _casual(word: str) -> str:
    return word.translate(_CASUAL)


def _whole(names: Iterable[str]) -> set[str]:
    """Names of one word. The words of longer ones are too often ordinary."""
    return {name for name in names if _ARABIC_WORD.fullmatch(name)}


def _town_names(towns: Iterable[listed.Town]) -> list[str]:
    return [name for town in towns for name in town.other_names]


def with_clitics(name: str) -> set[str]:
    """With "and", "in", "to" and "on" joined to it, spelled carefully and casually.

    >>> {"بالقاهرة", "للقاهره", "عالقاهرة"} <= with_clitics("القاهرة")
    True
    """
    to = f"ل{name[1:]}" if name.startswith("ال") else f"ل{name}"
    forms = {name, to, f"و{to}", *(clitic + name for clitic in ("و", "ب", "ف", "ع", "وب"))}
    return {
        start + ending
        for form in forms
        for start in (form[:-1], _casual(form[:-1]))
        for ending in (form[-1], _casual(form[-1]))
    }


def _people_of(country: str) -> set[str]:
    stem = regex.sub("^ال|(ية|يا|ة|ا)$", "", country)
    return {start + stem + end for start in ("", "ال") for end in ("ي", "ية", "يين", "يون")}


def _dialect_words(rows: Sequence[Row]) -> set[str]:
    """Words that Dial2MSA's translators mostly replaced, which they never do to a name."""

    def counts(source: str) -> Counter[str]:
        text = " ".join(row.text for row in rows if row.source == source)
        return Counter(_ARABIC_WORD.findall(_casual(text)))

    kept = counts("dial2msa translations")
    return {word for word, count in counts("dial2msa").items() if count > 2 * kept[word] + 2}


def _hashtagged(rows: Sequence[Row]) -> set[str]:
    """The politicians, clubs and players of the day, who are often written as a hashtag."""
    text = " ".join(row.text for row in rows)
    tagged = Counter(_ARABIC_WORD.findall(" ".join(regex.findall(r"#\S+", text))))
    plain = Counter(_ARABIC_WORD.findall(text)) - tagged
    return {word for word, count in tagged.items() if count >= max(5, plain[word] / 2)}


def arabic(rows: Sequence[Row]) -> set[str]:
    arab = listed.words_of(listed.countries("ar", _ARAB_COUNTRIES))
    countries = arab | _whole(listed.countries("ar") + listed.capitals("ar"))
    people = _whole(listed.people("ar_AA", "ar_DZ", "ar_PS", "ar_SA"))
    towns = _town_names(listed.towns(40_000, _ARAB_COUNTRIES) + listed.towns(1_000_000))
    others = _whole(towns) | _hashtagged(rows)
    others |= {word for country in arab for word in _people_of(country)}
    dialect = _dialect_words(rows)

    def forms(names: set[str], common: float) -> set[str]:
        return {
            form
            for name in names
            if _casual(name) not in dialect and zipf_frequency(name, "ar") < common
            for form in with_clitics(name)
            if _casual(form) not in dialect and zipf_frequency(form, "ar") < common
        }

    always = countries.union(*map(with_clitics, _FAMOUS.split()))
    return always | forms(countries | people, _COMMON_NAME) | forms(others, _COMMON_TOWN)
