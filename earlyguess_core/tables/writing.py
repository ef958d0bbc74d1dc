"""Tables as files that a spreadsheet opens safely."""

import codecs
import csv
import datetime
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from operator import ne
from pathlib import Path
from typing import IO, Any

lazy import xlsxwriter

from ..errors import EarlyGuessError
from .rows import cell_text

XlsxRows = Callable[[Iterable[Iterable[Any]]], None]
BYTE_ORDER_MARK = codecs.BOM_UTF8  # without it, Excel garbles UTF-8
GUARD_NOTE = (
    "In CSV and TSV, a cell that a spreadsheet would run as a formula gets an apostrophe before "
    "it. An xlsx file needs none."
)
_FORMULA = re.compile(r"(?![-+]?\d+([.,]\d+)?([eE][-+]?\d+)?\Z)(\s*[=+\-@＝＋－＠]|[\t\r])")
_PLAIN = {str, int, float, bool, type(None)}  # the csv module writes these rightly, but for NaN
_XLSX_ROWS, _XLSX_CHARACTERS, _XLSX_DIGITS = 1_048_576, 32_767, 15  # Excel's own limits
_DATE_FORMATS = {
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
    "time": "hh:mm:ss",
    "timedelta": "[h]:mm:ss",
}


def harmless(value: Any) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe first.

    >>> [harmless(cell) for cell in ("=1+1", "-3.5", "@anna", "hoi")]
    ["'=1+1", '-3.5', "'@anna", 'hoi']
    """
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return cell_text(value)


def as_csv(rows: Iterable[Iterable[Any]], delimiter: str = ",") -> str:
    return guarded_csv(rows, delimiter)[0]


def guarded_csv(rows: Iterable[Iterable[Any]], delimiter: str) -> tuple[str, bool]:
    """The text, and whether any cell needed an apostrophe."""
    columns: list[Iterable[Any]] = []
    guarded = False
    # By column, because most hold one type and nothing to change, which is quick to see.
    for column in zip(*rows, strict=True):
        types = set(map(type, column))
        texts = column if types == {str} else [each for each in column if isinstance(each, str)]
        has_formula = any(map(_FORMULA.match, texts))
        is_plain = (
            types <= _PLAIN and not has_formula and not any(map(ne, column, column, strict=True))
        )
        columns.append(column if is_plain else map(harmless, column))
        guarded |= has_formula
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(zip(*columns, strict=True))
    return text.getvalue(), guarded


def as_json_lines(records: Iterable[dict[str, Any]]) -> str:
    encode = json.JSONEncoder(default=cell_text).encode
    return "".join([encode(record) + "\n" for record in records])


@contextmanager
def xlsx_rows(file: IO[bytes], scratch: Path | None = None) -> Iterator[XlsxRows]:
    """Gives a function that adds rows. They wait in the folder ``scratch``, or else in memory."""
    where = {"constant_memory": True, "tmpdir": str(scratch)} if scratch else {"in_memory": True}
    book = xlsxwriter.Workbook(file, {"use_zip64": True, **where})
    sheet, numbers = book.add_worksheet(), count()
    dates = {kind: book.add_format({"num_format": form}) for kind, form in _DATE_FORMATS.items()}

    def add(rows: Iterable[Iterable[Any]]) -> None:
        for row, number in zip(rows, numbers, strict=False):
            for place, value in enumerate(row):
                text = cell_text(value)
                if number >= _XLSX_ROWS or len(text) > _XLSX_CHARACTERS:
                    raise EarlyGuessError(f"{_does_not_fit(number)} Write CSV.")
                if kind := _date_kind(value):
                    sheet.write_datetime(number, place, value, dates[kind])
                elif isinstance(value, int | float) and abs(value) < 10**_XLSX_DIGITS:
                    sheet.write(number, place, value)
                elif text:
                    sheet.write_string(number, place, text.encode(errors="replace").decode())

    yield add
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError of a full disk


def _does_not_fit(number: int) -> str:
    return (
        f"Row {number + 1:,} does not fit: a workbook holds {_XLSX_ROWS:,} rows and "
        f"{_XLSX_CHARACTERS:,} characters in a cell."
    )


def xlsx_misfit(columns: Sequence[Any], rows: Iterable[Iterable[Any]]) -> str:
    """Why ``as_xlsx`` would refuse this table, without writing it; empty if it would not.

    >>> xlsx_misfit(["text"], [["hoi"], ["hoi" * 11_000]])[:19]
    'Row 3 does not fit:'
    """
    for number, row in enumerate(chain([columns], rows)):
        texts = (cell_text(value) for value in row if not isinstance(value, int | float))
        if number >= _XLSX_ROWS or max(map(len, texts), default=0) > _XLSX_CHARACTERS:
            return _does_not_fit(number)
    return ""


def _date_kind(value: Any) -> str | None:
    """None also for a time with a zone, which a workbook cannot hold."""
    if getattr(value, "tzinfo", None):
        return None
    if isinstance(value, datetime.datetime):
        return "date" if value.time() == datetime.time() else "datetime"
    is_date = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return type(value).__name__.lower() if is_date else None


def as_file(columns: Sequence[Any], rows: Iterable[Iterable[Any]]) -> bytes:
    """A CSV file to download."""
    return BYTE_ORDER_MARK + as_csv(chain([columns], rows)).encode("utf-8", "replace")


def as_xlsx(columns: Sequence[Any], rows: Iterable[Iterable[Any]]) -> bytes:
    """A workbook to download. Nothing touches the disk."""
    file = io.BytesIO()
    with xlsx_rows(file) as add:
        add(chain([columns], rows))
    return file.getvalue()
