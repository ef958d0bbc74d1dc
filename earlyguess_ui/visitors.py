"""What the server holds for each browser, how much of it there may be, and when it goes."""

import secrets
import threading
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

lazy import pandas as pd

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.tables import Table

from .jobs import Job
from .limits import duration, limits

# When the server is full, what has lain unused this long makes room for someone who is here.
_AWAY_WHEN_FULL_SECONDS, _IDLE_WHEN_FULL_SECONDS = 120, 3600
_visitors: dict[str, Visitor] = {}
_lock = threading.RLock()


def _key() -> str:
    return secrets.token_hex(6)


@dataclass(eq=False)
class Own:
    """A guesser on a visitor's shelf."""

    name: str
    origin: str  # a sentence
    guesser: Guesser
    size: int  # bytes of memory, roughly
    texts: list[str] | None = None  # of the held-out run
    key: str = field(default_factory=_key)

    @property
    def has_markers(self) -> bool:
        return bool(self.texts and self.guesser.held_out)

    @cached_property
    def markers(self) -> pd.DataFrame:
        """Of its held-out texts."""
        assert self.texts and self.guesser.held_out
        return self.guesser.markers(self.texts, labels=self.guesser.held_out.gold)


@dataclass(eq=False)
class Upload:
    """A file, with what its visitor chose about it. A widget forgets both when the page changes."""

    name: str
    data: bytes
    choices: dict[str, Any] = field(default_factory=dict)
    table: Table | None = None
    read_with: dict[str, Any] | None = None  # the options that gave ``table``
    sheets: list[str] = field(default_factory=list)
    found: dict[str, tuple[object, Any]] = field(default_factory=dict)  # what gave it, and a result
    size: int = 0
    key: str = field(default_factory=_key)


class News(NamedTuple):
    """Shown on every page until it is dismissed."""

    headline: str
    detail: str = ""
    guesser: str | None = None  # the key of the one that it is about


@dataclass(eq=False)
class Visitor:
    shelf: dict[str, Own] = field(default_factory=dict)  # newest first; replaced, never modified
    uploads: dict[str, Upload] = field(default_factory=dict)
    job: Job | None = None
    news: News | None = None
    connected: float = field(default_factory=time.monotonic)  # when a tab was last known open
    used: float = field(default_factory=time.monotonic)

    @property
    def busy(self) -> bool:
        job = self.job
        return job is not None and job.running

    @property
    def size(self) -> int:
        things: list[Own | Upload] = [*self.shelf.values(), *self.uploads.values()]
        return sum(thing.size for thing in things)

    @property
    def free_places(self) -> int:
        """On the shelf. A running job has one set aside."""
        return limits().shelf - len(self.shelf) - int(self.busy)

    def check_place(self) -> None:
        if self.free_places < 1:
            raise EarlyGuessError(
                f"Your shelf has room for {limits().shelf} guessers. To add another, first "
                "download and forget one of them."
            )

    def shelve(self, own: Own, taken: Container[str]) -> None:
        """Its name gets a number if it is on the shelf already, or ``taken``."""
        with _lock:
            name, number = own.name, 1
            while own.name in taken or any(own.name == each.name for each in self.shelf.values()):
                number += 1
                own.name = f"{name} ({number})"
            self.shelf = {own.key: own, **self.shelf}
        self.news = News(f"“{own.name}” is ready", own.origin, own.key)

    def forget(self, key: str) -> None:
        with _lock:
            self.shelf = {other: own for other, own in self.shelf.items() if other != key}
        if self.news and self.news.guesser == key:
            self.news = None

    def start(self, job: Callable[[], Job]) -> None:
        """One job at a time: a second click on its button does nothing."""
        with _lock:
            if not self.busy:
                self.check_place()
                make_room(self, limits().guesser_bytes)
                self.job, self.news = job(), None

    def clear(self) -> None:
        if job := self.job:
            job.cancel()
        self.shelf, self.uploads, self.job = {}, {}, None


def _cleared(why: str) -> News:
    return News("Your files and guessers were cleared", why)


def find(token: str, *, held: bool = False) -> Visitor:
    """The visitor whose browser has this secret. ``held``: it remembers leaving things here."""
    with _lock:
        if token not in _visitors:
            why = (
                f"They are kept for {duration(limits().keep_seconds)} after you leave, and not "
                "past a restart of the server."
            )
            _visitors[token] = Visitor(news=_cleared(why) if held else None)
        visitor = _visitors[token]
        visitor.connected = visitor.used = time.monotonic()
        return visitor


def make_room(visitor: Visitor, size: int) -> None:
    """For ``size`` more bytes, at the cost of those who have left if need be, or else refuse."""
    with _lock:
        now = time.monotonic()
        others = [each for each in _visitors.values() if each is not visitor]
        gone = [
            each
            for each in sorted(others, key=lambda each: each.used)
            if each.size
            and (
                now - each.connected > _AWAY_WHEN_FULL_SECONDS
                or now - each.used > _IDLE_WHEN_FULL_SECONDS
            )
        ]
        promised = sum(each.busy for each in (visitor, *others)) * limits().guesser_bytes
        held = sum(each.size for each in (visitor, *others))
        lacking = held + promised + size - limits().held_bytes
        if lacking > sum(each.size for each in gone):
            raise EarlyGuessError(
                "This server holds as much for its visitors as it has room for. Remove a file or "
                "a guesser of yours, try again in a few minutes, or run `earlyguess app` on your "
                "own machine."
            )
        for each in gone:
            if lacking > 0:
                lacking -= each.size
                each.clear()
                each.news = _cleared("They had lain unused, and the server needed the room.")


def expire(connected: Container[str | None]) -> int:
    """Drop whoever has been away too long, given the tokens with a tab open. Returns their size."""
    with _lock:
        now, freed = time.monotonic(), 0
        for token, visitor in list(_visitors.items()):
            if token in connected:
                visitor.connected = now
            elif now - visitor.connected > limits().keep_seconds:
                freed += visitor.size
                _visitors.pop(token).clear()
        return freed
