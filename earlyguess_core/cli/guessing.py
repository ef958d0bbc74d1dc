"""``earlyguess guess``."""

import json
import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser.guesser import Guesser, load
from ..guesser.stream import Guess
from ..guesser.tabular import guess_rows, with_guesses
from ..rules.rule import Rule
from ..rules.trace import UND
from ..storage.files import atomic_writer, check_free
from ..tables.writing import BYTE_ORDER_MARK, as_csv, as_json_lines
from .reading import STANDARD_INPUT, is_table, lines_of, table_of
from .terminal import printable

_JSON = '{"label": %s, "confidence": %s, "decided": %s, "words_read": %d, "words_total": %d}\n'


def guess(options: Namespace) -> None:
    paths = options.files or [STANDARD_INPUT]
    tables = [is_table(path, options) for path in paths]
    if any(tables) and len(paths) > 1:
        raise EarlyGuessError(
            "Give one table at a time, or use --lines to read every file as lines."
        )
    # A style is a table's delimiter, "json" or "readable".
    style = "json" if options.json else "," if tables[0] else "readable"
    if options.out:
        check_free(options.out, overwrite=options.overwrite)
        style = (
            "json" if options.json else {".csv": ",", ".tsv": "\t"}.get(options.out.suffix, "json")
        )
    guesser = load(options.model)
    rule = guesser.rule(options.rule, options.min_words)
    pieces = (_table if tables[0] else _lines)(paths, guesser, rule, style, options)
    if options.out:
        with atomic_writer(options.out) as file:
            file.write(b"" if style == "json" else BYTE_ORDER_MARK)
            file.writelines(piece.encode("utf-8", "replace") for piece in pieces)
        return
    on_screen = sys.stdout.isatty() and style != "json"
    for piece in pieces:
        if on_screen:
            piece = "\n".join(printable(line) for line in piece.replace("\r\n", "\n").split("\n"))
        sys.stdout.buffer.write(piece.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()


def _table(
    paths: list[Path], guesser: Guesser, rule: Rule, style: str, options: Namespace
) -> Iterator[str]:
    workers = Workers(options.workers, options.scheduler)
    columns, rows = with_guesses(*table_of(paths[0], options), guesser, rule, workers)
    yield (
        as_json_lines(dict(zip(columns, row, strict=True)) for row in rows)
        if style == "json"
        else as_csv([columns, *rows], style)
    )


def _lines(
    paths: list[Path], guesser: Guesser, rule: Rule, style: str, options: Namespace
) -> Iterator[str]:
    if style in ",\t":
        yield as_csv([("text", *Guess._fields)], style)
    elif style == "readable" and sys.stdout.isatty():
        yield f"{'label':<{_width(guesser)}}  sure  words read  text\n"
    for path in paths:
        mode = (
            os.fstat(sys.stdin.fileno()).st_mode if path == STANDARD_INPUT else path.stat().st_mode
        )
        # Working ahead would hold back the answers that a pipe is waiting for.
        workers = Workers(options.workers if stat.S_ISREG(mode) else 1, options.scheduler)
        yield from workers.map(_answers, (guesser, rule, style), lines_of(path, options))


def _answers(shared: tuple[Guesser, Rule, str], lines: list[str]) -> str:
    guesser, rule, style = shared
    rows = guess_rows((guesser, rule), lines)
    if style == "json":
        names = {label: json.dumps(label) for label in (*guesser.labels, UND)}
        return "".join(
            [
                _JSON % (names[label], sure or "null", "true" if decided else "false", read, total)
                for label, sure, decided, read, total in rows
            ]
        )
    if style == "readable":
        return "".join(_readable(rows, lines, _width(guesser)))
    return as_csv(((line.rstrip("\r"), *row) for line, row in zip(lines, rows, strict=True)), style)


def _width(guesser: Guesser) -> int:
    return max(len(printable(label)) for label in (*guesser.labels, "label"))


def _readable(rows: Iterable[tuple[Any, ...]], lines: list[str], width: int) -> Iterator[str]:
    for (label, sure, _, read, total), line in zip(rows, lines, strict=True):
        start = printable(" ".join(line[:60].split())) + "..." * (len(line) > 60)
        percent = f"{sure:.0%}" if sure else "-"
        yield f"{printable(label):<{width}}  {percent:>4}  {f'{read} of {total}':>10}  {start}\n"
