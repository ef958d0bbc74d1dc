"""Opening a shipped or a saved guesser."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

from ..errors import EarlyGuessError
from ..runs.run import Run, read_run
from ..scorer.families import FamilyScorer
from ..storage import container
from ..storage.bundled import bundled, shipped_guessers
from ..storage.destination import CARD
from ..storage.files import PathLike
from .guesser import Guesser

_RUN_OF_FORMAT_1 = "held-out.run.zip"  # in the guesser's folder
# So that ``any`` and a program that also loads one of its members hold that member once.
_in_use: WeakValueDictionary[Hashable, Guesser] = WeakValueDictionary()


def load(
    source: PathLike | IO[bytes],
    *,
    max_bytes: int = container.MAX_BYTES,
    scorers: Collection[str] | None = None,
) -> Guesser:
    """Open a shipped guesser by name, or a saved one from a folder, a zip or an open zip file.

    A shipped name wins over a folder of that name: write ``./gdi`` for the folder.
    With ``scorers``, a guesser that has any other is refused before its model is built.
    """
    if hasattr(source, "read"):
        return _read(source, max_bytes, scorers)  # type: ignore[arg-type]
    if source in shipped_guessers():
        card = bundled("models", str(source), CARD)
        key = card, card.stat().st_mtime_ns, max_bytes, tuple(scorers or ())
        return _in_use.get(key) or _in_use.setdefault(key, _read(card.parent, max_bytes, scorers))
    if not (found := Path(source).expanduser()).exists():
        raise EarlyGuessError(
            f"There is no guesser at {source}. The shipped ones are "
            f"{', '.join(shipped_guessers())}."
        )
    return _read(found, max_bytes, scorers)


def shipped_member(name: str) -> Guesser:
    if name not in shipped_guessers() or isinstance((found := load(name)).scorer, FamilyScorer):
        raise EarlyGuessError(f"This guesser needs the shipped {name[:20]!r}, which is not here.")
    return found


def _read(found: container.Source, max_bytes: int, scorers: Collection[str] | None) -> Guesser:
    with container.opened("guesser", found, max_bytes) as parts:
        if scorers is not None and (name := parts.value("scorer_name", str)) not in scorers:
            raise EarlyGuessError(
                f"Only {' and '.join(scorers)} guessers can be opened here, and this one's scorer "
                f"is {name[:20]!r}. Open it on your own machine with `earlyguess app FOLDER`."
            )
        guesser = Guesser.unpack(parts, shipped_member)
        run_is_beside = "memory" not in parts.settings
    if run_is_beside and isinstance(found, Path) and (found / _RUN_OF_FORMAT_1).is_file():
        return _with_run(guesser, read_run(found / _RUN_OF_FORMAT_1))
    return guesser


def _with_run(guesser: Guesser, run: Run) -> Guesser:
    """Release 0.1.0 left the run as it was when another guesser was saved over the first."""
    data = guesser.card.data
    if run.labels != guesser.labels or run.provenance.get("training_sha256") != data.get("sha256"):
        return guesser
    whole = replace(guesser, held_out=run.noting(before_adapting="adapted_on_texts" in data))
    return whole.stopping_by(guesser.stopper, guesser.thresholds)
