"""CSV and TSV: which character separates the cells, and whether quotes are markup or text."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from statistics import mode
from typing import Any

from ..errors import EarlyGuessError
from .header import TOP_ROWS
from .names import known_names
from .rows import Row
from .text import MAX_LINE, ended_lines

_SAMPLE_ROWS = 200
_NO_DELIMITER = "\uffff"  # not a character, so it splits nothing
_QUOTED = '"(?:[^"]|"")*+"'
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def delimited_rows(lines: Iterator[str], sample: str, delimiter: str | None) -> Iterator[Row]:
    """``sample`` is the start of the text. With no delimiter, there is one column."""
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\n\r'):
        raise EarlyGuessError(f"The delimiter must be one character, not {delimiter!r}.")
    top = list(ended_lines([sample]))
    if delimiter not in (None, "\t"):
        splits = [line.split(delimiter)[1:] for line in top[:TOP_ROWS] if delimiter in line][:2]
        spaced = all(cells[0].startswith(" ") and cells[-1].startswith(" ") for cells in splits)
        return _csv_rows(lines, str(delimiter), spaced=spaced and len(splits) == 2)
    delimiter = delimiter or _NO_DELIMITER
    tabs = mode([line.count(delimiter) for line in top if line.strip()] or [0])
    # The sample may end inside a cell, so its last quote says nothing.
    marks = [marked for _, marked in _loose_rows(iter(top), delimiter, tabs) if marked is not None]
    if all(marks[:-1]) and (all(marks) or sample.count('"') % 2):
        return (row for row, _ in _loose_rows(lines, delimiter, tabs))
    return (Row(number, _split(line, delimiter)) for number, line in enumerate(lines, 1))


def _split(line: str, delimiter: str) -> list[str]:
    line = line.rstrip("\r\n")
    return line.split(delimiter) if line else []


def _csv_rows(lines: Iterator[str], delimiter: str, *, spaced: bool) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    start = 1
    try:
        for cells in reader:
            yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise EarlyGuessError(
            f"Line {start:,} has a quotation mark that does not close its cell ({error}). Put the "
            "cell in quotes and double those inside it, or save the file as tab-separated."
        ) from None


def _loose_rows(
    lines: Iterator[str], delimiter: str, tabs: int
) -> Iterator[tuple[Row, bool | None]]:
    """Rows, and whether each one's quotes were markup: placed as a spreadsheet would place them,
    and swallowing no lines that are whole rows, with ``tabs`` delimiters, by themselves."""
    cell = f'(?:{_QUOTED}|[^"{delimiter}]*+)'
    well_quoted = re.compile(f"{cell}(?:{delimiter}{cell})*+[\r\n]*")
    waiting: deque[str] = deque()

    def following() -> str:
        return waiting.popleft() if waiting else next(lines, "")

    number = 1
    while line := following():
        taken, marked = [line], None
        if '"' in line:
            is_open, length = line.count('"') % 2, len(line)
            while is_open and length < MAX_LINE and (more := following()):
                taken.append(more)
                is_open, length = (is_open + more.count('"')) % 2, length + len(more)
            swallows = len(taken) > 1 and all(0 < tabs <= each.count(delimiter) for each in taken)
            marked = not swallows and bool(well_quoted.fullmatch("".join(taken)))
        if marked:
            yield Row(number, next(csv.reader(taken, delimiter=delimiter))), marked
            number += len(taken)
        else:
            waiting.extendleft(reversed(taken[1:]))
            yield Row(number, _split(line, delimiter)), marked
            number += 1


def find_delimiter(sample: str, likely: str) -> str | None:
    """The one that splits a known header, or else most rows into the same number of cells."""
    fits: dict[str, float] = {}
    for candidate in "\t;,|":
        quoting: Any = csv.QUOTE_NONE if candidate == "\t" and likely == "\t" else csv.QUOTE_MINIMAL
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=candidate, quoting=quoting)
        rows = list(islice((cells for cells in reader if any(cells)), _SAMPLE_ROWS))
        if any(len(cells) > 1 and known_names(cells) for cells in rows[:TOP_ROWS]):
            return candidate
        if rows and len(rows[0]) == 1 and known_names(rows[0]) and candidate == ",":
            return None
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        # A tab is never punctuation, so it need only be common.
        agreeing = widths.total() if candidate == "\t" else max(widths.values(), default=0)
        fits[candidate] = agreeing / max(len(rows), 1)
    best = max(
        fits, key=lambda candidate: (fits[candidate], candidate == "\t", candidate == likely)
    )
    return best if fits[best] >= 0.5 else None
