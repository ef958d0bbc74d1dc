"""What ``--model`` and ``--out`` name."""

from argparse import Namespace
from pathlib import Path

from ..errors import EarlyGuessError
from ..guesser.guesser import Guesser
from ..guesser.loading import load
from ..storage.bundled import bundled, shipped_guessers
from ..storage.destination import check_destination, kind_at


def check_unambiguous(name: str, kind: str, shipped: Path, otherwise: str) -> None:
    """``name`` is a shipped thing's. Refuse it if the user has one of that name here, too."""
    if kind_at(Path(name)) == kind and not Path(name).samefile(shipped):
        raise EarlyGuessError(
            f"{name} is both a shipped {kind} and one in this folder. Write ./{name} for yours, "
            f"or {otherwise} for the shipped one."
        )


def check_model(name: str) -> None:
    if name in shipped_guessers():
        shipped = bundled("models", name)
        check_unambiguous(name, "guesser", shipped, str(shipped))


def model(options: Namespace) -> Guesser:
    check_model(options.model)
    return load(options.model)


def is_same(path: Path | None, other: Path | None) -> bool:
    return bool(path and other and path.exists() and other.exists() and path.samefile(other))


def check_out(options: Namespace, kind: str, *, resumes: bool = False) -> None:
    """Before the work starts."""
    if not options.out:
        return
    for name in ("file", "dev", "others", "ignore", "search"):
        if is_same(getattr(options, name, None), options.out):
            raise EarlyGuessError(f"{options.out} is also being read. Choose another path.")
    resuming = resumes and kind_at(options.out) == kind
    check_destination(options.out, kind, overwrite=options.overwrite or resuming)
