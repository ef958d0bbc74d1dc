"""Whether something may be written at a path. Ask before long work, too."""

import json
import re
import tempfile
import zipfile
import zlib
from pathlib import Path

from ..errors import EarlyGuessError
from .files import target_of

CARD = "card.json"
MAX_CARD_BYTES = 2 << 20
WEIGHTS = re.compile(r"weights-[0-9a-f]{12}\.safetensors")
_SAVED = ("guesser", "run")
_SEARCH = re.compile(rb'\{\s*"job": "[0-9a-f]{64}"')


def card_folder(archive: zipfile.ZipFile) -> str:
    """People zip the folder itself as often as its contents."""
    cards = [name for name in archive.namelist() if name.rpartition("/")[2] == CARD]
    return min(cards, key=len, default=CARD).removesuffix(CARD)


def kind_at(path: Path) -> str | None:
    """A "guesser", "run" or "search"; None for anything else, or for what is too damaged to say."""
    try:
        if path.is_dir():
            with (path / CARD).open("rb") as file:
                card = file.read(MAX_CARD_BYTES)
        elif not path.is_file():
            return None
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped, zipped.open(card_folder(zipped) + CARD) as entry:
                card = entry.read(MAX_CARD_BYTES)
        else:
            with path.open("rb") as file:
                return "search" if _SEARCH.match(file.read(100)) else None
        return kind if (kind := json.loads(card)["kind"]) in _SAVED else None
    except OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error:
        return None


def check_destination(path: Path, kind: str, *, overwrite: bool) -> None:
    """``kind`` is "guesser", "run", "search" or "table". Even ``overwrite`` changes no kind."""
    target = target_of(path)
    _check_shape(path, target, as_folder=kind in _SAVED and path.suffix.lower() != ".zip")
    held = kind_at(target)
    if target.name == CARD or WEIGHTS.fullmatch(target.name):
        held = (whole := kind_at(target.parent)) and f"part of a {whole}"
    elif held is None and target.suffix.lower() == ".zip" and zipfile.is_zipfile(target):
        with zipfile.ZipFile(target) as archive:
            held = None if card_folder(archive) + CARD in archive.namelist() else "set of files"
    if held not in (None, kind):
        raise EarlyGuessError(
            f"{path} holds a {held}, which is never replaced by a {kind}. Choose another path."
        )
    if target.exists() and not overwrite and (target.is_file() or any(target.iterdir())):
        raise EarlyGuessError(
            f"{path} already exists. Choose another path, or ask to overwrite it "
            "(--overwrite, or overwrite=True)."
        )
    _check_writable(path, target)


def _check_shape(path: Path, target: Path, *, as_folder: bool) -> None:
    if as_folder and target.exists() and not target.is_dir():
        raise EarlyGuessError(f"{path} is a file. Name a folder, or a file that ends in .zip.")
    if not as_folder and path.exists() and not path.is_file():
        raise EarlyGuessError(f"{path} is a folder or a device. Name a file.")


def _check_writable(path: Path, target: Path) -> None:
    folder = target if target.is_dir() else next(each for each in target.parents if each.exists())
    if not folder.is_dir():
        raise EarlyGuessError(f"Cannot write {path}: {folder} is not a folder.")
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise EarlyGuessError(f"Cannot write {path}: {error.strerror}.") from None
