"""The answers of ``earlyguess guess``, written a batch at a time in one of its styles."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import EarlyGuessError
from ..guesser.follower import Speaker
from ..guesser.stream import Guess
from ..guesser.tabular import TURN_FIELDS, Answering, Answers, beside, joined
from ..storage.files import atomic_writer, scratch_beside
from ..tables import Table
from ..tables.rows import Row, cell_text
from ..tables.writing import BYTE_ORDER_MARK, XlsxRows, as_json_lines, guarded_csv, xlsx_rows
from .terminal import printable, say
from .usage import refuse

_PREVIEW = 60
_USUAL = {*Guess._fields, *Speaker._fields, *TURN_FIELDS}


class Style(Enum):
    CSV = ","
    TSV = "\t"
    JSON = "json"
    XLSX = "xlsx"


_STYLES = {".csv": Style.CSV, ".tsv": Style.TSV, ".xlsx": Style.XLSX} | dict.fromkeys(
    (".jsonl", ".ndjson", ".json"), Style.JSON
)


class _Place(NamedTuple):
    """Where in the words an answer comes from, as people are shown it."""

    heading: str
    template: str
    fields: tuple[str, ...]


_PLACES = (
    _Place("words read", "{} of {}", ("words_read", "words_total")),
    _Place("since word", "{} of {}", ("since", "words_total")),
    _Place("words", "{} to {}", ("start", "end")),
)


def style_of(options: Namespace) -> Style | None:
    """None leaves it to the input."""
    style = _STYLES.get(options.out.suffix.lower()) if options.out else None
    if style not in (None, Style.JSON):
        refuse(options, "json", f"on a {options.out.suffix} file")
    if options.out and not style and not options.json:
        raise EarlyGuessError(
            "The name of the file to write must end in .csv, .tsv, .xlsx or .jsonl."
        )
    return Style.JSON if options.json else style


class Output:
    def __init__(
        self, file: IO[bytes], style: Style | None, names: list[str], labels: Sequence[str]
    ) -> None:
        self.style = style
        self.guarded = False  # whether a cell was given an apostrophe
        self.sheet: XlsxRows | None = None
        self._file, self._names, self._has_header = file, names, False
        self._place = next(place for place in _PLACES if place.fields[0] in names)
        self._more = [name for name in names if name not in _USUAL]
        self._width = max(len(printable(label)) for label in (*labels, "label"))

    def lines(self, found: Iterable[tuple[list[str], Answers]]) -> None:
        is_first, self._has_header = not self._has_header, True
        if is_first and self.style is None and self._file.isatty():
            rest = printable("  ".join([*self._more, "text"]))
            self._write(f"{'label':<{self._width}}  sure  {self._place.heading:>10}  {rest}\n")
        elif is_first and self.style not in (None, Style.JSON):
            self._rows([("text", *self._names)], self.style)
        for lines, answers in found:
            if self.style is None:
                self._write("".join(self._readable(lines, answers)))
            elif self.style == Style.JSON:
                self._write(_json_answers(answers))
            else:
                texts = (line.rstrip("\r") for line in lines)
                self._rows(zip(texts, *answers.values(), strict=True), self.style)

    def table(self, table: Table, found: Iterable[tuple[list[Row], Answers]], style: Style) -> None:
        added = beside(table.columns, self._names)
        if style != Style.JSON:
            self._rows([table.headings + added], style)
        for rows, answers in found:
            if style != Style.JSON:
                self._rows(joined(table, rows, answers), style)
                continue
            earlier, added = added, beside(table.columns, self._names)
            if added != earlier:
                say(f"Note: From line {rows[0].line:,}, {earlier[0]} is named {added[0]}.")
            self._write(as_json_lines(_records(table, rows, answers, added)))

    def _rows(self, rows: Iterable[Iterable[Any]], style: Style) -> None:
        if self.sheet:
            self.sheet(rows)
            return
        text, guarded = guarded_csv(rows, style.value)
        self.guarded |= guarded
        if self._file.isatty():
            text = "\n".join(map(printable, text.replace("\r\n", "\n").split("\n")))
        self._write(text)

    def _write(self, text: str) -> None:
        self._file.write(text.encode("utf-8", "replace"))
        self._file.flush()

    def _readable(self, lines: list[str], answers: Answers) -> Iterator[str]:
        """Not a ``rich`` table, which needs every row before it can print the first."""
        names = ("label", "confidence", *self._place.fields, *self._more)
        for line, label, sure, first, last, *more in zip(
            lines, *(answers[name] for name in names), strict=True
        ):
            start = " ".join(line[:_PREVIEW].split()) + ("..." if line[_PREVIEW:] else "")
            percent = f"{sure:.0%}" if sure else "-"
            rest = printable("  ".join([*map(cell_text, more), start]))
            place = self._place.template.format(first, last)
            yield f"{printable(label):<{self._width}}  {percent:>4}  {place:>10}  {rest}\n"


def _json_answers(answers: Answers) -> str:
    """Answers repeat, so encoding each value once is several times quicker than each row."""
    keys = (json.dumps(name).replace("%", "%%") for name in answers)
    template = "{" + ", ".join(f"{key}: %s" for key in keys) + "}\n"
    columns = [
        map({value: json.dumps(value) for value in set(column)}.get, column)
        for column in answers.values()
    ]
    return "".join([template % row for row in zip(*columns, strict=True)])


def _records(
    table: Table, rows: list[Row], answers: Answers, added: list[str]
) -> Iterator[dict[str, Any]]:
    keys = table.headings if len(set(table.headings)) == len(table.columns) else table.columns
    if len(set(keys)) < len(keys):
        raise EarlyGuessError("Two columns have the same name, so JSON would lose one. Write CSV.")
    for row, guess in zip(rows, zip(*answers.values(), strict=True), strict=True):
        own = row.typed if isinstance(row.typed, dict) else zip(keys, row.values(keys), strict=True)
        yield dict(own) | dict(zip(added, guess, strict=True))


@contextmanager
def output_to(path: Path | None, style: Style | None, answering: Answering) -> Iterator[Output]:
    names = answering.names()
    with ExitStack() as stack:
        file = stack.enter_context(atomic_writer(path)) if path else sys.stdout.buffer
        output = Output(file, style, names, answering.guesser.labels)
        if path and style == Style.XLSX:
            scratch = stack.enter_context(scratch_beside(path))
            scratch.mkdir(0o700)
            output.sheet = stack.enter_context(xlsx_rows(file, scratch))
        elif path and style != Style.JSON:
            file.write(BYTE_ORDER_MARK)
        yield output
