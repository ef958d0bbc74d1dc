"""Runs a visitor's heavy job in a child process, within the host's limits."""

import gc
import io
import json
import os
import subprocess
import sys
import threading
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

from earlyguess_core.base.progress import Progress
from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.loading import load
from earlyguess_core.runs.run import read_run

from .catalogue import Own, Results
from .limits import limits

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_PLACES = threading.BoundedSemaphore(limits().jobs_at_once)
_HELD: WeakSet[Own] = WeakSet()  # a visitor's guesser leaves this when their session ends


def check_room(mine: Own | None) -> None:
    def is_full() -> bool:
        return len(_HELD) - (mine in _HELD) >= limits().guessers_held

    if is_full():
        gc.collect()  # the sessions of those who have left
    if is_full():
        raise EarlyGuessError(
            "This server holds as many visitors' guessers as it has room for. Try again in a few "
            "minutes, or run `earlyguess app` on your own machine."
        )


def hold(mine: Own) -> Own:
    _HELD.add(mine)
    return mine


def run_job(
    action: str, arguments: dict[str, Any], guesser: Guesser | None, progress: Progress
) -> Own:
    """Train, calibrate or adapt. If the page stops, as when its visitor leaves, so does the job."""
    if not _PLACES.acquire(blocking=False):
        raise EarlyGuessError("Another visitor's job is running. Try again in a minute.")
    try:
        packed = b64encode(guesser.to_bytes()).decode() if guesser else None
        result = _in_child({"action": action, "arguments": arguments, "guesser": packed}, progress)
    finally:
        _PLACES.release()
    mine = Own(load(io.BytesIO(b64decode(result["guesser"]))), texts=result.get("texts"))
    if "run" in result:
        run = read_run(io.BytesIO(b64decode(result["run"])))
        mine.results = Results(lambda: run)
    return hold(mine)


def _in_child(job: dict[str, Any], progress: Progress) -> dict[str, Any]:
    with subprocess.Popen(
        [sys.executable, "-m", "earlyguess_ui.job_worker"],
        cwd=Path(__file__).parent.parent,
        env=os.environ | _ONE_THREAD,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a traceback could hold the visitor's text
    ) as child:
        assert child.stdin and child.stdout
        clock = threading.Timer(limits().job_seconds, child.kill)
        clock.start()
        try:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.write(json.dumps(job, ensure_ascii=False).encode("utf-8", "replace"))
            for line in child.stdout:
                message = json.loads(line) if line.endswith(b"\n") else {}
                if "error" in message:
                    raise EarlyGuessError(message["error"])
                if "result" in message:
                    return dict(message["result"])
                if "progress" in message:
                    progress(*message["progress"])
        finally:
            clock.cancel()
            child.kill()
    raise EarlyGuessError(
        f"The job stopped: it ran out of memory, or past the limit of {limits().job_seconds} "
        "seconds. Try a smaller file, or the command line."
    )
