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

from earlyguess_core.errors import EarlyGuessError, EarlyGuessWarning
from earlyguess_core.guesser.loading import load
from earlyguess_core.storage import container
from earlyguess_core.training.train import train_with_run


def _tell(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def _progress(message: str, done: float) -> None:
    _tell(progress=[message, done])


def _work(job: dict[str, Any]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    if job["action"] == "train":
        guesser, run, result["texts"] = train_with_run(**job["arguments"], progress=_progress)
        result["run"] = b64encode(container.zipped("run", run.pack())).decode()
    else:
        guesser = load(io.BytesIO(b64decode(job.pop("guesser"))))
        if job["action"] == "adapt":
            guesser = guesser.adapt(**job["arguments"], progress=_progress)
        else:
            guesser = guesser.calibrate(**job["arguments"])
    return result | {"guesser": b64encode(guesser.to_bytes()).decode()}


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    warnings.simplefilter("error", EarlyGuessWarning)
    try:
        _tell(result=_work(json.load(sys.stdin.buffer)))
    except (EarlyGuessError, EarlyGuessWarning) as error:
        _tell(error=str(error))


if __name__ == "__main__":
    main()
