"""The words that give each dialect away."""

import streamlit as st

from earlyguess_core.guesser.guesser import Guesser

from . import url
from .families import Varieties
from .layout import note, text_table

_SHOWN = 12


def markers(key: str, guesser: Guesser) -> None:
    """For a shipped guesser."""
    if not url.flag(st.toggle, "Show the words that give each dialect away", "markers"):
        return
    from earlyguess_core.analysis.markers import shipped_markers  # not on a first answer's way

    about, table = Varieties.of(key, guesser), shipped_markers(key)
    rows = [
        (about.with_language(column, about.names[column]), " · ".join(found[:_SHOWN]))
        for column, label in enumerate(guesser.labels)
        if (found := table.loc[table["label"] == label, "word"].tolist())
    ]
    text_table(("Dialect", "Its markers, strongest first"), rows)
    note("Common words of its training texts that, read alone, put one dialect furthest ahead.")
