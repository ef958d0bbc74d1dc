"""Users' files, read as the command's options say."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import EarlyGuessError
from ..tables import Columns, LabelledRows, Limits, Table
from ..tables.formats import is_table, open_table, whole
from ..tables.records import Batches
from ..tables.source import Opened, opened
from .terminal import say
from .usage import refuse

STANDARD_INPUT = Path("-")
_READING = ("encoding", "delimiter", "sheet", "header", "header_row")
TABLE_OPTIONS = "text_column delimiter sheet header header_row"
LABEL_OPTIONS = "label_column skip_bad_labels"
FILE_OPTIONS = f"encoding {TABLE_OPTIONS} {LABEL_OPTIONS}"


def _name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def is_pipe(path: Path) -> bool:
    return path == STANDARD_INPUT or not path.is_file()


class Files:
    """The files of one command. They share its options, and each option must suit one of them."""

    def __init__(self, options: Namespace) -> None:
        self.options = options
        self._used: set[str] = set()

    @contextmanager
    def open(self, path: Path, limits: Limits | None = None) -> Iterator[Opened]:
        source: Any = sys.stdin.buffer if path == STANDARD_INPUT else path
        try:
            with opened(source, limits) as file:
                yield file
        except EarlyGuessError as error:
            raise EarlyGuessError(f"{_name(path)}: {error}") from None

    def is_table(self, path: Path, file: Opened) -> bool:
        is_told = bool(self.options.given.keys() & TABLE_OPTIONS.split())
        return is_told or self._looks_like_table(path, file)

    def _looks_like_table(self, path: Path, file: Opened) -> bool:
        if is_pipe(path) and not (file.is_workbook or file.is_parquet):
            file = file._replace(start=b"")  # or the answer would depend on how much has arrived
        return is_table(file, str(path), self.options.encoding)

    def batches(self, path: Path, file: Opened, *, lines: bool = False) -> tuple[Table, Batches]:
        how = {name: getattr(self.options, name) for name in _READING}
        names = [getattr(self.options, f"{role}_column", None) for role in ("text", "label")]
        table, batches = open_table(file, str(path), lines=lines, columns=names, **how)
        self._used |= table.options
        return table, batches

    def column(
        self, path: Path, *, is_extra: bool = False, lines: bool = False
    ) -> tuple[Table, int]:
        """The whole file, and the place of its texts.

        An extra file need not be a table, or have the main one's columns.
        """
        with self.open(path, Limits()) as file:
            is_one = self._looks_like_table if is_extra else self.is_table
            as_table = not lines and is_one(path, file)
            table = whole(*self.batches(path, file, lines=not as_table))
            name = self.options.text_column
            return table, table.text_column(
                None if is_extra and name not in table.columns else name
            )

    def texts(self, path: Path, *, is_extra: bool = False) -> list[str]:
        table, text = self.column(path, is_extra=is_extra)
        report(path, table.describe(Columns(text)))
        return table.column(text)

    def labelled(
        self, path: Path, *, speakers: bool = False, known: Sequence[str] | None = None
    ) -> LabelledRows:
        """Labels are spelt as in ``known``, and any other is a bad one."""
        options = self.options
        group: Any = options.group_column if speakers and not options.no_groups else False
        with self.open(path, Limits()) as file:
            table = whole(*self.batches(path, file))
            chosen = table.choose(options.text_column, options.label_column, group)
            found = table.labelled_by(*chosen, known=known, skip_bad_labels=options.skip_bad_labels)
        report(path, table.describe(chosen, found))
        return found

    def check_options(self) -> None:
        """Call it once every file has been opened."""
        refuse(self.options, " ".join(set(_READING) - self._used), "on a file of this kind")


def report(path: Path, sentences: list[str]) -> None:
    say(f"{_name(path)}: {' '.join(sentences)}")
