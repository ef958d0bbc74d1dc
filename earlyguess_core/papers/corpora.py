"""The known corpora: what they are, and how to read them."""

import csv
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ..errors import EarlyGuessError
from ..storage.files import PathLike
from .readers import READERS, Row


class Split(NamedTuple):
    texts: list[str]
    labels: list[str]


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    label_names: dict[str, str]
    files: dict[str, str]  # by split, a pattern for the names in sources.csv
    credit: str
    licence: str
    left_out: tuple[str, ...] = ()  # labels that are no class


CORPORA = {
    corpus.name: corpus
    for corpus in (
        Corpus(
            "gdi",
            "Swiss German",
            {"BE": "Bern", "BS": "Basel", "LU": "Lucerne", "ZH": "Zurich"},
            {"train": "train.txt", "dev": "dev.txt", "test": "gold.txt"},
            "VarDial 2018, from ArchiMob (Samardžić et al. 2016)",
            "reported as CC BY-NC-SA 4.0",
            left_out=("XY",),
        ),
        Corpus(
            "ili",
            "Hindi and its neighbours",
            {"AWA": "Awadhi", "BHO": "Bhojpuri", "BRA": "Braj", "HIN": "Hindi", "MAG": "Magahi"},
            {"train": "train.txt", "dev": "dev.txt", "test": "gold.txt"},
            "Kumar et al. 2018",
            "Apache-2.0",
        ),
        Corpus(
            "adi",
            "Spoken Arabic",
            {
                "EGY": "Egyptian",
                "GLF": "Gulf",
                "LAV": "Levantine",
                "MSA": "Standard Arabic",
                "NOR": "North African",
            },
            {"train": "train.*", "dev": "dev.*", "test": "test.*"},
            "VarDial 2017, Ali et al. 2016 (QCRI)",
            "MIT",
        ),
        Corpus(
            "aoc",
            "Written Arabic",
            {
                "DIAL_EGY": "Egyptian",
                "DIAL_GLF": "Gulf",
                "DIAL_LEV": "Levantine",
                "MSA": "Standard Arabic",
            },
            {"train": "MultiTrain.Shuffled.csv", "dev": "MultiDev.csv", "test": "MultiTest.csv"},
            "Zaidan and Callison-Burch 2011, split by Elaraby and Abdul-Mageed 2018",
            "no licence stated",
        ),
        Corpus(
            "en",
            "English",
            {"EN-GB": "British", "EN-US": "American"},
            {"train": "EN_train.tsv", "test": "EN_dev.tsv"},
            "DSL-ML 2024",
            "no licence stated",
            left_out=("EN-GB,EN-US",),
        ),
        Corpus(
            "dsl",
            "13 similar languages",
            {
                "bg": "Bulgarian",
                "bs": "Bosnian",
                "cz": "Czech",
                "es-AR": "Argentine Spanish",
                "es-ES": "European Spanish",
                "hr": "Croatian",
                "id": "Indonesian",
                "mk": "Macedonian",
                "my": "Malay",
                "pt-BR": "Brazilian Portuguese",
                "pt-PT": "European Portuguese",
                "sk": "Slovak",
                "sr": "Serbian",
            },
            {"train": "test-gold.txt", "test": "test-ne-gold.txt"},
            "DSLCC 2.0",
            "CC0",
            left_out=("xx",),
        ),
        Corpus(
            "swiss",
            "Swiss German chat",
            {
                "AG": "Aargau and Solothurn",
                "BE": "Bern",
                "BS": "Basel",
                "GR": "Grisons",
                "LU": "Central Switzerland",
                "SG": "Eastern Switzerland",
                "ZH": "Zurich",
            },
            {"train": "*", "test": "2021-test.txt"},
            "VarDial 2020 and 2021 (SMG-CH), from Hovy and Purschke 2018",
            "no licence stated",
            left_out=("xx",),
        ),
        Corpus(
            "arabic",
            "Arabic",
            {
                "EGY": "Egyptian",
                "GLF": "Gulf",
                "LEV": "Levantine",
                "MAG": "Maghrebi",
                "MSA": "Standard Arabic",
            },
            {"train": "*", "test": "qadi.txt"},
            "QADI (Abdelali et al., QCRI), Dial2MSA-Verified (Khered et al. 2025), "
            "ArSarcasm-v2 (Abu Farha et al. 2021) and Tatoeba's contributors",
            "Dial2MSA is for research only, ArSarcasm is MIT, Tatoeba has its own terms, "
            "and QADI states no licence",
            left_out=("xx",),
        ),
        Corpus(
            "spanish",
            "Spanish",
            {"AR": "Argentina", "ES": "Spain", "MX": "Mexico"},
            {"train": "train/*", "test": "test/*"},
            "ACTIV-ES, Francom et al. 2014",
            "GPL-2.0",
        ),
    )
}
PAPER_CORPORA = ("gdi", "ili", "adi", "aoc")
# Everything that can be fetched. The last two have no guesser: ``others.py`` reads them.
DATA_SETS = CORPORA | {
    "others": Corpus(
        "others",
        "Other languages",
        {},
        {"train": "*"},
        "Leipzig Wortschatz, through lingua's test data, and FLORES-200, through SIB-200",
        "lingua is Apache-2.0, and FLORES is reported as CC BY-SA 4.0",
    ),
    "probes": Corpus(
        "probes",
        "News sentences in nine varieties",
        {},
        {"test": "*"},
        "NTREX, Federmann et al. 2022, and Aepli et al. 2023",
        "CC BY-SA 4.0",
    ),
}


