"""The live guesser, and Streamlit's entry point."""

import streamlit as st

from earlyguess_ui import catalogue, url
from earlyguess_ui.layout import PRIVATE_GUESSERS, note, page, plain
from earlyguess_ui.live import live_box, record, rule_controls

with page("Live", "Which dialect is this? A few words will do."):
    families = catalogue.guesser_keys()
    family = url.one(
        st.pills,
        "Language family",
        "family",
        families,
        format_func=lambda key: plain(catalogue.title(key)),
        hint=PRIVATE_GUESSERS,
        label_visibility="collapsed",
    )
    guesser = catalogue.guesser(family)
    stage = st.container()

    with st.container(border=True):
        rule, min_words = rule_controls(guesser, family)
        race = family == "gdi" and catalogue.has_transformer()
        race = race and url.flag(st.toggle, "Race it against a small transformer", "race")
    with stage:
        live_box(family, rule, min_words, race)
        note(f"{record(guesser)} {guesser.promise or ''}")

    data = guesser.card.data
    about = "What you type is scored on the server, and is neither logged nor kept."
    if "credit" in data:
        about += f" The examples are model-written. Data: {data['credit']}; {data.get('licence')}."
    if family == "ili":
        about += " Trained on its dev file only."
    note(about)
