"""The pickers that the results pages share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

from earlyguess_core.analysis.overview import trained_on
from earlyguess_core.analysis.published import EARLY_GUESSING, Published
from earlyguess_core.papers.corpora import CORPORA, PAPER_CORPORA

from . import catalogue, url
from .catalogue import Results
from .layout import PRIVATE_GUESSERS, note
from .look import scorer_title

# The two ways of counting, for a download to say.
DEPLOYED: dict[str, object] = {"counting": "deployed"}
PUBLISHED: dict[str, object] = {"counting": "published"}


class Choice(NamedTuple):
    corpus: str
    name: str
    results: Results

    @property
    def paper(self) -> Published | None:
        return EARLY_GUESSING.get(self.corpus)

    @property
    def title(self) -> str:
        return corpus_title(self.corpus)

    @property
    def about(self) -> dict[str, object]:
        """For a download. A visitor's guesser goes by its name, since its code says nothing."""
        return {
            "corpus": self.corpus if self.corpus in CORPORA else self.title,
            "scorer": self.name,
        }


def corpus_title(key: str) -> str:
    is_acronym = key in (*PAPER_CORPORA, "dsl")
    return f"{catalogue.title(key)} ({key.upper()})" if is_acronym else catalogue.title(key)


def pick_corpus(keys: Sequence[str] | None = None) -> str:
    options = keys or catalogue.corpus_keys()
    shared = next(key for key in options if not catalogue.own(key))
    return url.one(
        st.selectbox,
        "Corpus",
        "corpus",
        options,
        shared,
        format_func=corpus_title,
        hint=PRIVATE_GUESSERS,
        width=290,
    )


def pick_run() -> Choice:
    """Call it inside ``filters``."""
    corpus = pick_corpus()
    names = catalogue.run_names(corpus)
    name = url.one(st.selectbox, "Scorer", "scorer", names, format_func=scorer_title, width=230)
    return Choice(corpus, name, catalogue.results(corpus, name))


def filters() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def set_up(choice: Choice) -> None:
    """What the run was trained on, and how that differs from the paper."""
    parts = [f"Trained on: {choice.results.of(trained_on)}"]
    if choice.corpus not in CORPORA:
        parts.append(
            "These are held-out texts, on which the rule was also set: new text may do worse."
        )
        parts.append(choice.results.run().caveat)
    elif choice.paper:
        parts.append(f"The paper's best model is {choice.paper.model}. {choice.paper.difference}")
    else:
        parts.append("The paper does not use this corpus.")
    note(" ".join(parts))