def known(name: str, among: Mapping[str, Corpus] = CORPORA) -> Corpus:
    if name not in among:
        raise EarlyGuessError(f"Unknown corpus {name!r}: choose from {', '.join(among)}.")
    return among[name]


def data_folder(folder: PathLike | None = None) -> Path:
    """``folder``, or ``EARLYGUESS_DATA``, or the user's cache."""
    chosen = (
        folder or os.environ.get("EARLYGUESS_DATA") or user_cache_path("earlyguess") / "corpora"
    )
    return Path(chosen).expanduser()


def sources(name: str, split: str | None = None) -> list[dict[str, str]]:
    """The rows of ``sources.csv`` for a corpus, or for the files that one split needs."""
    patterns = known(name, DATA_SETS).files
    if split is not None and split not in patterns:
        raise EarlyGuessError(f"{name} has no {split} split: choose from {', '.join(patterns)}.")
    lines = Path(__file__).with_name("sources.csv").read_text("utf-8").splitlines()
    return [
        row
        for row in csv.DictReader(lines)
        if row["corpus"] == name and (split is None or fnmatchcase(row["file"], patterns[split]))
    ]


def _paths(name: str, split: str, folder: PathLike | None) -> list[Path]:
    return [data_folder(folder) / name / row["file"] for row in sources(name, split)]


def is_here(name: str, split: str, folder: PathLike | None = None) -> bool:
    return all(path.exists() for path in _paths(name, split, folder))


def rows(
    name: str, split: str, folder: PathLike | None = None, *, everything: bool = False
) -> list[Row]:
    """As ``read``, with the source of each text."""
    found: list[Row] = []
    for path in _paths(name, split, folder):
        try:
            found += READERS[name](path, split)
        except FileNotFoundError as error:
            raise EarlyGuessError(
                f"{error.filename} is missing. Run `earlyguess data fetch {name}`, "
                "or set EARLYGUESS_DATA to the folder that holds the corpora."
            ) from None
        except (ValueError, KeyError, csv.Error) as error:
            raise EarlyGuessError(
                f"{path} is damaged ({error}). Delete it and run `earlyguess data fetch {name}`."
            ) from None
    return [row for row in found if everything or row.label not in DATA_SETS[name].left_out]


def as_split(found: Sequence[Row]) -> Split:
    return Split([row.text for row in found], [row.label for row in found])


def read(
    name: str, split: str, folder: PathLike | None = None, *, everything: bool = False
) -> Split:
    """One split, in corpus order. ``everything`` keeps rows that are no class, such as GDI's XY."""
    return as_split(rows(name, split, folder, everything=everything))


def training_data(
    name: str, folder: PathLike | None = None, *, ili_dev_only: bool = False
) -> tuple[Split, Split | None]:
    """The training set and the dev set, if there is one. ILI's dev file trains if it is alone."""
    if name == "ili" and (ili_dev_only or not is_here(name, "train", folder)):
        return read(name, "dev", folder), None
    has_dev = "dev" in known(name).files
    return read(name, "train", folder), read(name, "dev", folder) if has_dev else None
