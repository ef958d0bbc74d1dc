"""Opening a shipped or a saved guesser."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from pathlib import Path
from typing import IO
from weakref import WeakValueDictionary

from ..calibrator.label_sets import LabelSets
from ..calibrator.router import Router
from ..calibrator.scope import Scope
from ..calibrator.temperature import Calibrator
from ..errors import EarlyGuessError
from ..fragmenter.cleaning import Cleaner
from ..rules.labels import read_labels
from ..rules.stopper import Stopper
from ..rules.thresholds import read_thresholds
from ..runs.run import Run, read_run
from ..scorer import Scorer, families, scorer_class
from ..scorer.families import FamilyScorer
from ..storage import container
from ..storage.bundled import bundled, shipped_guessers
from ..storage.destination import CARD
from ..storage.files import PathLike
from ..storage.parts import Parts
from .card import Card
from .guesser import Guesser
from .memory import Memory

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
        guesser = _unpack(parts)
        run_is_beside = "memory" not in parts.settings
    if run_is_beside and isinstance(found, Path) and (found / _RUN_OF_FORMAT_1).is_file():
        return _with_run(guesser, read_run(found / _RUN_OF_FORMAT_1))
    return guesser


def _unpack(parts: Parts) -> Guesser:
    """The reverse of ``Guesser.pack``. Format 1 lacks the optional parts."""
    labels, saved = read_labels(parts), parts.settings
    held_out = Run.unpack(parts.child("held_out")) if "held_out" in saved else None
    if held_out and held_out.labels != labels:
        raise ValueError("its held-out run has other labels")
    card = Card.unpack(parts.child("card"))
    if not set(card.expected) <= set(labels):
        raise ValueError("it expects labels that it does not have")
    if card.mix and len(card.mix.shares) != len(labels):
        raise ValueError("its mix is of other labels")
    sets = LabelSets.unpack(parts.child("label_sets")) if "label_sets" in saved else LabelSets()
    return Guesser(
        labels,
        Cleaner.unpack(parts.child("cleaner")),
        *_scorer_and_scope(parts, labels),
        Calibrator.unpack(parts.child("calibrator"), len(labels)),
        Stopper.unpack(parts.child("stopper"), len(labels)),
        read_thresholds(parts, card.usual_words()),
        card,
        Memory.unpack(parts.child("memory")) if "memory" in saved else Memory(),
        held_out,
        label_sets=sets,
    ).with_possible_families()


def _scorer_and_scope(
    parts: Parts, labels: tuple[str, ...]
) -> tuple[Scorer | FamilyScorer, Scope | Router]:
    scorer, scope = parts.child("scorer"), parts.child("scope")
    if (kind := parts.value("scorer_name", str)) != families.NAME:
        return scorer_class(kind).unpack(scorer, len(labels)), Scope.unpack(scope)
    of_families = FamilyScorer.unpack(scorer, Router.unpack(scope), shipped_member)
    if of_families.labels != labels:
        raise ValueError("its families have other labels")
    return of_families, of_families.router


def _with_run(guesser: Guesser, run: Run) -> Guesser:
    """Release 0.1.0 left the run as it was when another guesser was saved over the first."""
    data = guesser.card.data
    if run.labels != guesser.labels or run.provenance.get("training_sha256") != data.get("sha256"):
        return guesser
    whole = replace(guesser, held_out=run.noting(before_adapting="adapted_on_texts" in data))
    return whole.stopping_by(guesser.stopper, guesser.thresholds)
