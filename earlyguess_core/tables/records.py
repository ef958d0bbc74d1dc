"""Formats that name their own columns: JSON, Parquet, fastText's lines and plain lines."""

import json
from collections.abc import Iterable, Iterator
from typing import IO, Any

lazy import pyarrow
lazy import pyarrow.parquet

from ..errors import EarlyGuessError
from .rows import Limits, Row, cell_text, check_width, in_batches
from .table import Table

Batches = Iterator[list[Row]]
JSON_LINES, JSON_ARRAY, FASTTEXT = "JSON Lines", "a JSON array", "__label__"
_PARQUET_ROWS = 256  # few, because one long text may stand for all of them


def _json_rows(records: Iterable[tuple[int, Any]], columns: list[str], what: str) -> Iterator[Row]:
    """New keys join ``columns`` as they come."""
    known = set(columns)
    for number, record in records:
        if not isinstance(record, dict):
            raise EarlyGuessError(f"{what} {number:,} is not a JSON object.")
        if not known.issuperset(record):
            columns += [key for key in record if key not in known]
            known.update(record)
            check_width(len(columns))
        yield Row(number, [cell_text(record.get(key)) for key in columns], record)


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError, RecursionError:
        return None


def json_lines(batches: Iterable[list[str]]) -> tuple[Table, Batches]:
    """A batch of rows for each batch of lines, so that a pipe is not kept waiting."""
    table = Table(JSON_LINES, [])

    def rows() -> Batches:
        start = 1
        for lines in batches:
            records = ((n, _parsed(line)) for n, line in enumerate(lines, start) if line.strip())
            yield from in_batches(_json_rows(records, table.columns, "Line"))
            start += len(lines)

    return table, rows()


def json_array(texts: Iterable[str], limits: Limits) -> tuple[Table, Batches]:
    parts, size = [], 0
    for text in texts:
        parts.append(text)
        limits.check(size=(size := size + len(text)))
    try:
        records = json.loads("".join(parts))
    except (ValueError, RecursionError) as error:
        raise EarlyGuessError(f"This is not valid JSON: {error}.") from None
    table = Table(JSON_ARRAY, [])
    return table, in_batches(_json_rows(enumerate(records, 1), table.columns, "Item"))


def parquet(file: IO[bytes], limits: Limits | None) -> tuple[Table, Batches]:
    table = Table("Parquet", [], options=frozenset())

    def rows() -> Iterator[Row]:
        try:
            source = pyarrow.parquet.ParquetFile(file)
            table.columns.extend(source.schema_arrow.names)
            check_width(len(table.columns))
            if limits:
                groups = map(source.metadata.row_group, range(source.num_row_groups))
                size = sum(group.total_byte_size for group in groups)
                limits.check(size=size, rows=source.metadata.num_rows)
            found = (
                values
                for batch in source.iter_batches(_PARQUET_ROWS)
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True)
            )
            for number, values in enumerate(found, 1):
                yield Row(number, list(map(cell_text, values)), values)
        except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise EarlyGuessError(f"This is not a Parquet file that can be read: {error}") from None

    return table, in_batches(rows())


def fasttext(lines: Iterable[str]) -> tuple[Table, Batches]:
    def row(number: int, words: list[str]) -> Row:
        labels = sorted({w.removeprefix(FASTTEXT) for w in words if w.startswith(FASTTEXT)})
        text = " ".join(word for word in words if not word.startswith(FASTTEXT))
        return Row(number, [text, cell_text(labels) if labels[1:] else "".join(labels)])

    rows = (row(number, line.split()) for number, line in enumerate(lines, 1))
    return Table("fastText's format", ["text", "label"]), in_batches(rows)


def plain_lines(batches: Iterable[list[str]]) -> tuple[Table, Batches]:
    """One column, with blank lines too."""
    lines = (line.rstrip("\r") for batch in batches for line in batch)
    rows = (Row(number, [line]) for number, line in enumerate(lines, 1))
    return Table("plain text", ["text"]), in_batches(rows)
