"""``earlyguess guess``: which texts are read, and whether their answers may replace them."""

import os
import stat
import sys
from argparse import Namespace
from pathlib import Path

from ..base.collector import spare_what_is_loaded
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser.tabular import Answering, Following, Segmenting, texts_in
from ..storage.destination import check_destination
from ..tables import GUARD_NOTE, Columns
from ..tables.formats import started, whole
from ..tables.records import JSON_ARRAY, JSON_LINES
from ..tables.rows import in_batches
from ..tables.source import Opened
from ..tables.text import line_batches
from .output import Output, Style, output_to, style_of
from .reading import STANDARD_INPUT, TABLE_OPTIONS, Files, is_pipe, report
from .saved import model
from .terminal import say
from .usage import UsageError, refuse


def guess(options: Namespace) -> None:
    paths, files = options.files or [STANDARD_INPUT], Files(options)
    if options.lines:
        refuse(options, TABLE_OPTIONS, "with --lines")
    for way in options.given.keys() & {"follow", "segments"}:
        refuse(options, " ".join([*options.keywords, "workers", "scheduler"]), f"with --{way}")
    style = style_of(options)
    if options.out:
        check_destination(options.out, "table", overwrite=options.overwrite)
    answering = _answering(options, paths, files)
    spare_what_is_loaded()  # or each batch of rows would set off a search of it all
    if len(paths) > 1:
        _check_are_lines(paths, files)
    with output_to(options.out, style, answering) as output:
        for path in paths:
            with files.open(path) as file:
                is_table = len(paths) == 1 and not options.lines and files.is_table(path, file)
                (_table if is_table else _lines)(path, file, files, answering, output)
    for note in answering.notes():
        say(f"Note: {note}")
    if output.guarded:
        say(f"Note: {GUARD_NOTE}")


def _answering(options: Namespace, paths: list[Path], files: Files) -> Answering:
    guesser = model(options)
    if options.expecting is not None:
        guesser = guesser.expecting(options.expecting)
    if options.own_mix:
        if any(path.exists() and is_pipe(path) or path == STANDARD_INPUT for path in paths):
            raise UsageError("--own-mix reads the texts twice, so it needs a file, not a pipe.")
        each = (files.column(path, lines=options.lines) for path in paths)
        guesser = guesser.expecting_mix_of(text for table, at in each for text in table.column(at))
    kind = Following if options.follow else Segmenting if options.segments else Answering
    asked = {name: getattr(options, name) for name in options.keywords if name in options.given}
    return kind(guesser, asked)


def _check_are_lines(paths: list[Path], files: Files) -> None:
    refuse(files.options, TABLE_OPTIONS, "on several files: give one table at a time")
    for path in paths:
        if path.is_fifo() or path == STANDARD_INPUT:
            continue  # it can be opened only once
        with files.open(path) as file:
            if not files.options.lines and files.is_table(path, file):
                raise EarlyGuessError(
                    "Give one table at a time, or use --lines to read every file as lines."
                )


def _status(path: Path) -> os.stat_result:
    return os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()


def _workers(path: Path, options: Namespace) -> Workers:
    # Working ahead would hold back the answers that a pipe is waiting for, unless that is asked.
    usual = 0 if stat.S_ISREG(_status(path).st_mode) else 1
    return Workers(options.workers or usual, options.scheduler)


def _check_kept(path: Path, options: Namespace, *, is_kept: bool) -> None:
    out = options.out
    if not is_kept and out and out.exists() and os.path.samestat(_status(path), out.stat()):
        raise EarlyGuessError(
            "The answers would replace this file without keeping all of it. Choose another path."
        )


def _lines(path: Path, file: Opened, files: Files, answering: Answering, output: Output) -> None:
    options = files.options
    _check_kept(path, options, is_kept=False)
    batches = line_batches(file.blocks(), options.encoding)
    output.lines(answering.of_lines(batches, _workers(path, options)))


def _table(path: Path, file: Opened, files: Files, answering: Answering, output: Output) -> None:
    options = files.options
    table, batches = started(*files.batches(path, file))
    files.check_options()
    if options.segments:  # a turn is no row of the table
        text = table.text_column(options.text_column)
        _check_kept(path, options, is_kept=False)
        output.lines(answering.of_lines(map(texts_in(text), batches), Workers(1)))
        report(path, table.describe(Columns(text), rows=answering.texts))
        return
    is_json = table.format in (JSON_LINES, JSON_ARRAY)
    style = output.style or (Style.JSON if is_json and is_pipe(path) else Style.CSV)
    if is_json and style != Style.JSON:  # the header must name keys that only the last row has
        table = whole(table, batches)
        batches = in_batches(table.rows)
    text = table.text_column(options.text_column)
    is_rewritten = {Style.JSON: table.format == JSON_LINES, Style.XLSX: False}.get(
        style, "delimiter" in table.options
    )
    _check_kept(path, options, is_kept=is_rewritten and not table.notes and not file.is_packed)
    output.table(table, answering.of(batches, texts_in(text), _workers(path, options)), style)
    _check_kept(path, options, is_kept=not table.notes and not output.guarded)
    report(path, table.describe(Columns(text), rows=answering.texts))
