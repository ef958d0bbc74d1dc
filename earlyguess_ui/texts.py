"""The texts behind a run, which the run itself does not hold."""

import streamlit as st

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.papers import corpora
from earlyguess_core.papers.fetching import fetch
from earlyguess_core.papers.run_texts import run_texts
from earlyguess_core.runs.run import Run

from . import catalogue
from .layout import note, progress_bar


def texts_of(corpus: str, run: Run) -> list[str] | None:
    """None if they are not here; the visitor is then told why, or offered the download."""
    if corpus not in corpora.CORPORA:
        if (mine := catalogue.own(corpus)) and mine.texts:
            return mine.texts
        note("A saved run holds no text, so the words are shown by number.")
        return None
    try:
        return _shipped_texts(corpus, run)
    except EarlyGuessError as error:  # where the server keeps its files is no visitor's business
        raise EarlyGuessError(str(error).replace(str(corpora.data_folder()), "corpora")) from None


def _shipped_texts(corpus: str, run: Run) -> list[str] | None:
    about = corpora.CORPORA[corpus]
    if not corpora.is_here(corpus, "test"):
        note(
            f"The words are shown by number until the corpus is here. {about.credit}; "
            f"{about.licence}."
        )
        if not st.button("Download the corpus", type="primary", icon=":material/download:"):
            return None
        fetch(corpus, split="test", progress=progress_bar())
        st.rerun()
    return _test_texts(corpus, run.provenance.get("texts_sha256"), run.sampling, run)


@st.cache_resource(show_spinner=False, max_entries=2)
def _test_texts(corpus: str, digest: object, sample: object, _run: Run) -> list[str]:
    """``digest`` and ``sample`` are the cache's key: runs that agree in them share their texts."""
    return run_texts(corpus, _run)
