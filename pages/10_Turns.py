"""Following a change of speaker: accuracy and delay against the length of a turn."""

import streamlit as st

from earlyguess_core.analysis.conversations import by_turn_length
from earlyguess_ui import charts
from earlyguess_ui.controls import filters, pick_run, set_up
from earlyguess_ui.layout import lead, note, page, section
from earlyguess_ui.look import ACCENT, PALETTE
from earlyguess_ui.tables import table

TURN = "Words in a turn, on average"
HEADINGS = {
    "turn_words": "Turn (words)",
    "accuracy": "Right, live %",
    "segments_accuracy": "Right, afterwards %",
    "delay": "Delay (words)",
    "missed": "Turns missed %",
    "changes": "Changes reported per real one",
}

with page("Turns", "When the speaker changes"):
    with filters():
        choice = pick_run()
    rows = choice.results.of(by_turn_length)
    turns, usual = rows["turn_words"], rows.set_index("turn_words").loc[50]
    lead(
        f"On {choice.title}, with turns of about 50 words, {usual['accuracy']:.0%} of words get "
        f"their speaker's dialect as they arrive, and {usual['segments_accuracy']:.0%} once the "
        f"text is finished. A new speaker is typically named after {usual['delay']:.0f} words."
    )
    left, right = st.columns(2, gap="large")
    with left:
        section("Words labelled right")
        series = [
            charts.dotted("As they arrive", turns, rows["accuracy"], ACCENT),
            charts.dotted("Afterwards", turns, rows["segments_accuracy"], PALETTE[8]),
        ]
        charts.plot(series, "right", TURN, "Words", height=320, y={"range": [0, 1.02]})
    with right:
        section("Delay")
        hover = "%{x}: %{y:.0f} words"
        delay = charts.dotted("Median, of the turns named", turns, rows["delay"], ACCENT)
        axis = {"tickformat": "~g", "rangemode": "tozero"}
        series = [delay | {"hovertemplate": hover}]
        charts.plot(series, "delay", TURN, "Words until it is named", height=320, y=axis)
    note(
        "Each conversation is made up of this run's texts, with a change of dialect at every "
        "turn. Short turns have a short delay only because the rest are missed: they end before "
        "they are named. A run holds no words, so these are estimates from its scores; a guesser "
        "that follows real text may do a few points better, and a neural one cannot follow."
    )
    table(rows, "turns", HEADINGS, choice.about)
    set_up(choice)
