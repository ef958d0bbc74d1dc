"""The cells of a label column as labels: look-alikes are one, and some cells are none."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import regex

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_WHOLE = re.compile(r"(-?\d+)\.0+")
_LIST = re.compile(r"""\[\s*(["'].*["']|[\d, ]*)\s*\]""")
_SEPARATOR = re.compile(r"\s*[,;|/+]\s*")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|NAME\?|[A-Z/0]+!)")


def plain_label(cell: str) -> str:
    r"""Empty if it is missing.

    >>> [plain_label(cell) for cell in ("ZH\u200f", " Swiss\xa0 German", "1.0", '["BE"]', "#N/A")]
    ['ZH', 'Swiss German', '1', 'BE', '']
    """
    label = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())
    if (items := _LIST.fullmatch(label)) and "," not in label:
        label = items[1].strip("\"' ")
    if whole := _WHOLE.fullmatch(label):
        return whole[1]
    return "" if _SPREADSHEET_ERROR.fullmatch(label) else label


def sort_out(
    cells: Collection[str], known: Sequence[str] | None
) -> tuple[dict[str, str], dict[str, str]]:
    """The label of each usable cell, spelt as in ``known``; and what is wrong with each other."""
    plain = {cell: plain_label(cell) for cell in cells}
    spellings = {plain_label(label): label for label in known or ()}
    singles = {*plain.values(), *spellings}
    labels, faults = {}, {}
    for cell, label in plain.items():
        if label in spellings:
            labels[cell] = cell if cell in (known or ()) else spellings[label]
        elif not label:
            faults[cell] = "no label"
        elif _is_several(label, singles):
            faults[cell] = f"{len(_SEPARATOR.split(label))} labels, {label[:60]!r},"
        elif known is not None:
            faults[cell] = f"the label {label[:60]!r}, which is not one of {', '.join(known)},"
        else:
            labels[cell] = label
    return labels, faults


def _is_several(label: str, singles: set[str]) -> bool:
    """A list, or labels joined by a sign. "Bern, Stadt" is one label."""
    parts = _SEPARATOR.split(label)
    is_joined = len(parts) > 1 and singles.issuperset(parts)
    return is_joined or bool(_LIST.fullmatch(label) or re.search(r"[^\d\s],\S", label))
