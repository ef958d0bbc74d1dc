"""The live page's controls: when to stop, and what that costs."""

import streamlit as st

from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_core.rules.thresholds import Level

from . import url
from .layout import note
from .look import rule_title
from .wording import words


def rule_controls(guesser: Guesser) -> tuple[str, int]:
    """The rule and the minimum length that the visitor chose."""
    row = st.container(horizontal=True, gap="medium")
    rules = ["learned", "confidence", "fixed", *PAPER_RULES, "full"]
    rule = url.one(row.selectbox, "When to stop", "rule", rules, format_func=rule_title, width=440)
    min_words = url.number(row.slider, "Read at least (words)", "min", 1, 15, default=1)
    levels, default = guesser.card.levels, guesser.thresholds["learned"]
    if rule == "learned" and len(levels) > 1:
        places = range(len(levels))
        usual = min(places, key=lambda place: abs(levels[place].threshold - default))
        ends = {0: "quick", len(levels) - 1: "careful", usual: "default"}
        place = url.one(
            row.select_slider,
            "From quick to careful",
            "care",
            places,
            usual,
            format_func=lambda place: ends.get(place, f"step {place + 1}"),
        )
        note(_cost(levels[place], min_words))
        rule = f"learned:{levels[place].threshold!r}"
    return ("fixed:1" if rule == "fixed" else rule), min_words


def _cost(level: Level, min_words: int) -> str:
    measured = (
        f"it reads {level.mean_words:.1f} words of a held-out text on average; "
        f"{level.changed:.1%} of its answers differ from the whole text's, which is expected "
        f"to cost {level.lost * 100:.1f} points of accuracy."
    )
    if min_words == 1:
        return f"At this setting {measured}"
    return (
        f"It never stops before {words(min_words)}, so it reads more than was measured for this "
        f"setting. With no minimum, {measured}"
    )
