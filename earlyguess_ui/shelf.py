"""A visitor's guessers, each with where it came from and what can be done with it."""

import streamlit as st

from earlyguess_core.analysis.changes import before_and_after

from . import url
from .findings import marker_table
from .layout import note, plain, section, text_table, type_into
from .limits import limits
from .live import record
from .navigation import go
from .sessions import visitor
from .tables import file_stem
from .visitors import Own

_NOTES_SHOWN = 10


def shelf() -> None:
    held = list(visitor().shelf.values())
    if not held:
        return
    section(
        "Your shelf", f"{len(held)} of {limits().shelf} places. Download what you want to keep."
    )
    for own in held:
        with st.container(border=True, key=f"eg-shelf-{own.key}"):
            st.subheader(plain(own.name), anchor=False)
            note(own.origin)
            _buttons(own)
            with st.expander("What it knows, and how well", expanded=own is held[0]):
                _details(own)
            if fold := url.fold("The words that mark each dialect", f"markers-{own.key}"):
                with fold:
                    _markers(own)


def _details(own: Own) -> None:
    guesser = own.guesser
    note(f"Its labels: {', '.join(guesser.labels)}. {record(guesser)}")
    if guesser.card.change:
        text_table(("", "Before", "After"), before_and_after(guesser).itertuples(index=False))
    elif guesser.promise:
        note(guesser.promise)
    for warning in guesser.card.notes[:_NOTES_SHOWN]:
        st.warning(plain(warning))


def _markers(own: Own) -> None:
    if not own.has_markers:
        note("A saved guesser holds no text. Give it some under Use unlabelled text: Find markers.")
        return
    note(f"Among its {len(own.texts or ()):,} held-out texts.")
    marker_table(own.markers, own.guesser, own.name, own.key)


def _buttons(own: Own) -> None:
    mine, key = visitor(), own.key
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Type into it", f"type-{key}", type="primary", icon=":material/keyboard:"):
            type_into(key)
        if own.guesser.held_out and st.button(
            "See its results", f"results-{key}", icon=":material/monitoring:"
        ):
            go("Overview", corpus=key)
        st.download_button(
            "Download it",
            lambda: mine.shelf[key].guesser.to_bytes(),  # Streamlit must not keep the guesser alive
            f"{file_stem(own.name)}.zip",
            "application/zip",
            f"download-{key}",
            on_click="ignore",
            icon=":material/download:",
        )
        with st.popover("Forget it", type="tertiary", key=f"forget-{key}"):
            note(f"“{own.name}” will be gone for good, unless you have downloaded it.")
            st.button("Yes, forget it", f"sure-{key}", on_click=mine.forget, args=(key,))
