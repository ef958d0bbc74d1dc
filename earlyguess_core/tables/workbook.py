"""Reading one sheet of an xlsx workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Any

lazy import openpyxl
lazy from openpyxl.utils.escape import unescape

from ..errors import EarlyGuessError
from .header import TOP_ROWS
from .names import known_names
from .questions import Question, listed
from .rows import Limits, Row, cell_text, in_batches, is_blank, within
from .table import Table

_OPTIONS = frozenset({"sheet", "header", "header_row"})


@contextmanager
def _damage() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except EarlyGuessError, MemoryError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise EarlyGuessError(f"This is not a workbook that can be read: {error}") from None


def read_sheet(file: IO[bytes], sheet: str | None, limits: Limits) -> tuple[Table, Iterator[Row]]:
    """A table that has no columns yet, and the sheet's rows."""
    with _damage():
        with zipfile.ZipFile(file) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                raise EarlyGuessError("This is a zip archive. Unpack it, and give the file inside.")
            limits.check(size=sum(entry.file_size for entry in archive.infolist()))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets: dict[str, Any] = {each.title: each for each in book.worksheets}
        for each in sheets.values():
            each.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        tops = {
            title: [row for row in _rows(each, TOP_ROWS) if not is_blank(row)]
            for title, each in sheets.items()
        }
        filled = [title for title, top in tops.items() if top] or list(sheets)[:1]
        sheet = _chosen(sheet, {title: tops[title] for title in filled}, list(sheets))
        others = [title for title in filled if title != sheet]
        notes = [f"Sheets that were not read: {listed(others)}."] if others else []
        rows = list(chain.from_iterable(within(in_batches(_rows(sheets[sheet])), limits)))
    table = Table("xlsx", [], sheet=sheet, sheets=list(sheets), options=_OPTIONS, notes=notes)
    return table, iter(rows)


def _chosen(sheet: str | None, tops: dict[str, list[Row]], titles: list[str]) -> str:
    if sheet is not None:
        if sheet not in titles:
            raise Question(f"There is no sheet {sheet!r}.", "sheet", titles)
        return sheet
    # Only notes, in one column and with no header, can be passed over unasked.
    tables = [
        title
        for title, top in tops.items()
        if any(len(row.cells) > 1 or known_names(row.cells) for row in top)
    ] or list(tops)
    if len(tables) > 1:
        raise Question(f"The workbook has {len(tops)} sheets with data.", "sheet", list(tops))
    return tables[0]


def _rows(sheet: Any, count: int | None = None) -> Iterator[Row]:
    for number, found in enumerate(sheet.iter_rows(max_row=count, values_only=True), 1):
        values = [unescape(value) if isinstance(value, str) else value for value in found]
        while values and values[-1] in (None, ""):
            values.pop()
        yield Row(number, list(map(cell_text, values)), values)
