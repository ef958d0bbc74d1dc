"""The pickers and tables that the results pages share. Every choice is kept in the URL."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from earlyguess_core.analysis.overview import trained_on
from earlyguess_core.analysis.published import EARLY_GUESSING, Published
from earlyguess_core.papers.corpora import CORPORA
from earlyguess_core.tables.writing import as_file

from . import catalogue, url
from .catalogue import Results
from .layout import PRIVATE_GUESSERS, note
from .look import scorer_title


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


def corpus_title(key: str) -> str:
    return f"{catalogue.title(key)} ({key.upper()})" if key in CORPORA else catalogue.title(key)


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
        parts.append(f"The paper's figures are for {choice.paper.model}. {choice.paper.difference}")
    else:
        parts.append("The paper does not use this corpus.")
    note(" ".join(parts))


def download(frame: pd.DataFrame, name: str, label: str = "Download as CSV") -> None:
    st.download_button(
        label,
        lambda: as_file(list(frame.columns), frame.itertuples(index=False)),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(frame: pd.DataFrame, name: str, headings: Mapping[str, str]) -> None:
    """The columns that have a heading. A heading that ends in % shows its shares as percentages."""
    shown = pd.DataFrame(
        {
            heading: frame[column] * 100 if heading.endswith("%") else frame[column]
            for column, heading in headings.items()
            if column in frame
        }
    )
    decimal = st.column_config.NumberColumn(format="%.1f")
    formats = {heading: decimal for heading, kind in shown.dtypes.items() if kind.kind == "f"}
    st.dataframe(shown, hide_index=True, column_config=formats, height="content", placeholder="–")
    download(shown.round(3), name)
