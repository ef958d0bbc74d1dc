"""Messages, tables and progress. Users' text never reaches a terminal as control codes."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy import pandas as pd
lazy from rich import progress
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

lazy from ..base.progress import Progress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST = 100_000
_SHARES = re.compile(
    "accuracy|^(low|high|share|precision|recall|f1.*|und|ece|share_read|of_all|of_long|before|after|"
    "captured|new_found|whole_text|.*_bound.*)$"
)


def printable(text: str) -> str:
    r"""
    >>> print(printable("\x1b[2Jhoi"))
    \x1b[2Jhoi
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def show(table: pd.DataFrame, *, as_json: bool) -> None:
    """JSON holds shares from 0 to 1; people get percentages."""
    if as_json:
        sys.stdout.write(table.to_json(orient="records", lines=True, double_precision=6))
        return

    def cell(column: str, value: Any) -> str:
        if value is None or value != value:
            return "-"
        if isinstance(value, float):
            return f"{value:.1%}" if _SHARES.search(column) else f"{round(value, 2):g}"
        return printable(str(value))

    shown = Table(box=None, pad_edge=False)
    for place, (name, kind) in enumerate(table.dtypes.items()):
        is_number = place > 0 and kind.kind in "iuf"
        shown.add_column(Text(printable(str(name))), justify="right" if is_number else "left")
    for row in table.itertuples(index=False):
        shown.add_row(*(Text(cell(str(name), v)) for name, v in zip(table, row, strict=True)))
    # Wide, so that a row stays on one line for grep; and printed here, so that a failure is ours.
    console = Console(width=_WIDEST)
    with console.capture() as captured:
        console.print(shown)
    print("\n".join(map(str.rstrip, captured.get().splitlines())))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(message: str, done: float) -> None:
            nonlocal last
            if time.monotonic() - last > 10:
                last = time.monotonic()
                say(f"{message}: {done:.0%}")

        yield log
        return
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda message, done: bar.update(task, description=message, completed=done)
