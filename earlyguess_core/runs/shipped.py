"""Finding cached runs by corpus and name, and deriving an ensemble's from its members'."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..calibrator.temperature import log_softmax
from ..errors import EarlyGuessError
from ..scorer.ensemble import blend
from ..storage.bundled import bundled
from ..storage.files import PathLike
from .run import Run, as_stored, read_run

SPLITS = ("test", "dev")
_FIRST = ("ngram", "ensemble", "svm")


def run_path(corpus: str, name: str, split: str, models: Path | None = None) -> Path:
    return (models or bundled("models")) / "runs" / corpus / f"{name}.{split}.zip"


def shipped_runs(corpus: str) -> list[str]:
    """The names of a corpus's runs that exist, the default scorer's first."""
    names = {
        path.name.partition(".")[0] for path in bundled("models", "runs", corpus).glob("*.zip")
    }
    return [name for name in _FIRST if name in names] + sorted(names.difference(_FIRST))


def rebuild_command(corpus: str, name: str) -> str:
    return f"earlyguess rebuild {corpus} --run {name} --overwrite"


def load_run(corpus: PathLike, name: str | None = None, *, split: str = "test") -> Run:
    """A shipped run, as in ``load_run("gdi", "ngram")``, or a saved one from its path alone."""
    if name is None:
        return read_run(Path(corpus).expanduser())
    if split not in SPLITS:
        raise EarlyGuessError(f"split is 'test' or 'dev', not {split!r}.")
    return open_run(str(corpus), name, split)


def open_run(corpus: str, name: str, split: str, models: Path | None = None) -> Run:
    path = run_path(corpus, name, split, models)
    try:
        run = read_run(path)
    except EarlyGuessError as error:
        cause = str(error).replace(str(path), f"models/runs/{corpus}/{path.name}")
        raise EarlyGuessError(
            f"{cause} To rebuild it, run: {rebuild_command(corpus, name)}"
        ) from error
    if name != "ensemble":
        return run
    # Its file holds everything but the scores, which are zeros and take no room.
    members = [
        open_run(corpus, member, split, models) for member in run.provenance["settings"]["members"]
    ]
    if [member.fingerprint for member in members] != run.provenance["members"]:
        raise EarlyGuessError(
            f"The members of this ensemble have changed. Run: {rebuild_command(corpus, name)}"
        )
    return blended(run, members)


def member_logs(members: list[Run]) -> list[np.ndarray]:
    traces = [member.trace for member in members]
    return [log_softmax(trace.calibrator.scaled(trace.scores, trace.counts)) for trace in traces]


def blended(run: Run, members: list[Run]) -> Run:
    scores = blend(member_logs(members), np.array(run.provenance["settings"]["weights"]))
    return replace(run, trace=as_stored(replace(run.trace, scores=scores)))
