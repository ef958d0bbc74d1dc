"""The guessers and runs that a visitor can choose: the shipped ones, the host's, and their own."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import streamlit as st

from earlyguess_core.base.collector import spare_what_is_loaded
from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.loading import load
from earlyguess_core.guesser.warming import compile_in_background
from earlyguess_core.papers.corpora import CORPORA
from earlyguess_core.runs.run import Run
from earlyguess_core.runs.shipped import load_run, run_path, shipped_runs
from earlyguess_core.storage.bundled import GUESSERS_VARIABLE, bundled

from .families import ANY, SHIPPED, TYPED
from .job_worker import train_a_little
from .memory import collect
from .sessions import close_departed, visitor
from .visitors import Own

_RECENT_GUESSERS = 2  # the race takes two
_LOADING = "Loading the guesser…"


@dataclass(eq=False)
class Results:
    """A run, and what has been worked out from it. The figures outlast the run's stay in memory."""

    run: Callable[[], Run]
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def of[Result](
        self, analysis: Callable[..., Result], *arguments: Hashable, **options: Hashable
    ) -> Result:
        """``analysis(run, ...)``, once. Do not modify what it returns."""
        key = analysis, arguments, *options.items()
        return self.kept(key, lambda: analysis(self.run(), *arguments, **options))

    def kept[Result](self, key: Hashable, work: Callable[[], Result]) -> Result:
        """For what is made from other results."""
        if key not in self._known:
            self._known[key] = work()
        found: Result = self._known[key]
        return found


_held_out: WeakKeyDictionary[Guesser, Results] = WeakKeyDictionary()


def own(key: str) -> Own | None:
    return visitor().shelf.get(key)


def _hosted() -> dict[str, Path]:
    paths = filter(None, os.environ.get(GUESSERS_VARIABLE, "").split(os.pathsep))
    return {f"hosted-{place}": Path(path) for place, path in enumerate(paths, 1)}


def title(key: str) -> str:
    """Plain text, which may be a user's."""
    if key in CORPORA:
        return CORPORA[key].title
    if key in SHIPPED:
        return SHIPPED[key].title
    if path := _hosted().get(key):
        return path.stem
    return mine.name if (mine := own(key)) else key


def public_titles() -> set[str]:
    return {*map(title, [*_hosted(), *SHIPPED]), *(family.title for family in SHIPPED.values())}


def guesser_keys() -> list[str]:
    return [*visitor().shelf, *_hosted(), *SHIPPED]


def default_key() -> str:
    """The same for every visitor, so that a link without one means the same to all."""
    return next(iter(_hosted()), ANY)


def guesser(key: str) -> Guesser:
    if key in TYPED or key in _hosted():
        return _kept(_hosted().get(key, key)).guesser
    return mine.guesser if (mine := own(key)) else _recent(key).guesser


class _Loaded(NamedTuple):
    guesser: Guesser
    source: Path | str  # a host's path, or a shipped name
    stamp: object


def _stamp(source: Path | str) -> object:
    """Changes when a host's guesser is written again."""
    if not isinstance(source, Path):
        return None
    try:
        files = (path.stat() for path in (source, *source.glob("*")))
        return {(file.st_ino, file.st_mtime_ns, file.st_size) for file in files}
    except OSError:
        return None


@st.cache_resource(show_spinner=_LOADING, validate=lambda held: held.stamp == _stamp(held.source))
def _kept(source: Path | str) -> _Loaded:
    """A host's, and those that ``any`` shares and would hold anyway."""
    return _load(source)


@st.cache_resource(show_spinner=_LOADING, max_entries=_RECENT_GUESSERS)
def _recent(name: str) -> _Loaded:
    return _load(name)


def _load(source: Path | str) -> _Loaded:
    stamp = _stamp(source)  # first, so that a write during the load shows next time
    loaded = _Loaded(load(source), source, stamp)
    _settle()
    return loaded


@st.cache_resource(show_spinner=False)
def _settle() -> None:
    """Have the loops compiled, and keep the collector from walking the libraries at each key."""
    compile_in_background(train_a_little)
    spare_what_is_loaded()


def release() -> None:
    """Make room for a job's process. What visitors are still using loads again as they need it."""
    for cache in (_kept, _recent, _run, _results):
        cache.clear()
    close_departed()
    collect()


def corpus_keys() -> list[str]:
    """Whatever has a run. A shipped corpus stays listed, to say how to rebuild a missing one."""
    theirs = [key for key in (*visitor().shelf, *_hosted()) if guesser(key).held_out]
    return [*theirs, *CORPORA]


def run_names(corpus: str) -> list[str]:
    if corpus not in CORPORA:
        return [str(guesser(corpus).card.settings.get("scorer", "ngram"))]
    return shipped_runs(corpus) or ["ngram"]


def results(corpus: str, name: str, split: str = "test") -> Results:
    """A user's guesser has one held-out run, which serves as both splits."""
    if corpus not in CORPORA:
        theirs = guesser(corpus)
        if not (run := theirs.held_out):
            raise EarlyGuessError("This guesser was saved without its held-out run.")
        return _held_out.setdefault(theirs, Results(lambda: run))
    path, source = run_path(corpus, name, split), (corpus, name, split)
    # With the file's time in the key, a rebuilt or damaged run shows without a restart.
    return _results(source, path.stat().st_mtime_ns if path.exists() else 0)


@st.cache_resource(show_spinner=False, max_entries=100)
def _results(source: tuple[str, str | None, str], written: int) -> Results:
    return Results(partial(_run, source, written))


@st.cache_resource(show_spinner=False, max_entries=3)
def _run(source: tuple[str, str | None, str], written: int) -> Run:
    return load_run(source[0], source[1], split=source[2])


def has_transformer() -> bool:
    installed = all(find_spec(name) for name in ("torch", "transformers"))
    return installed and bundled("models", "gdi-transformer").is_dir()
