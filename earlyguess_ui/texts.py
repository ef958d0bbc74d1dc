"""The texts behind a run, which the run itself does not hold."""

import streamlit as st

from earlyguess_core.base.arrays import sample_texts
from earlyguess_core.base.inputs import digest
from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.papers import corpora
from earlyguess_core.papers.fetching import fetch
from earlyguess_core.runs.run import Run

from . import catalogue
from .layout import note, progress_bar


def texts_of(corpus: str, run: Run) -> list[str] | None:
    """None if they are not here; the visitor is then told why, or offered the download."""
    if corpus not in corpora.CORPORA:
        if corpus == catalogue.OWN and (mine := catalogue.own()):
            return mine.texts
        note("A saved run holds no text, so the words are shown by number.")
        return None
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
    sample = run.provenance.get("sample", {})
    return _test_texts(
        corpus, run.provenance.get("texts_sha256"), sample.get("words"), sample.get("seed")
    )


@st.cache_resource(show_spinner=False, max_entries=2)
def _test_texts(
    corpus: str, expected: str | None, words: int | None, seed: int | None
) -> list[str]:
    texts = corpora.read(corpus, "test").texts
    if digest(texts) != expected:
        raise EarlyGuessError(
            f"The test file of {corpus} is not the one that this run scored. Delete it and run "
            f"`earlyguess data fetch {corpus}`."
        )
    if words is None or seed is None:
        return texts
    return [
        texts[text] for text in sample_texts([len(each.split()) for each in texts], words, seed)
    ]
