"""The ways that a guesser gets onto a visitor's shelf."""

import io
import sys
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.loading import load
from earlyguess_core.tables import LabelledRows

from . import catalogue
from .jobs import Job
from .limits import limits
from .sessions import visitor
from .visitors import Own, make_room

_NAME_LENGTH = 60
# A guesser in use over its saved arrays: 3.0 to 3.7 for the shipped ones, by tracemalloc.
_IN_USE = 3.5


def train(rows: LabelledRows, name: str, file: str) -> None:
    name = _tidied(name)
    settings = {"max_ngrams": min(600_000, limits().ngram_cells // len(set(rows.labels)))}
    arguments = rows._asdict() | {"name": name, "settings": settings}
    origin = f"Trained on {len(rows.texts):,} texts from {file}."
    _start(f"Training “{name}”", {"action": "train", "arguments": arguments}, name, origin)


def adapt(key: str, texts: list[str], file: str) -> None:
    _change(key, "adapt", {"texts": texts}, file, "Adapting", "adapted")


def calibrate(key: str, texts: list[str], file: str, *, adapt: bool, **goal: float) -> None:
    words = (
        ("Adapting and calibrating", "adapted and calibrated")
        if adapt
        else ("Calibrating", "calibrated")
    )
    _change(key, "calibrate", {"texts": texts, "adapt": adapt, **goal}, file, *words)


def open_saved(data: bytes, file: str) -> None:
    mine = visitor()
    mine.check_place()
    guesser = load(io.BytesIO(data), max_bytes=limits().guesser_bytes, scorers=limits().scorers)
    own = Own(_tidied(Path(file).stem), f"Opened from {file}.", guesser, _size(guesser, ()))
    make_room(mine, own.size)
    mine.shelve(own, catalogue.public_titles())


def _change(
    key: str, action: str, arguments: dict[str, Any], file: str, doing: str, done: str
) -> None:
    title, source = catalogue.title(key), catalogue.own(key)
    packed = b64encode(catalogue.guesser(key).to_bytes()).decode()
    _start(
        f"{doing} “{title}”",
        {"action": action, "arguments": arguments, "guesser": packed},
        f"{_tidied(title)}, {done}",
        f"Made by {doing.lower()} “{title}” on {len(arguments['texts']):,} texts from {file}.",
        source.texts if source else None,
    )


def _start(
    title: str, request: dict[str, Any], name: str, origin: str, texts: list[str] | None = None
) -> None:
    """``texts`` are those of the held-out run, if the job keeps the run of an earlier guesser."""
    mine, taken = visitor(), catalogue.public_titles()

    def finish(result: dict[str, Any]) -> None:
        guesser, held_out = load(io.BytesIO(b64decode(result["guesser"]))), result["texts"] or texts
        story = " ".join([origin, *result["notes"]])
        mine.shelve(Own(name, story, guesser, _size(guesser, held_out or ()), held_out), taken)

    mine.start(partial(Job, title, request, finish))
    catalogue.release()


def _tidied(name: str) -> str:
    return " ".join(name.split())[:_NAME_LENGTH] or "guesser"


def _size(guesser: Guesser, texts: Sequence[str]) -> int:
    arrays = sum(array.nbytes for array in guesser.pack().arrays.values())
    return int(_IN_USE * arrays) + sum(map(sys.getsizeof, texts))
