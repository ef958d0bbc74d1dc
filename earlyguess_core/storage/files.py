"""Writing files so that a kill or a full disk leaves what was there."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import EarlyGuessError

PathLike = str | os.PathLike[str]


def check_free(path: Path, *, overwrite: bool) -> None:
    """Refuse a path that holds something, unless asked. Call it before long work, too."""
    if path.exists() and not overwrite and not (path.is_dir() and not any(path.iterdir())):
        raise EarlyGuessError(
            f"{path} already exists. Choose another path, or ask to overwrite it "
            "(--overwrite, or overwrite=True)."
        )
    parent = next(folder for folder in path.absolute().parents if folder.exists())
    if not parent.is_dir():
        raise EarlyGuessError(f"Cannot write {path}: {parent} is not a folder.")


def temporary_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.part")


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` only once it is whole."""
    temporary = temporary_beside(path)
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
