"""The live guesser, and Streamlit's entry point."""

import streamlit as st

from earlyguess_ui import catalogue
from earlyguess_ui.layout import note, page, plain, say_if_missing
from earlyguess_ui.live import live_box, record, rule_controls

with page("Live", "Which dialect is this? A few words will do."):
    families = catalogue.guesser_keys()
    say_if_missing("family", (plain(catalogue.title(key)) for key in families))
    if (wanted := st.session_state.pop("wanted_family", None)) in families:
        st.session_state["family"] = wanted
    family = st.pills(
        "Language family",
        families,
        default=families[0],
        required=True,
        format_func=lambda key: plain(catalogue.title(key)),
        key="family",
        bind="query-params",
        label_visibility="collapsed",
    )
    guesser = catalogue.guesser(family)
    stage = st.container()

    with st.container(border=True):
        rule, min_words = rule_controls(guesser, family)
        race = family == "gdi" and catalogue.has_transformer()
        race = race and st.toggle("Race it against a small transformer", key="race")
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
