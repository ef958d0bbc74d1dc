"""A visitor's heavy job: a child process that waits its turn, and goes on across pages."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from earlyguess_core.errors import EarlyGuessError

from .limits import duration, limits

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_WORKER = [sys.executable, "-m", "earlyguess_ui.job_worker"]
_PLACES = threading.BoundedSemaphore(limits().jobs_at_once)
_WATCH_SECONDS = 0.1
_COMPILING = "Compiling the code for this. Only the first such job on a server has to wait."


class Job:
    """``request`` is for ``job_worker``. ``finish`` gets its result, in the job's own thread."""

    def __init__(
        self, title: str, request: dict[str, Any], finish: Callable[[dict[str, Any]], None]
    ) -> None:
        self.title = title
        self.done = 0.0
        self.error: str | None = None
        self._step = "Waiting for another visitor's job to end"
        self._compiling = False
        self._cancelled = threading.Event()
        self._request = json.dumps(request, ensure_ascii=False).encode("utf-8", "replace")
        self._thread = threading.Thread(target=self._run, args=(finish,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._cancelled.is_set()

    @property
    def step(self) -> str:
        return _COMPILING if self._compiling else self._step

    def cancel(self) -> None:
        self._cancelled.set()
        self._request = b""

    def _run(self, finish: Callable[[dict[str, Any]], None]) -> None:
        try:
            with _PLACES:
                if self._cancelled.is_set():
                    return
                self._step = "Starting"
                result = self._in_child()
            if not self._cancelled.is_set():
                finish(result)
        except EarlyGuessError as error:
            self.error = str(error)
        except Exception as error:  # its message could hold the visitor's text
            self.error = f"The server could not finish it ({type(error).__name__})."

    def _in_child(self) -> dict[str, Any]:
        with subprocess.Popen(
            _WORKER,
            cwd=Path(__file__).parent.parent,
            env=os.environ | _ONE_THREAD,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback could hold the visitor's text
        ) as child:
            assert child.stdin and child.stdout
            late = threading.Event()
            threading.Thread(target=self._watch, args=(child, late), daemon=True).start()
            try:
                with suppress(OSError), child.stdin:  # it may have been killed already
                    child.stdin.write(self._request)
                self._request = b""
                for line in child.stdout:
                    match json.loads(line) if line.endswith(b"\n") else None:
                        case {"error": error}:
                            raise EarlyGuessError(error)
                        case {"result": result}:
                            return dict(result)
                        case {"progress": [step, done]}:
                            self._step, self.done = step, done
                        case {"compiling": compiling}:
                            self._compiling = compiling
            finally:
                child.kill()
        cause = (
            f"It ran past the limit of {duration(limits().job_seconds)}"
            if late.is_set()
            else "Its process ended, most likely for want of memory"
        )
        raise EarlyGuessError(f"{cause}. Try a smaller file, or the command line.")

    def _watch(self, child: subprocess.Popen[bytes], late: threading.Event) -> None:
        """Kill the child once it is cancelled or out of time. Compiling is not its own time."""
        spent, last = 0.0, time.monotonic()
        while child.poll() is None and not self._cancelled.wait(_WATCH_SECONDS):
            now = time.monotonic()
            if not self._compiling:
                spent += now - last
            last = now
            if spent > limits().job_seconds:
                late.set()
                break
        child.kill()
