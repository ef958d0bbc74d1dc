"""The live guesser, and Streamlit's entry point."""

import streamlit as st

from earlyguess_ui import catalogue, url
from earlyguess_ui.layout import note, page, problems
from earlyguess_ui.live import about_the_data, live_box, record
from earlyguess_ui.markers import markers
from earlyguess_ui.picker import offer_the_papers, pick_guesser
from earlyguess_ui.stopping import rule_controls

with page("Live", "Which dialect is this? A few words will do."):
    family = pick_guesser()
    guesser = catalogue.guesser(family)
    stage = st.container()

    with st.container(border=True):
        rule, min_words = rule_controls(guesser)
        race = family == "gdi" and catalogue.has_transformer()
        race = race and url.flag(st.toggle, "Race it against a small transformer", "race")
    with stage:
        live_box(family, rule, min_words, race)
    with problems():
        markers(family, guesser)
    offer_the_papers()
    note(f"{record(guesser)} {guesser.promise or ''}")
    note(about_the_data(family, guesser))
