"""Reading a user's file into a table, whatever its format."""

import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EarlyGuessError
from ..storage.files import PathLike
from .delimited import delimited_rows
from .table import Row, Table, is_header
from .text import check_is_text, decode

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")
_FASTTEXT = "__label__"
_MAX_COLUMNS = 1000


class Limits(NamedTuple):
    size: int = 1_000_000_000  # bytes, and also once unpacked
    rows: int = 5_000_000
    cells: int = 50_000_000


def read_table(
    source: PathLike | bytes,
    *,
    name: str = "",
    encoding: str = "utf-8",
    delimiter: str | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    columns: Iterable[str | None] = (),
    limits: Limits = Limits(),  # noqa: B008
) -> Table:
    """A file, or its bytes and ``name``. Naming some ``columns`` helps to find the header."""
    _check_size(len(source) if isinstance(source, bytes) else Path(source).stat().st_size, limits)
    if not isinstance(source, bytes):
        name, source = str(source), Path(source).read_bytes()
    if source.startswith(b"PK\x03\x04"):
        # A workbook says where each cell is, so none can have been split by mistake.
        rows = _padded(_within(_workbook_rows(source, sheet, limits), limits))
    elif source.startswith((b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise EarlyGuessError(
            "This is an old Excel file, or a compressed one. Save it as .xlsx or CSV."
        )
    else:
        text = "".join(decode([source], encoding)).replace("\r\n", "\n").replace("\r", "\n")
        check_is_text(text)
        start = text[:4000].lstrip()
        if name.lower().endswith((".jsonl", ".ndjson")) or re.match(r'[{[]\s*["{]', start):
            rows, header = _json_rows(text, limits), True
        elif any(word.startswith(_FASTTEXT) for word in start.partition("\n")[0].split()):
            rows, header = _fasttext_rows(text), True
        else:
            rows = delimited_rows(text, delimiter, "," if name.lower().endswith(".csv") else "\t")
    return Table.of(_within(rows, limits), header, [column for column in columns if column])


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.size:
        raise EarlyGuessError(
            f"The file holds {size / 1e6:,.0f} MB; the limit is {limits.size / 1e6:,.0f} MB."
        )


def _within(rows: Iterable[Row], limits: Limits) -> list[Row]:
    """The rows that hold something, refused as soon as they pass a limit."""
    kept: list[Row] = []
    cells = 0
    for line, values in rows:
        cells += len(values) or 1
        if len(kept) > limits.rows or cells > limits.cells or len(values) > _MAX_COLUMNS:
            raise EarlyGuessError(
                f"The file is over the limit of {limits.rows:,} rows, {_MAX_COLUMNS:,} columns or "
                f"{limits.cells:,} cells."
            )
        if any(map(str.strip, values)):
            kept.append(Row(line, values))
    return kept


def _padded(rows: list[Row]) -> Iterator[Row]:
    width = max((len(row.cells) for row in rows), default=0)
    return (Row(line, cells + [""] * (width - len(cells))) for line, cells in rows)


def _cell(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a spreadsheet keeps the label 1 as 1.0
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def _json_rows(text: str, limits: Limits) -> Iterator[Row]:
    whole = text.lstrip().startswith("[")
    records: list[tuple[int, dict[str, Any]]] = []
    names: dict[str, str] = {}
    for number, line in enumerate([text] if whole else io.StringIO(text), 1):
        try:
            value = json.loads(line) if line.strip() else {}
            for place, record in enumerate(value if whole else [value]):
                for key in record:
                    names.setdefault(key.strip().lower(), key)
                records.append((number + place, {k.strip().lower(): v for k, v in record.items()}))
        except (ValueError, AttributeError, TypeError, RecursionError) as error:
            line_number = getattr(error, "lineno", 1) if whole else number
            raise EarlyGuessError(
                f"Line {line_number:,} is not a JSON object. JSON Lines has one on each line."
            ) from None
        if len(records) > limits.rows + 21 or len(names) > _MAX_COLUMNS:
            raise EarlyGuessError(
                f"The file is over the limit of {limits.rows:,} rows, or too wide."
            )
    yield Row(0, list(names.values()))
    for number, record in records:
        yield Row(number, [_cell(record.get(key)) for key in names])


def _fasttext_rows(text: str) -> Iterator[Row]:
    yield Row(0, ["text", "label"])
    for number, line in enumerate(io.StringIO(text), 1):
        words = line.split()
        labels = {word.removeprefix(_FASTTEXT) for word in words if word.startswith(_FASTTEXT)}
        if len(labels) > 1:
            raise EarlyGuessError(f"Line {number:,} has {len(labels)} labels; a text takes one.")
        yield Row(
            number, [" ".join(w for w in words if not w.startswith(_FASTTEXT)), "".join(labels)]
        )


def _workbook_rows(data: bytes, sheet: str | None, limits: Limits) -> Iterator[Row]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(sum(entry.file_size for entry in archive.infolist()), limits)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets: dict[str, Any] = {each.title: each for each in book.worksheets}
        for each in sheets.values():
            each.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        tops = {
            title: [
                [_cell(value) for value in row]
                for row in each.iter_rows(max_row=20, max_col=50, values_only=True)
                if any(row)
            ]
            for title, each in sheets.items()
        }
        # A sheet of notes beside the one with a header leaves no doubt.
        filled = [title for title, top in tops.items() if any(map(is_header, top))]
        filled = filled or [title for title, top in tops.items() if top]
        if sheet not in sheets and (sheet is not None or len(filled) > 1):
            raise EarlyGuessError(
                f"Name one sheet with --sheet: the workbook has {', '.join(filled)}."
            )
        chosen = sheets[sheet or (filled or list(sheets))[0]]
        for number, values in enumerate(chosen.iter_rows(values_only=True), 1):
            cells = [unescape(_cell(value)) for value in values]
            while cells and not cells[-1]:
                cells.pop()
            yield Row(number, cells)
    except (EarlyGuessError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise EarlyGuessError(f"This is not a workbook that can be read: {error}") from None
