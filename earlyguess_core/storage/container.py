"""The container of saved guessers and runs: a JSON card and a safetensors file, in a folder or zip.

Nothing in it is executed or unpacked to disk. The weights are named after their own hash, so that
replacing the card is the one step that switches a folder from old weights to new.
"""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import numpy as np
import safetensors.numpy
from safetensors import SafetensorError

from ..errors import EarlyGuessError
from .destination import CARD, MAX_CARD_BYTES, WEIGHTS, card_folder, check_destination
from .files import scratch_beside, target_of, write_atomically
from .parts import Parts

FORMAT_VERSION = 2
MAX_BYTES = 3 << 30
_MAX_PACKING = 100  # real weights shrink by a few times at most
_DAMAGE = (
    *(ValueError, TypeError, LookupError, ArithmeticError, EOFError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error, SafetensorError),
)

Source = Path | IO[bytes]
_Reader = Callable[[str, int], bytes]


def _weights_name(digest: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise ValueError("its checksum is not valid")
    return f"weights-{digest[:12]}.safetensors"


def _files(kind: str, parts: Parts) -> dict[str, bytes]:
    weights = safetensors.numpy.save({k: np.asarray(v, order="C") for k, v in parts.arrays.items()})
    digest = hashlib.sha256(weights).hexdigest()
    card = {"kind": kind, "format_version": FORMAT_VERSION, **parts.settings, "sha256": digest}
    text = json.dumps(card, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
    return {_weights_name(digest): weights, CARD: text.encode("utf-8", "backslashreplace")}


def zipped(kind: str, parts: Parts) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in _files(kind, parts).items():
            entry = zipfile.ZipInfo(name)  # undated, so the same model gives the same bytes
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def save(kind: str, parts: Parts, path: Path, *, overwrite: bool) -> None:
    """Write a zip if the name ends in ``.zip``, and otherwise a folder."""
    check_destination(path, kind, overwrite=overwrite)
    if path.suffix.lower() == ".zip":
        write_atomically(path, zipped(kind, parts))
        return
    files, folder = _files(kind, parts), target_of(path)
    if not folder.exists():
        with scratch_beside(folder) as scratch:
            for name, data in files.items():
                write_atomically(scratch / name, data)
            scratch.rename(folder)
        return
    old = [file for file in folder.iterdir() if WEIGHTS.fullmatch(file.name)]
    for name, data in files.items():
        write_atomically(folder / name, data, mode_of=next(iter(old), None))
    for file in old:
        if file.name not in files:
            file.unlink()


@contextmanager
def opened(kind: str, source: Source, max_bytes: int = MAX_BYTES) -> Iterator[Parts]:
    """A container's parts. What goes wrong while they are unpacked is reported as damage."""
    where = str(source) if isinstance(source, Path) else "The file"
    try:
        with _reader(source, where, kind) as read:
            card = json.loads(read(CARD, MAX_CARD_BYTES))
            if card["format_version"] > FORMAT_VERSION:
                raise EarlyGuessError(
                    f"{where} has format version {card['format_version']}, which is newer than "
                    f"this release reads ({FORMAT_VERSION}). Upgrade EarlyGuess."
                )
            if card["kind"] != kind:
                raise EarlyGuessError(f"{where} holds a {str(card['kind'])[:20]!r}, not a {kind}.")
            weights = read(_weights_name(card["sha256"]), max_bytes)
        if hashlib.sha256(weights).hexdigest() != card["sha256"]:
            raise ValueError("its weights do not match their checksum")
        arrays = safetensors.numpy.load(weights)
        del weights
        yield Parts(card, arrays)
    except EarlyGuessError:
        raise
    except (*_DAMAGE, OSError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise EarlyGuessError(f"{where} is damaged, or is not a {kind}: {cause[:200]}.") from error


@contextmanager
def _reader(source: Source, where: str, kind: str) -> Iterator[_Reader]:
    def check_size(size: int, limit: int) -> None:
        if size > limit:
            raise EarlyGuessError(
                f"{where} is too large: it unpacks to {size / 1e6:,.0f} MB, "
                f"and the limit is {limit / 1e6:,.0f} MB."
            )

    if isinstance(source, Path) and not source.exists():
        raise EarlyGuessError(f"There is no {kind} at {where}.")
    if isinstance(source, Path) and source.is_dir():

        def read_file(name: str, limit: int) -> bytes:
            if not (source / name).is_file():
                raise KeyError(name)
            check_size((source / name).stat().st_size, limit)
            return (source / name).read_bytes()

        yield read_file
        return
    with zipfile.ZipFile(source) as archive:
        folder = card_folder(archive)

        def read_entry(name: str, limit: int) -> bytes:
            if folder + name not in archive.NameToInfo:
                raise KeyError(name)
            entry = archive.getinfo(folder + name)
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("it uses an unusual kind of compression")
            check_size(entry.file_size, min(limit, _MAX_PACKING * entry.compress_size + 10**7))
            with archive.open(entry) as file:
                return file.read(entry.file_size)

        yield read_entry
