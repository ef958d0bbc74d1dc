"""A real app on loopback and a real browser, for benchmarks and browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).parent.parent
STREAMLIT = (sys.executable, "-m", "streamlit", "run")


class Server(NamedTuple):
    url: str
    port: int
    process: subprocess.Popen[bytes]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(
    command: Sequence[Any] = (*STREAMLIT, "app.py"),
    *,
    port: int | None = None,
    environment: dict[str, str] | None = None,
    **options: Any,
) -> Iterator[Server]:
    port = port or free_port()
    settings = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    options = {"cwd": ROOT, "stdout": subprocess.DEVNULL, "stderr": subprocess.STDOUT, **options}
    with subprocess.Popen(
        command, env=os.environ | settings | (environment or {}), **options
    ) as process:
        try:
            _wait_for(f"http://localhost:{port}/_stcore/health", process)
            yield Server(f"http://localhost:{port}", port, process)
        finally:
            with suppress(psutil.NoSuchProcess):  # a compiler left running would slow what is next
                for child in psutil.Process(process.pid).children():
                    child.kill()
            process.kill()


def _wait_for(url: str, process: subprocess.Popen[bytes]) -> None:
    for _ in range(900):
        try:
            urllib.request.urlopen(url, timeout=5).close()
            return
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.1)
    raise RuntimeError("The app did not start.")


@contextmanager
def chromium() -> Iterator[Any]:
    """The system's Chromium if there is one, and otherwise Playwright's own."""
    from playwright.sync_api import sync_playwright

    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def settled(page: Any) -> None:
    """Wait until the page's script has run to its end."""
    page.locator("h1").first.wait_for(timeout=120_000)
    page.locator("[data-test-script-state=notRunning]").wait_for(timeout=120_000)
