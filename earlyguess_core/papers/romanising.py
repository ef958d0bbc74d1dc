"""Hindi and Arabic as people chat in Latin letters, made from text in their own scripts.

No corpus here has any, so the router would take it for Malay. The spelling need only be roughly
right: it is learned as something to refuse.
"""

import unicodedata
from collections.abc import Callable
from random import Random

import regex


def _table(pairs: str) -> dict[str, list[str]]:
    """From "letter=spelling" pairs; a slash parts the spellings of one letter."""
    return {pair[0]: pair[2:].split("/") for pair in pairs.split()}


_HINDI = _table(
    "क=k ख=kh ग=g घ=gh ङ=n च=ch छ=ch/chh ज=j/j/z झ=jh ञ=n ट=t ठ=th ड=d ढ=dh ण=n त=t थ=th द=d ध=dh "
    "न=n प=p फ=ph/f ब=b भ=bh म=m य=y र=r ल=l व=v/w श=sh ष=sh स=s ह=h अ=a आ=aa/a इ=i ई=i/ee उ=u "
    "ऊ=u/oo ऋ=ri ए=e/ye ऐ=ai ओ=o औ=au ऑ=o ा=a/a/aa ि=i ी=i/i/ee ु=u ू=u/oo ृ=ri े=e ै=ai ो=o ौ=au "
    "ॉ=o ं=n/n/ ँ=n/ a=a"
)
# A consonant's own "a" is spoken, but not at the end of a word or between two open syllables.
_SPOKEN_A = regex.compile(r"(?<=[क-ह])(?=[क-हंँ])")
_SILENT_A = regex.compile(r"(?r)(?<=[aअ-औा-ौ][क-ह])a(?=[क-ह][aा-ौ])")

_ARABIC = _table(
    "ا=a أ=a إ=i/e آ=a ء=2/ ئ=2/e ؤ=2/o ب=b ت=t ث=th/t/s ج=j/g ح=7/7/h خ=kh/kh/5 د=d ذ=z/d ر=r ز=z "
    "س=s ش=sh/sh/ch ص=s ض=d ط=t ظ=z ع=3/3/a غ=gh ف=f ق=2/k/q/9 ك=k ل=l م=m ن=n ه=h ة=a/e ى=a "
    "و=ou/o/u/oo ي=i/i/e/ee w=w y=y a=a/a/a/e/i/o e=e/a"
)
_CONSONANT = "[بت-غف-هwy]"


def _hindi_sounds(word: str) -> str:
    return _SILENT_A.sub("", _SPOKEN_A.sub("a", word.replace("़", "")))


def _arabic_sounds(word: str) -> str:
    """The script has no short vowels, so one goes wherever consonants would pile up."""
    article, stem = ("eل", word[2:]) if word.startswith("ال") and len(word) > 4 else ("", word)
    stem = regex.sub(r"^ي|(?<=ا)ي|ي(?=[او])", "y", regex.sub(r"^و|(?<=ا)و|و(?=ا.|ي)", "w", stem))
    sounds = ""
    for letter in stem:
        piles_up = regex.fullmatch(rf"(.*{_CONSONANT})?{_CONSONANT}{{2}}", sounds + letter)
        sounds += f"a{letter}" if piles_up else letter
    if regex.search(rf"{_CONSONANT}{{2}}$", sounds):
        sounds = f"{sounds[:-1]}a{sounds[-1]}"
    return article + sounds


def _in_latin(
    texts: list[str], sounds: Callable[[str], str], table: dict[str, list[str]]
) -> list[str]:
    random = Random(0)

    def spelled(word: str) -> str:
        return "".join(random.choice(table.get(letter, [""])) for letter in sounds(word))

    plain = (regex.sub(r"[^\p{Devanagari}\p{Arabic}]", " ", text) for text in texts)
    return [" ".join(map(spelled, unicodedata.normalize("NFC", text).split())) for text in plain]


def hindi_in_latin(texts: list[str]) -> list[str]:
    """
    >>> hindi_in_latin(["मुझे घर पर मिलते हो"])
    ['mujhe ghar par milte ho']
    """
    return _in_latin(texts, _hindi_sounds, _HINDI)


def arabic_in_latin(texts: list[str]) -> list[str]:
    """
    >>> arabic_in_latin(["بدنا نسافر"])
    ['bedna nasafir']
    """
    return _in_latin(texts, _arabic_sounds, _ARABIC)
