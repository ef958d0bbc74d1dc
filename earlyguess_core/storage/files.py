"""Writing files so that a kill or a full disk leaves what was there."""

import os
import shutil
import signal
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

PathLike = str | os.PathLike[str]
_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_scratch: set[Path] = set()


def target_of(path: Path) -> Path:
    """Where a write lands: through any symbolic link."""
    return Path(os.path.realpath(path))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _tidy_and_stop(number: int, _: Any) -> None:
    for path in list(_scratch):
        _remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A free name. What is made there is removed afterwards, also if the process is told to stop.

    A program that handles such a signal itself is left to do so.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.part")
    stops = []
    if threading.current_thread() is threading.main_thread():
        stops = [number for number in _STOPS if signal.getsignal(number) == signal.SIG_DFL]
    _scratch.add(scratch)
    try:
        for number in stops:
            signal.signal(number, _tidy_and_stop)
        yield scratch
    finally:
        _remove(scratch)
        _scratch.discard(scratch)
        for number in stops:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def atomic_writer(path: Path, mode_of: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place and the mode of ``path`` only once it is whole."""
    path = target_of(path)
    model = path if path.exists() else mode_of
    with scratch_beside(path) as scratch:
        with scratch.open("xb") as file:
            if model and model.exists():  # before any private text is in it
                scratch.chmod(stat.S_IMODE(model.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)


def write_atomically(path: Path, data: bytes, mode_of: Path | None = None) -> None:
    with atomic_writer(path, mode_of) as file:
        file.write(data)
