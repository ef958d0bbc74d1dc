"""Finding cached runs by corpus and name."""

from pathlib import Path

from ..errors import EarlyGuessError
from ..storage.bundled import bundled
from ..storage.files import PathLike
from .run import Run, read_run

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
        return read_run(path)
    except EarlyGuessError as error:
        cause = str(error).replace(str(path.parent), f"models/runs/{corpus}")
        raise EarlyGuessError(
            f"{cause} To rebuild it, run: {rebuild_command(corpus, name)}"
        ) from error
