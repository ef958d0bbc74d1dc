"""The live guesser: what was typed goes in, and a view comes out."""

from typing import Any

import streamlit as st

from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.verdict import Claim, members, verdict

from . import catalogue, url, wording
from .examples import EXAMPLES
from .families import ANY, SHIPPED, TYPED, Varieties, family_of
from .typing_box import Typed, last_typed, send_view, typing_box
from .view import picture

PRIVACY = "What you type is scored on the server, which neither logs nor keeps it."
_RIVAL = "gdi-transformer"


def live_box(key: str, rule: str, min_words: int, race: bool) -> None:
    guesser = catalogue.guesser(key)
    about = Varieties.of(key, guesser)
    examples = [
        {
            "name": about.with_language(column, about.names[column]),
            "colour": about.colours[column],
            "text": text,
            "gloss": gloss,
            "caption": f"Written as {about.names[column]}: “{gloss}”",
        }
        for label, text, gloss in EXAMPLES.get(key, [])
        for column in [guesser.labels.index(label)]
    ]
    prompt = "Type as you would to a friend…"
    if key != ANY:
        prompt = f"Type in {family_of(key).language}…"
    known = [family_of(each).title or each for each in about.keys]
    with st.container(gap=None):
        typing_box({"family": key, "prompt": prompt, "examples": examples, "known": known})
        _answer(key, rule, min_words, race)


@url.fragment
def _answer(key: str, rule: str, min_words: int, race: bool) -> None:
    """Runs on every key, alone, so nothing else on the page is redrawn."""
    if key not in catalogue.guesser_keys():  # forgotten in another tab
        st.rerun(scope="app")
    typed = last_typed()
    data = live_view(key, catalogue.guesser(key), typed, rule, min_words)
    if race:  # the slider's thresholds belong to the n-gram guesser
        own_rule = "learned" if rule.startswith("learned") else rule
        data["rival"] = live_view(key, catalogue.guesser(_RIVAL), typed, own_rule, min_words)
    if (wanted := send_view(data, typed)) in TYPED:
        url.choose(family=wanted)


def live_view(
    key: str, guesser: Guesser, typed: Typed, rule: str = "learned", min_words: int = 1
) -> dict[str, Any]:
    about, trace = Varieties.of(key, guesser), guesser.trace([typed.text])
    complete = len(typed.text[: typed.settled].split())
    chosen = guesser.rule(rule, min_words)
    found = verdict(trace, chosen, complete, guesser.label_sets, about.families, ended=typed.ended)
    added = guesser.effects(trace).log_odds
    data = picture(trace, typed.text.split(), complete, found, about, added)
    if found.said.claim is not Claim.NONE_OF_THESE:
        return data | wording.live(found, about, typed.ended)._asdict()
    language = (guesser if len(about.keys) > 1 else catalogue.guesser(ANY)).language(typed.text)
    if language and language.name in TYPED and language.name != key:
        data["offer"] = {"key": language.name, "title": TYPED[language.name].title}
    return data | wording.refused(key, language, found, about)._asdict()


def about_the_data(key: str, guesser: Guesser) -> str:
    about, data = [PRIVACY], guesser.card.data
    if key in SHIPPED:
        about.append("The examples are model-written. Maps are made with Natural Earth.")
    if "credit" in data:
        about.append(f"Data: {data['credit']}; {data.get('licence')}.")
    if key == ANY:
        about.append("Choose a language to see whose data it learned from.")
    if key == "ili":
        about.append("Trained on its dev file only.")
    return " ".join(about)


def record(guesser: Guesser) -> str:
    """How often this guesser is right, from its card."""
    scores, labels = guesser.card.scores, len(guesser.labels)
    split, texts = ("test", "test") if "test_accuracy" in scores else ("dev", "held-out")
    wanted = [f"{split}_{name}" for name in ("texts", "accuracy")]
    if members(guesser):
        return "Each language has a guesser of its own. Choose one to see how often it is right."
    if not all(name in scores for name in wanted):
        return "This guesser has not been scored since it was changed."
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
