"""Reading a user's file into a table, whatever its format: whole, or a batch at a time."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import EarlyGuessError
from . import records
from .delimited import delimited_rows, find_delimiter
from .grid import headed
from .names import known_names
from .records import Batches
from .rows import Limits, Row, within
from .source import Opened, Source, opened
from .table import Table
from .text import check_is_text, decode, ended_lines, split_lines
from .workbook import read_sheet

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet", *_JSON_SUFFIXES)
_SAMPLE_CHARACTERS = 200_000
_DELIMITED = frozenset({"encoding", "delimiter", "header", "header_row"})
_FORMATS = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", None: "one-column CSV"}


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The answers to a file's questions. None leaves one to the reader."""

    encoding: str = "utf-8"
    delimiter: str | None = None
    sheet: str | None = None
    header: bool | None = None
    header_row: int | None = None  # from 1; with header=False, where the rows start
    columns: Iterable[str | None] = ()  # naming some helps to find the header


def read_table(
    source: Source,
    *,
    name: str = "",
    limits: Limits = Limits(),  # noqa: B008
    plain_lines: bool = False,
    **reading: Any,
) -> Table:
    """A file, or its bytes and ``name``. The other keywords are the fields of ``Reading``.

    With ``plain_lines``, a file with no sign of being a table has a text on each line.
    """
    how, name = Reading(**reading), name or _name(source)
    is_told = any(each is not None for each in (how.delimiter, how.header, how.header_row))
    with opened(source, limits) as file:
        lines = plain_lines and not is_told and not is_table(file, name, how.encoding)
        return whole(*open_table(file, name, lines=lines, **reading), limits)


def started(table: Table, batches: Batches) -> tuple[Table, Batches]:
    """A table of only the first batch, to choose columns by; and all batches."""
    first = next(batches, [])
    return _with_rows(table, first), chain([first], batches)


def whole(table: Table, batches: Batches, limits: Limits = Limits()) -> Table:  # noqa: B008
    rows = list(chain.from_iterable(within(batches, limits)))
    limits.check(cells=len(rows) * len(table.columns))
    return _with_rows(table, rows)


def _with_rows(table: Table, rows: list[Row]) -> Table:
    if not rows or not table.columns:
        problem = "has a header and no rows" if table.columns[1:] or table.header_line else ""
        raise EarlyGuessError(f"The file {problem or 'is empty'}.")
    for row in rows:
        row.cells.extend([""] * (len(table.columns) - len(row.cells)))
    return replace(table, rows=rows)


def _name(source: Source) -> str:
    return str(source) if isinstance(source, str | os.PathLike) else ""


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def is_table(file: Opened, name: str, encoding: str = "utf-8") -> bool:
    """By its name, or by its start: a known header, or lines that all have the same tabs."""
    if file.is_workbook or file.is_parquet or _suffix(name) in TABLE_SUFFIXES:
        return True
    lines = io.StringIO(next(decode([file.start], encoding)), newline=None).readlines()[:200]
    if len(lines) < 2:
        return False
    tabs = {line.strip(" \n").count("\t") for line in lines[:-1] if line.strip()}
    headers = (cells for sign in "\t;," if len(cells := lines[0].split(sign)) > 1)
    return (len(tabs) == 1 and 0 not in tabs and "\t" in lines[1]) or any(
        known_names(cells) and all(len(cell.split()) <= 1 for cell in cells) for cells in headers
    )


def open_table(
    file: Opened, name: str, *, lines: bool = False, **reading: Any
) -> tuple[Table, Batches]:
    """A table without rows, and its rows as they are read. JSON adds columns as it goes."""
    how = Reading(**reading)
    wanted = [column for column in how.columns if column]
    if file.is_workbook:
        table, rows = read_sheet(file.whole(), how.sheet, file.limits or Limits())
        return headed(table, rows, how.header, how.header_row, wanted)
    if file.is_parquet:
        return records.parquet(file.whole(), file.limits)
    texts = decode(file.blocks(), how.encoding)
    if lines:
        return records.plain_lines(split_lines(texts))
    start = _more("", texts, until=1)
    check_is_text(start)
    if found := _records(start, texts, _suffix(name), file.limits or Limits()):
        return found
    start = _more(start, texts, until=_SAMPLE_CHARACTERS)
    sample = start[:_SAMPLE_CHARACTERS]
    delimiter = how.delimiter or find_delimiter(sample, "," if _suffix(name) == ".csv" else "\t")
    rows = delimited_rows(ended_lines(chain([start], texts)), sample, delimiter)
    table = Table(_FORMATS.get(delimiter, f"text split at {delimiter!r}"), [], options=_DELIMITED)
    return headed(table, rows, how.header, how.header_row, wanted)


def _more(start: str, texts: Iterator[str], *, until: int) -> str:
    while len(start.lstrip()) < until and (text := next(texts, None)) is not None:
        start = (start if start.strip() else start[-_SAMPLE_CHARACTERS:]) + text
    return start


def _records(
    start: str, rest: Iterator[str], suffix: str, limits: Limits
) -> tuple[Table, Batches] | None:
    texts, start = chain([start], rest), start[:4000].lstrip()
    if re.match(r"\[\s*{", start) or (suffix in _JSON_SUFFIXES and start.startswith("[")):
        return records.json_array(texts, limits)
    if re.match(r'{\s*("|\Z)', start) or suffix in _JSON_SUFFIXES:
        return records.json_lines(split_lines(texts))
    if any(word.startswith(records.FASTTEXT) for word in start.partition("\n")[0].split()):
        return records.fasttext(ended_lines(texts))
    return None
