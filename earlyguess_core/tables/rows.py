"""What every format is read into: rows of cells, a batch at a time, within limits."""

import datetime
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..base.inputs import MAX_ROWS
from ..errors import EarlyGuessError

MAX_COLUMNS = 1000
# Four times the rows took 30 MB more and little less time. The first batch is all that
# the header and the columns are judged by.
_BATCH_ROWS, _BATCH_CHARACTERS = 5000, 600_000


@dataclass(frozen=True, kw_only=True)
class Limits:
    """For a table that is held in memory."""

    size: int = 1_000_000_000  # bytes, and also once unpacked
    rows: int = MAX_ROWS
    cells: int = 50_000_000

    def check(self, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
        if size > self.size:
            raise EarlyGuessError(
                f"The file, unpacked, is over the limit of {self.size / 1e6:,.0f} MB."
            )
        if rows > self.rows or cells > self.cells:
            raise EarlyGuessError(
                f"The file is over the limit of {self.rows:,} rows or {self.cells:,} cells."
            )


class Row(NamedTuple):
    line: int
    cells: list[str]
    typed: Sequence[Any] | dict[str, Any] | None = None  # as they came, if the format has types

    def values(self, columns: Sequence[str]) -> Sequence[Any]:
        if isinstance(self.typed, dict):
            return [self.typed.get(name) for name in columns]
        if self.typed is None:
            return self.cells
        return [*self.typed[: len(columns)], *[None] * (len(columns) - len(self.typed))]


def cell_text(value: Any) -> str:
    """
    >>> [cell_text(value) for value in (None, 7, ["é"], datetime.datetime(2026, 1, 2))]
    ['', '7', '["é"]', '2026-01-02']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if isinstance(value, datetime.datetime):  # a workbook keeps a date as its midnight
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None or value != value else str(value)


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row.cells))


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise EarlyGuessError(f"The file is over the limit of {MAX_COLUMNS:,} columns.")


def in_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, characters = [], 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells)) + len(row.cells)
        if len(batch) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def within(batches: Iterable[list[Row]], limits: Limits) -> Iterator[list[Row]]:
    """Refuses as soon as a limit is passed: a packed file can repeat one long text for ever."""
    rows = cells = size = 0
    for batch in batches:
        rows += len(batch)
        cells += sum(len(row.cells) for row in batch)
        size += sum(len(cell) for row in batch for cell in row.cells)
        limits.check(size=size, rows=rows, cells=cells)
        yield batch
