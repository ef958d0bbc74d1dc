"""How each corpus's files are laid out. A reader turns one file into rows."""

import csv
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    text: str
    label: str
    source: str = ""  # the film or the collection, where a corpus has several


# Latitude and longitude of the towns that stand for each region. "xx" is Valais and Fribourg.
_SWISS_TOWNS = {
    "AG": ((47.39, 8.04), (47.47, 8.31), (47.35, 7.9), (47.21, 7.53)),
    "BE": ((46.95, 7.45), (46.76, 7.63), (47.14, 7.25), (47.06, 7.62)),
    "BS": ((47.56, 7.59), (47.48, 7.73)),
    "GR": ((46.85, 9.53),),
    "LU": ((47.05, 8.31), (47.17, 8.52), (47.02, 8.65)),
    "SG": ((47.42, 9.37), (47.56, 8.9), (47.7, 8.63), (47.46, 9.04), (47.17, 9.47)),
    "ZH": ((47.37, 8.54), (47.5, 8.73), (47.35, 8.72)),
    "xx": ((46.3, 7.9), (46.8, 7.16)),
}
_KM_NORTH, _KM_EAST = 111, 76  # to a degree, in Switzerland
_ARABIC_NAMES = {  # QADI's countries, then what Dial2MSA and ArSarcasm call the group
    "EGY": "EG egy egypt",
    "GLF": "AE BH KW OM QA SA glf gulf",
    "LEV": "JO LB PL SY lev levant",
    "MAG": "DZ LY MA TN mgr magreb",
    "MSA": "MSA msa",
    "xx": "IQ SD YE",
}
_ARABIC_GROUP = {name: group for group, names in _ARABIC_NAMES.items() for name in names.split()}
_QADI_PLACEHOLDER = re.compile(r"@USER|URL|NUM|EMOJI|NEWLINE")
_PIECE_WORDS = 25


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8-sig").split("\n") if line]


def _columns(path: Path) -> list[tuple[str, str]]:
    """Two tab-separated columns. Quotes are text here, so a CSV reader would swallow rows."""
    return [(first, second) for first, second in (line.rsplit("\t", 1) for line in _lines(path))]


def _csv(path: Path, delimiter: str = ",") -> list[dict[str, str]]:
    text = io.StringIO(path.read_text("utf-8-sig"), newline="")
    header, *rows = csv.reader(text, delimiter=delimiter)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _text_then_label(path: Path, split: str) -> list[Row]:
    return [Row(text, label) for text, label in _columns(path)]


def _label_then_text(path: Path, split: str) -> list[Row]:
    return [Row(text, label) for label, text in _columns(path)]


def _adi(path: Path, split: str) -> list[Row]:
    if path.suffix == ".labels":
        return []
    labels = dict(_columns(path.with_suffix(".labels")))
    return [Row(text, labels[key]) for key, text in _columns(path)]


def _aoc(path: Path, split: str) -> list[Row]:
    return [Row(text, label) for _, label, text in (row.values() for row in _csv(path))]


def swiss_region(latitude: float, longitude: float) -> str:
    """The region of the nearest town.

    >>> swiss_region(46.69, 7.86), swiss_region(47.17, 8.52)
    ('BE', 'LU')
    """
    return min(
        (((latitude - north) * _KM_NORTH) ** 2 + ((longitude - east) * _KM_EAST) ** 2, region)
        for region, towns in _SWISS_TOWNS.items()
        for north, east in towns
    )[1]


def _swiss(path: Path, split: str) -> list[Row]:
    threads = [line.split("\t", 2) for line in _lines(path)]
    if split == "train":  # some threads are in two files
        tested = {row.text for row in _swiss(path.with_name("2021-test.txt"), "test")}
        threads = [thread for thread in threads if thread[-1] not in tested]
    return [Row(text, swiss_region(float(north), float(east))) for north, east, text in threads]


def _arabic(path: Path, split: str) -> list[Row]:
    source, _, part = path.stem.partition("-")
    if source == "qadi":
        half = _columns(path)[1 if split == "test" else 0 :: 2]
        return [
            Row(" ".join(_QADI_PLACEHOLDER.sub(" ", text).split()), _ARABIC_GROUP[country], source)
            for text, country in half
        ]
    if source == "tatoeba":
        return [Row(text, "MAG", source) for text in _lines(path)]
    if source == "arsarcasm":
        return [Row(row["tweet"], _ARABIC_GROUP[row["dialect"]], source) for row in _csv(path)]
    # Dial2MSA repeats a tweet for each translation: keep one.
    translations = {
        row["cleanedtweet2"]: row["msa" if "msa" in row else "msa_verified"] for row in _csv(path)
    }
    return [Row(tweet, _ARABIC_GROUP[part], source) for tweet in translations] + [
        Row(standard, "MSA", "dial2msa translations") for standard in translations.values()
    ]


def _spanish(path: Path, split: str) -> list[Row]:
    """A film is one line, with spaces around its punctuation."""
    words = re.sub(r" (?=[.,;:!?)])|(?<=[¿¡(]) ", "", " ".join(_lines(path))).split()
    starts = range(0, len(words) - _PIECE_WORDS + 1, _PIECE_WORDS)
    country = path.stem.partition("-")[0]
    return [Row(" ".join(words[at : at + _PIECE_WORDS]), country, path.stem) for at in starts]


def _named_by_file(path: Path, split: str) -> list[Row]:
    texts = [row["text"] for row in _csv(path, "\t")] if path.suffix == ".tsv" else _lines(path)
    return [Row(text, path.stem, path.parent.name) for text in texts]


READERS: dict[str, Callable[[Path, str], list[Row]]] = {
    "gdi": _text_then_label,
    "ili": _text_then_label,
    "adi": _adi,
    "aoc": _aoc,
    "en": _label_then_text,
    "dsl": _text_then_label,
    "swiss": _swiss,
    "arabic": _arabic,
    "spanish": _spanish,
    "others": _named_by_file,
    "probes": _named_by_file,
}
