"""Where compiled kernels are kept.

Numba checks only a kernel's own file for changes, though the code it caches holds the kernel's
callees and constants too. So each module gets a folder named after all the source it depends on.
"""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from platformdirs import user_cache_path

ROOT_VARIABLE = "NUMBA_CACHE_DIR"
_RELATIVE_IMPORT = re.compile(r"^from (\.[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_PACKAGE = Path(__file__).resolve().parents[1]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="earlyguess-")


def _candidates() -> Iterator[Path]:
    if chosen := os.environ.get(ROOT_VARIABLE):
        yield Path(chosen)
    yield _PACKAGE / "__pycache__"
    with suppress(RuntimeError):  # there may be no home
        yield user_cache_path("earlyguess") / "kernels"
    with suppress(OSError):
        yield Path(_scratch().name)


@cache
def root() -> Path | None:
    """The first place that can be written to, if there is one."""
    for place in _candidates():
        with suppress(OSError):
            place.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=place).close()
            return place
    return None


@cache
def _fingerprint(module: str) -> str:
    """Changes with the module's source, and with that of any module of ours that it imports."""
    path = Path(str(sys.modules[module].__file__))
    source = path.read_text("utf-8")
    # Numba compiles again when a file's time changes, so a folder that is there would mislead.
    parts = [source, str(path.stat().st_mtime_ns)]
    for relative, names in _RELATIVE_IMPORT.findall(source):
        target = resolve_name(relative, sys.modules[module].__package__)
        imported = [target, *(f"{target}.{name}" for name in re.findall(r"\w+", names))]
        parts += [_fingerprint(name) for name in imported if name in sys.modules and name != module]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def folder(module: str) -> Path | None:
    place = root()
    return place / "kernels" / module / _fingerprint(module) if place else None


def holds(module: str, function: str) -> bool:
    place = folder(module)
    return bool(place and any(place.glob(f"*/*.{function}-*.nbi")))


@cache
def tidied(module: str) -> Path | None:
    """The module's folder, without files that were cut short; its older folders are removed."""
    if (place := folder(module)) is None:
        return None
    with suppress(OSError):  # another process may be tidying too
        for file in place.glob("*/*.nb[ic]"):
            if not file.read_bytes().endswith(b"."):  # as every whole pickle does
                file.unlink()
        if root() == _PACKAGE / "__pycache__":  # elsewhere, they may be another install's
            for older in set(place.parent.iterdir()) - {place}:
                shutil.rmtree(older)
    return place
