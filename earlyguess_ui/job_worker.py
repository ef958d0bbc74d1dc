"""Does one heavy job for a visitor, in a process of its own, so that nobody's typing stalls.

The job comes as JSON on standard input; progress and the result go out as lines of JSON. Nothing
touches the disk.
"""

import io
import json
import os
import sys
import warnings
from base64 import b64decode, b64encode
from typing import Any

from earlyguess_core.base.kernels import watch_compiling
from earlyguess_core.errors import EarlyGuessError, EarlyGuessWarning
from earlyguess_core.guesser.loading import load
from earlyguess_core.training.train import train_with_run

from .memory import trim


def _tell(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def _progress(message: str, done: float) -> None:
    _tell(progress=[message, float(done)])
    trim()  # or each step's peak would stand on what the last one freed


def _work(job: dict[str, Any]) -> dict[str, Any]:
    texts = None
    with warnings.catch_warnings(record=True, action="always") as caught:
        if job["action"] == "train":
            guesser, _, texts = train_with_run(**job["arguments"], progress=_progress)
        else:
            source = load(io.BytesIO(b64decode(job.pop("guesser"))))
            change = {"adapt": source.adapt, "calibrate": source.calibrate}[job["action"]]
            guesser = change(**job["arguments"], progress=_progress)
    notes = [str(each.message) for each in caught if each.category is EarlyGuessWarning]
    if job["action"] == "adapt" and guesser is source:
        raise EarlyGuessError(" ".join(notes))
    return {"guesser": b64encode(guesser.to_bytes()).decode(), "texts": texts, "notes": notes}


def train_a_little() -> None:
    """For a server to run at its start: a job that had to compile would take 50 MB more."""
    texts = [f"{first} {second}" for first in "abcdef" for second in "ghijkl"]
    train_with_run(texts, [text[0] < "d" for text in texts], none_of_these=False)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        with watch_compiling(lambda compiling: _tell(compiling=compiling)):
            _tell(result=_work(json.load(sys.stdin.buffer)))
    except EarlyGuessError as error:
        _tell(error=str(error))


if __name__ == "__main__":
    main()
