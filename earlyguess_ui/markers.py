"""The words that give each dialect away."""

from html import escape

import streamlit as st

from earlyguess_core.guesser.guesser import Guesser
lazy from earlyguess_core.analysis.markers import shipped_markers

from . import catalogue, url
from .families import SHIPPED, Varieties
from .layout import note

_SHOWN = 12


def markers(key: str, guesser: Guesser) -> None:
    """For a shipped guesser, or one that was trained here. A saved one holds no text."""
    own = catalogue.own(key)
    if key not in SHIPPED and not (own and own.has_markers):
        return
    if not url.flag(st.toggle, "Show the words that give each dialect away", "markers"):
        return
    about, table = Varieties.of(key, guesser), own.markers if own else shipped_markers(key)
    rows = (
        _row(about.with_language(column, about.names[column]), about.colours[column], found)
        for column, label in enumerate(guesser.labels)
        if (found := table.loc[table["label"] == label, "word"].tolist())
    )
    st.html(f'<dl style="margin:0">{"".join(rows)}</dl>')
    note(
        f"Common words of its {'held-out' if own else 'training'} texts that, read alone, put one "
        "dialect furthest ahead. The strongest come first."
    )


def _row(name: str, colour: str, words: list[str]) -> str:
    style = f"margin:0 0 0.6rem;padding-left:0.7rem;border-left:4px solid {colour}"
    listed = escape(" · ".join(words[:_SHOWN]))
    entry = f'<dt><b>{escape(name)}</b></dt><dd style="margin:0"><bdi>{listed}</bdi></dd>'
    return f'<div style="{style}">{entry}</div>'
