"""The known corpora: what they are, and how to read them."""

import csv
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ..errors import EarlyGuessError
from ..storage.files import PathLike


class Split(NamedTuple):
    texts: list[str]
    labels: list[str]


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    label_names: dict[str, str]
    files: dict[str, str]  # by split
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
            {"train": "train.words", "dev": "dev.words", "test": "test.words"},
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
    )
}
PAPER_CORPORA = ("gdi", "ili", "adi", "aoc")


def known(name: str) -> Corpus:
    if name not in CORPORA:
        raise EarlyGuessError(f"Unknown corpus {name!r}: choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


def data_folder(folder: PathLike | None = None) -> Path:
    """``folder``, or ``EARLYGUESS_DATA``, or the user's cache."""
    chosen = (
        folder or os.environ.get("EARLYGUESS_DATA") or user_cache_path("earlyguess") / "corpora"
    )
    return Path(chosen).expanduser()


def read(
    name: str, split: str, folder: PathLike | None = None, *, everything: bool = False
) -> Split:
    """One split, in corpus order. ``everything`` keeps rows that are no class, such as GDI's XY."""
    corpus = known(name)
    if split not in corpus.files:
        raise EarlyGuessError(
            f"{name} has no {split} split: choose from {', '.join(corpus.files)}."
        )
    path = data_folder(folder) / name / corpus.files[split]
    try:
        rows = _rows(name, path)
    except FileNotFoundError as error:
        raise EarlyGuessError(
            f"{error.filename} is missing. Run `earlyguess data fetch {name}`, "
            "or set EARLYGUESS_DATA to the folder that holds the corpora."
        ) from None
    except (ValueError, KeyError, csv.Error) as error:
        raise EarlyGuessError(
            f"{path} is damaged ({error}). Delete it and run `earlyguess data fetch {name}`."
        ) from None
    kept = [row for row in rows if everything or row[1] not in corpus.left_out]
    return Split([text for text, _ in kept], [label for _, label in kept])


def training_data(
    name: str, folder: PathLike | None = None, *, ili_dev_only: bool = False
) -> tuple[Split, Split | None]:
    """The training set and the dev set, if there is one. ILI's dev file trains if it is alone."""
    has_train = (data_folder(folder) / name / known(name).files["train"]).exists()
    if name == "ili" and (ili_dev_only or not has_train):
        return read(name, "dev", folder), None
    return read(name, "train", folder), read(name, "dev", folder) if "dev" in known(
        name
    ).files else None


def _rows(name: str, path: Path) -> list[tuple[str, str]]:
    if name == "aoc":
        table = csv.reader(io.StringIO(path.read_text("utf-8-sig"), newline=""))
        return [(text, label) for _, label, text in list(table)[1:]]
    if name == "adi":
        labels = dict(_columns(path.with_suffix(".labels")))
        return [(text, labels[key]) for key, text in _columns(path)]
    return [(b, a) if name == "en" else (a, b) for a, b in _columns(path)]


def _columns(path: Path) -> list[tuple[str, str]]:
    """Two tab-separated columns. Quotes are text here, so a CSV reader would swallow rows."""
    lines = filter(None, path.read_text("utf-8-sig").split("\n"))
    return [(first, second) for first, second in (line.rsplit("\t", 1) for line in lines)]
