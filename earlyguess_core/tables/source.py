"""A file's bytes: unpacked if they are gzip, and named for what they are if they are no table."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import filetype

from ..errors import EarlyGuessError
from ..storage.files import PathLike
from .rows import Limits

Source = PathLike | bytes | io.BufferedReader
_BLOCK = 1 << 19
_ZIP, _PARQUET, _GZIP = b"PK\x03\x04", b"PAR1", b"\x1f\x8b"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class Opened(NamedTuple):
    start: bytes  # the first block; from a pipe, whatever has arrived
    file: Any  # past ``start``
    limits: Limits | None

    @property
    def is_workbook(self) -> bool:
        return self.start.startswith(_ZIP)

    @property
    def is_parquet(self) -> bool:
        return self.start.startswith(_PARQUET + b"\x15")

    @property
    def is_packed(self) -> bool:
        return isinstance(self.file, gzip.GzipFile)

    def blocks(self) -> Iterator[bytes]:
        block, size = self.start, 0
        while block:
            if self.limits:
                self.limits.check(size=(size := size + len(block)))
            yield block
            block = _block(self.file)

    def whole(self) -> IO[bytes]:
        """For formats that are read from their end."""
        if self.is_packed or not self.file.seekable():
            return io.BytesIO(b"".join(self._replace(limits=self.limits or Limits()).blocks()))
        self.file.seek(0)
        return self.file


def _block(file: Any) -> bytes:
    try:
        return file.read(_BLOCK) if isinstance(file, gzip.GzipFile) else file.read1(_BLOCK)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise EarlyGuessError(f"This gzip file is damaged or cut short: {error}.") from None


@contextmanager
def opened(source: Source, limits: Limits | None = None) -> Iterator[Opened]:
    with ExitStack() as stack:
        file: Any = source
        if isinstance(source, bytes):
            file = io.BufferedReader(io.BytesIO(source))
        elif not hasattr(source, "read"):
            if limits:
                limits.check(size=Path(file).stat().st_size)
            file = stack.enter_context(Path(file).open("rb"))
        if file.peek(2).startswith(_GZIP):
            file = stack.enter_context(gzip.open(file))
        start = _block(file)
        _check_kind(start)
        yield Opened(start, file, limits)


def _check_kind(start: bytes) -> None:
    if start.startswith(_OLD_OFFICE):
        raise EarlyGuessError(
            "This is an old Excel or Word file, or one with a password. Save it as xlsx or CSV."
        )
    kind = filetype.guess(start)
    if kind is None or kind.extension in ("zip", "xlsx"):
        return
    # Some signatures are ordinary letters, as in "BM" and "MZ"; only UTF-16 text has NULs.
    if kind.extension in ("pdf", "rtf") or (b"\0" in start and not _has_mark(start)):
        raise EarlyGuessError(
            f"This is a .{kind.extension} file ({kind.mime}), which cannot be read. Save its "
            "text as CSV or xlsx."
        )


def _has_mark(start: bytes) -> bool:
    return start.startswith((b"\xff\xfe", b"\xfe\xff"))
