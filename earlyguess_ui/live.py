"""The live guesser: what was typed goes in, and a view comes out."""

from typing import Any

import streamlit as st

from earlyguess_core.fragmenter.fragments import fragment
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.rules.rule import PAPER_RULES, SURELY_IN_SCOPE

from . import catalogue, url
from .examples import EXAMPLES
from .layout import note
from .limits import TYPED_CHARACTERS
from .look import rule_title
from .typing_box import Typed, last_typed, send_view, typing_box
from .view import view

_RIVAL = "gdi-transformer"


def live_box(family: str, rule: str, min_words: int, race: bool) -> None:
    with st.container(gap=None):
        typing_box()
        _answer(family, rule, min_words, race)


@st.fragment
def _answer(family: str, rule: str, min_words: int, race: bool) -> None:
    """Runs on every key, alone, so nothing else on the page is redrawn."""
    if family not in catalogue.guesser_keys():  # forgotten in another tab
        st.rerun(scope="app")
    typed, guesser = last_typed(), catalogue.guesser(family)
    too_long = len(typed.text) > TYPED_CHARACTERS
    read = typed._replace(text="") if too_long else typed
    data = _view(guesser, read, rule, min_words, family)
    if too_long:
        data |= {"state": "none", "headline": "That is too long to read here"}
        data["detail"] = (
            f"The limit is {TYPED_CHARACTERS:,} characters. Under Your data, you can guess a file."
        )
    elif data["state"] == "none" and (other := _family_that_fits(typed.text, family)):
        data["offer"] = {"key": other, "title": catalogue.title(other)}
    if race:  # the slider's thresholds belong to the n-gram guesser
        own_rule = "learned" if rule.startswith("learned") else rule
        data["rival"] = _view(catalogue.guesser(_RIVAL), read, own_rule, min_words, family)
    data["examples"] = [
        {
            "name": guesser.card.name_of(label),
            "label": guesser.labels.index(label),
            "text": text,
            "gloss": gloss,
        }
        for label, text, gloss in EXAMPLES.get(family, [])
    ]
    data |= {"family": family, "prompt": f"Type some {_language(family)}…", "serial": typed.serial}
    if wanted := send_view(data):
        url.choose(family=wanted)


def _language(family: str) -> str:
    own = {
        "adi": "Arabic",
        "aoc": "Arabic",
        "ili": "Hindi or a neighbour",
        "dsl": "text in one of these languages",
    }
    if family in catalogue.FAMILIES:
        return own.get(family, catalogue.title(family))
    return "text in one of its varieties"


def _view(guesser: Guesser, typed: Typed, rule: str, min_words: int, family: str) -> dict[str, Any]:
    complete = len(typed.text[: typed.settled].split())
    trace, chosen = guesser.trace([typed.text]), guesser.rule(rule, min_words)
    return view(
        trace, typed.text.split(), complete, chosen, guesser.card.name_of, _language(family)
    )


def _family_that_fits(text: str, current: str) -> str | None:
    for key in catalogue.FAMILIES:
        other = catalogue.guesser(key)
        if (
            key != current
            and other.scope.score(fragment([text], other.cleaner))[0][-1] >= SURELY_IN_SCOPE
        ):
            return key
    return None


def rule_controls(guesser: Guesser, family: str) -> tuple[str, int]:
    """The rule and the minimum length that the visitor chose."""
    row = st.container(horizontal=True, gap="medium")
    rules = ["learned", "confidence", "fixed", *PAPER_RULES, "full"]
    rule = url.one(row.selectbox, "When to stop", "rule", rules, format_func=rule_title)
    min_words = url.number(row.slider, "Read at least (words)", "min", 1, 15, default=1)
    levels, default = guesser.card.levels, guesser.thresholds["learned"]
    if rule == "learned" and len(levels) > 1:
        usual = min(range(len(levels)), key=lambda place: abs(levels[place].threshold - default))
        ends = {0: "quick", len(levels) - 1: "careful", usual: "default"}

        def name(place: int) -> str:
            return ends.get(place, f"{levels[place].mean_words:.1f} words, step {place + 1}")

        place = url.one(
            row.select_slider,
            "From quick to careful",
            "care",
            range(len(levels)),
            usual,
            format_func=name,
        )
        level = levels[place]
        note(
            f"At this setting it reads {level.mean_words:.1f} words of a held-out text on average; "
            f"{level.changed:.1%} of its answers differ from the whole text's, which is expected "
            f"to cost {level.lost * 100:.1f} points of accuracy."
        )
        rule = f"learned:{level.threshold!r}"
    return ("fixed:1" if rule == "fixed" else rule), min_words


def record(guesser: Guesser) -> str:
    """How often this guesser is right, from its card."""
    scores, labels = guesser.card.scores, len(guesser.labels)
    split, texts = ("test", "test") if "test_accuracy" in scores else ("dev", "held-out")
    wanted = [f"{split}_{name}" for name in ("texts", "accuracy")]
    if not all(name in scores for name in wanted):
        return "This guesser has not been scored since it was adapted."
    sentence = (
        f"On {scores[wanted[0]]:,.0f} {texts} texts this guesser is right {scores[wanted[1]]:.0%} "
        "of the time when it reads everything"
    )
    early: list[Any] = [
        scores.get(f"{split}_{name}") for name in ("early_accuracy", "early_words", "words")
    ]
    if None not in early:
        sentence += ", and {:.0%} by its default rule, after {:.1f} of {:.1f} words".format(*early)
    sentence += f". Picking one of its {labels} at random gives {1 / labels:.0%}."
    return f"{sentence} {guesser.held_out.caveat}" if guesser.held_out else sentence
