"""Column names that say what a column holds. In each, an earlier group wins over a later one."""

from collections.abc import Sequence

Names = Sequence[set[str]]

TEXT: Names = (
    {"text"},
    {"texts", "sentence", "utterance", "message", "tweet", "transcript", "transcription"}
    | {"satz", "texte", "texto"},
)
LABEL: Names = (
    {"label"},
    {"labels", "dialect", "variety", "class", "target", "gold", "dialekt", "dialecte", "dialecto"},
    {"language", "lang", "category", "region", "country", "canton", "kanton"},
)
SPEAKER: Names = (
    {
        name + ending
        for name in ("speaker", "informant", "participant", "respondent", "author", "user")
        for ending in ("", "id", "name")
    }
    | {"spk", "spkid", "sprecher", "sprecherin", "locuteur", "hablante"},
)
# These mark a header, but as often hold notes about the text as the text itself.
_VAGUE = {"content", "comment", "body", "phrase"}
_KNOWN = _VAGUE.union(*TEXT, *LABEL, *SPEAKER)
_MAX_WORDS = 5


def folded(name: str) -> str:
    return name.strip().casefold()


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name[:40].casefold()))


def named(columns: Sequence[str], names: Names) -> list[int]:
    """
    >>> named(["Lang", "Speaker ID", "dialect"], LABEL), named(["Speaker ID"], SPEAKER)
    ([2], [0])
    """
    for group in names:
        if places := [place for place, name in enumerate(columns) if _plain(name) in group]:
            return places
    return []


def known_names(cells: Sequence[str]) -> list[int]:
    """The cells that are known column names, unless the row is plainly a text and its label."""
    places = named(cells, [_KNOWN])
    is_sentence = any(len(cell.split()) > _MAX_WORDS for cell in cells)
    return places if len(places) > 1 or not is_sentence else []
