"""The first answer after installing, with nothing compiled, beside ``import pandas, streamlit``."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

from .common import report, seconds
from .serving import chromium, serving

_TEXT = "Mir hei geschter viu z lang gwartet "
_RUNS = 3


def _python(*arguments: str, **options: Any) -> float:
    command = [sys.executable, *arguments]
    return seconds(subprocess.run, command, check=True, capture_output=True, **options)


def command(model: str, cache: str) -> float:
    guess = "-m", "earlyguess_core", "guess", "--model", model
    return _python(*guess, input=_TEXT.encode(), env=os.environ | {"NUMBA_CACHE_DIR": cache})


def page(browser: Any, cache: str) -> float:
    """From opening the page of a server that has just started, to the verdict."""
    with serving(environment={"NUMBA_CACHE_DIR": cache}) as server, browser.new_page() as tab:
        start = time.perf_counter()
        tab.goto(server.url)
        tab.get_by_test_id("eg-input").fill(_TEXT)
        tab.get_by_test_id("eg-verdict").filter(has_text="Bern").wait_for(timeout=120_000)
        return time.perf_counter() - start


def _row(name: str, work: Any) -> dict[str, Any]:
    pairs = []
    for _ in range(_RUNS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
            pairs.append((_python("-c", "import pandas, streamlit"), work(cache)))
    return {
        "": name,
        "seconds": statistics.median(ours for _, ours in pairs),
        "times the imports": statistics.median(ours / theirs for theirs, ours in pairs),
    }


if __name__ == "__main__":
    rows = [_row(f"command, {name}", lambda c, n=name: command(n, c)) for name in ("gdi", "any")]
    with chromium() as running:
        rows.append(_row("page", lambda cache: page(running, cache)))
    report("The first answer", rows)
