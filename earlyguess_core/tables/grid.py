"""From a grid of cells, as a spreadsheet holds them, to a header and rows of one width."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from statistics import mode

from ..errors import EarlyGuessError
from .header import find_header
from .questions import Question, counted
from .rows import Row, check_width, in_batches, is_blank
from .table import Table


def headed(
    table: Table,
    rows: Iterator[Row],
    header: bool | None,
    header_row: int | None,
    wanted: Sequence[str],
) -> tuple[Table, Iterator[list[Row]]]:
    """``table`` with its columns, and the rows below the header."""
    batches = in_batches(rows)
    top: list[Row] = []
    for batch in batches:
        top += batch if top or not all(map(is_blank, batch)) else []
        if top and top[-1].line > (header_row or 0):
            break
    filled = [row for row in top if not is_blank(row)]
    if not filled:
        raise EarlyGuessError("The file is empty.")
    check_width(max(len(row.cells) for row in filled))
    first = _first_row(filled, header, header_row, wanted)
    has_header = first is not None and header is not False
    start = (first or filled[0]).line
    titles = [row.line for row in filled if row.line < start]
    table.notes.extend(f"Line {line} was read as a title, and left out." for line in titles[:20])
    if titles[20:]:
        table.notes.append(f"So were all lines up to {titles[-1]:,}.")

    names = first.cells if first and has_header else []
    widths = [len(row.cells) for row in filled if row.line >= start]
    # A workbook says where each cell is, so none can have been split by mistake.
    width = max(widths) if table.sheet else len(names) or mode(widths)
    padded = names + [""] * (width - len(names))
    columns = [name.strip() or str(place) for place, name in enumerate(padded, 1)]
    table = replace(table, columns=columns, header_line=0)
    if has_header:
        table = replace(table, header=padded, header_line=start)
    body = (row for row in top if row.line > start or (row.line == start and not has_header))
    return table, in_batches(_evened(chain(body, chain.from_iterable(batches)), table, names))


def _first_row(
    filled: list[Row], header: bool | None, header_row: int | None, wanted: Sequence[str]
) -> Row | None:
    if header_row is None:
        return None if header is False else find_header(filled, wanted, certain=bool(header))
    for row in filled:
        if row.line == header_row:
            return row
    raise Question(f"No row with anything in it starts on line {header_row:,}.", "header_row")


def _evened(rows: Iterator[Row], table: Table, names: list[str]) -> Iterator[Row]:
    width, repeats = len(table.columns), 0
    # An empty line is a row only where an empty row is saved so, and only before another row.
    keeps_empty, empty = bool(table.sheet) or width == 1, range(0)
    for row in rows:
        cells = row.cells
        if not cells:
            empty = range(empty.start if empty else row.line, row.line + 1)
            continue
        if empty:
            yield from (Row(line, [""] * width) for line in empty if keeps_empty)
            empty = range(0)
        if cells == names and width > 1:
            repeats += 1
            continue
        if len(cells) != width:
            if any(cell.strip() for cell in cells[width:]):
                raise Question(
                    f"Line {row.line:,} has {len(cells)} cells where the table has {width} "
                    "columns. Put quotes around a text that holds the delimiter.",
                    "delimiter",
                )
            cells[width:] = [""] * (width - len(cells))
        yield row
    if repeats:
        table.notes.append(f"Left out {counted(repeats, 'repeat')} of the header.")
