"""The guessers and runs that a visitor can choose: the shipped ones, the host's, and their own."""

import gc
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.loading import load
from earlyguess_core.papers.corpora import CORPORA
from earlyguess_core.runs.run import Run
from earlyguess_core.runs.shipped import load_run, run_path, shipped_runs
from earlyguess_core.storage.bundled import GUESSERS_VARIABLE, bundled

OWN = "own"
# The live page's order; where two could read a text, the first is offered.
FAMILIES = ("gdi", "en", "aoc", "adi", "ili", "dsl")
_Result = TypeVar("_Result")


@dataclass(eq=False)
class Results:
    """A run, and what has been worked out from it. The figures outlast the run's stay in memory."""

    run: Callable[[], Run]
    _known: dict[Hashable, Any] = field(default_factory=dict)

    def of(
        self, analysis: Callable[..., _Result], *arguments: Hashable, **options: Hashable
    ) -> _Result:
        """``analysis(run, ...)``, once. Do not modify what it returns."""
        key = analysis, arguments, *options.items()
        if key not in self._known:
            self._known[key] = analysis(self.run(), *arguments, **options)
        found: _Result = self._known[key]
        return found


@dataclass(eq=False)
class Own:
    """A visitor's guesser. It lives in their session and nowhere else."""

    guesser: Guesser
    results: Results | None = None
    texts: list[str] | None = None  # of the held-out run


def own() -> Own | None:
    found: Own | None = st.session_state.get("own_guesser")
    return found


def _hosted() -> dict[str, Path]:
    paths = filter(None, os.environ.get(GUESSERS_VARIABLE, "").split(os.pathsep))
    return {f"hosted-{place}": Path(path) for place, path in enumerate(paths, 1)}


def title(key: str) -> str:
    """Plain text, which may be a user's."""
    if key in CORPORA:
        return CORPORA[key].title
    return "Your guesser" if key == OWN else _hosted()[key].stem


def guesser_keys() -> list[str]:
    return [OWN] * bool(own()) + [*_hosted(), *FAMILIES]


def guesser(key: str) -> Guesser:
    if key == OWN and (mine := own()):
        return mine.guesser
    return _load(str(_hosted().get(key, key)))


@st.cache_resource(show_spinner="Loading the guesser…")
def _load(source: str) -> Guesser:
    loaded = load(source)
    _settle()
    return loaded


@st.cache_resource(show_spinner="Getting ready. The very first start takes a few seconds…")
def _settle() -> None:
    """Compile the scoring loops, and keep the collector from walking the libraries at each key."""
    load(FAMILIES[0]).guess_one("grüezi")
    gc.collect()
    gc.freeze()


def corpus_keys() -> list[str]:
    """Whatever has a run. A shipped corpus stays listed, to say how to rebuild a missing one."""
    mine = own()
    hosted = [key for key in _hosted() if guesser(key).held_out]
    return [OWN] * bool(mine and mine.results) + [*hosted, *CORPORA]


def run_names(corpus: str) -> list[str]:
    if corpus not in CORPORA:
        return [str(guesser(corpus).card.settings.get("scorer", "ngram"))]
    return shipped_runs(corpus) or ["ngram"]


def results(corpus: str, name: str, split: str = "test") -> Results:
    """A user's guesser has one held-out run, which serves as both splits."""
    if corpus == OWN:
        if not (mine := own()) or not mine.results:
            raise EarlyGuessError("Your guesser is gone. Train it again under Your data.")
        return mine.results
    if corpus not in CORPORA:
        if not (run := guesser(corpus).held_out):
            raise EarlyGuessError("This guesser was saved without its held-out run.")
        return Results(lambda: run)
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
    from importlib.util import find_spec

    installed = all(find_spec(name) for name in ("torch", "transformers"))
    return installed and bundled("models", "gdi-transformer").is_dir()
