"""What is typed around language and is none: links, tags, entities, hashtags and times.

Patterns are slow, so they see only the few words in which a kernel found a telltale character.
"""

import html
from enum import IntEnum

import regex

from .characters import INNER_SPACE, visible

_LONGEST = 2000  # characters of a word that the patterns read
_LINK = regex.compile(
    r"://|^\W*(www\.|@\w|mailto:|<unk>)|\w@[\w-]+\.\w|[a-z0-9]\.[a-z]{2,}/"
    r"|^\W*([a-z0-9-]+\.)+(com|org|net|edu|gov|info|io|ch|uk|ly)\W*$"
)
# Most suspects are plainly one of these, and need no closer look.
_PLAINLY_NONE = regex.compile(r"[#@]\w+[:,.]?|https?://[^<&]*")
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w{1,32};)")
_TAG_START = regex.compile(r"<(?:(!--)|[/!?]?([a-z][\w:-]*)(?=[/>]|$))", regex.IGNORECASE)
_ATTRIBUTE = regex.compile(r"[\w:-]+=|[^<]*>")
_TAG_SIGN = regex.compile(r"""[">']""")
_BREAKS = regex.compile(r"br|hr|p|div|li|t[dhr]|h\d", regex.IGNORECASE)
_SPACES = regex.compile(r"\s|\\[nrt]")
# BBCode, the address of a Markdown link, and an emoji's short name.
_OTHER_MARKUP = regex.compile(
    r"\[/?(?:[bius*]|url|img|quote|code|color|size|spoiler)(?:=[^\]\[]*)?\]|\]\([^()]*\)?"
    r"|(?<!\w):[a-z_]+:",
    regex.IGNORECASE,
)
_TAGGED = regex.compile(r"(?:(?<!\w)rt)?[@＠]\w+|[#＃][\w\p{Cf}]+", regex.IGNORECASE)
_TIME = regex.compile(
    r"\W*(?:[\d-]+t)?\d+(?:[:.h]\d+)*(?:[ap]\.?m|h|hrs?|uhr|z|st|nd|rd|th)?(?P<closed>\W*)"
)
_AFTER_TIME = regex.compile(r"(?:[ap]\.?m|uhr|hs?|hrs|utc|gmt|[ce]e?[ds]?t|ص|م)\W*")


class Inside(IntEnum):
    """What the word before left open."""

    TEXT = 0
    TIME = 1
    TAG = 2
    SINGLE_QUOTES = 3
    DOUBLE_QUOTES = 4
    COMMENT = 5


_OPENED_BY = {"'": Inside.SINGLE_QUOTES, '"': Inside.DOUBLE_QUOTES}
_CLOSED_BY = {Inside.SINGLE_QUOTES: "'", Inside.DOUBLE_QUOTES: '"', Inside.COMMENT: "-->"}


def is_link(word: str) -> bool:
    """Is this a link, an e-mail address, an @name or a speech recogniser's ``<unk>``?

    >>> [is_link(word) for word in ("(www.example.org)", "@anna", "z.B.", "and/or")]
    [True, True, False, False]
    """
    return bool(_LINK.search(visible(word[:400])))


def language_in(word: str, inside: Inside, *, tags: bool) -> tuple[str, Inside]:
    """What is left of a word without its markup, and what it leaves open.

    >>> language_in('title="x">gr&uuml;ezi</a>', Inside.TAG, tags=True)
    ('grüezi', <Inside.TEXT: 0>)
    """
    word = word[:_LONGEST]
    if not inside and _PLAINLY_NONE.fullmatch(word):
        return "", inside
    if inside == Inside.TIME:
        if _AFTER_TIME.fullmatch(visible(word)):
            return "", Inside.TEXT
        inside = Inside.TEXT
    if "&" in word:
        word = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), word)
    if tags and (inside or "<" in word):
        word, inside = _without_tags(word, inside)
    kept = []
    for piece in _SPACES.split(_OTHER_MARKUP.sub("", word)):
        if time := _TIME.fullmatch(visible(piece)):
            if not inside and not time["closed"] and ":" in piece:
                inside = Inside.TIME
        elif not is_link(piece) and (piece := _TAGGED.sub("", piece)):
            kept.append(piece)
    return INNER_SPACE.join(kept), inside


def _without_tags(word: str, inside: Inside) -> tuple[str, Inside]:
    if inside == Inside.TAG and not _ATTRIBUTE.match(word):
        inside = Inside.TEXT  # it was only a "<" before a word, and must not swallow the rest
    kept, at = [], 0
    while at < len(word):
        if inside == Inside.TEXT:
            start = _TAG_START.search(word, at)
            kept.append(word[at : start.start() if start else None])
            if not start:
                break
            if _BREAKS.fullmatch(start[2] or ""):
                kept.append(" ")
            at, inside = start.end(), Inside.COMMENT if start[1] else Inside.TAG
        elif inside == Inside.TAG:
            if not (sign := _TAG_SIGN.search(word, at)):
                break
            at, inside = sign.end(), _OPENED_BY.get(sign[0], Inside.TEXT)
        else:
            if (end := word.find(_CLOSED_BY[inside], at)) < 0:
                break
            at = end + len(_CLOSED_BY[inside])
            inside = Inside.TEXT if inside == Inside.COMMENT else Inside.TAG
    return "".join(kept), inside
