"""The Conversation view: a transcript goes in, and its turns come out."""

from itertools import pairwise
from typing import Any

import streamlit as st

from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.rules.trace import UND

from . import catalogue, url, wording
from .dialogues import DIALOGUES
from .families import Varieties
from .look import ACCENT, PALETTE
from .typing_box import Typed, conversation_box, last_typed, send_view
from .view import direction

_EMPTY = wording.Words(
    "empty",
    "Paste a conversation, or play an example",
    "It follows who is speaking, word by word, with no names or line breaks to help.",
)


def conversation(key: str) -> None:
    catalogue.guesser(key).follow()  # one that cannot follow says so before anything is pasted
    examples = [
        {
            "name": each.title,
            "colour": ACCENT,
            "text": "\n".join(each.turns),
            "gloss": each.speakers,
            "caption": f"Written as {each.speakers}.",
        }
        for each in DIALOGUES.get(key, [])
    ]
    with st.container(gap=None):
        conversation_box(
            {"family": key, "prompt": "Paste or type a transcript…", "examples": examples}
        )
        _answer(key)


@url.fragment
def _answer(key: str) -> None:
    if key not in catalogue.guesser_keys():  # forgotten in another tab
        st.rerun(scope="app")
    typed = last_typed()
    send_view(conversation_view(key, catalogue.guesser(key), typed), typed)


def conversation_view(key: str, guesser: Guesser, typed: Typed) -> dict[str, Any]:
    """The turns as they look in hindsight, each cut where the follower's answer changed."""
    words, about = typed.text.split(), Varieties.of(key, guesser)
    if not words:
        return {"turns": [], "colours": [], "direction": "auto", **_EMPTY._asdict()}
    columns = {label: column for column, label in enumerate(guesser.labels)} | {UND: -1}
    names = [about.with_language(*each) for each in enumerate(about.names)] + ["None of these"]
    followed, segments = guesser.followed(typed.text), guesser.segments(typed.text)
    heard = [columns[label] for label in followed["label"]]
    changes = {at for at, (last, now) in enumerate(pairwise([-1, *heard])) if last != now}

    def piece(start: int, end: int) -> dict[str, Any]:
        name = [*about.names, names[-1]][heard[start]]
        noticed = name if start in changes else ""
        return {"text": " ".join(words[start:end]), "heard": heard[start], "noticed": noticed}

    turns = []
    for start, end, label, confidence in segments.itertuples(index=False):
        cuts = [start, *(at for at in range(start + 1, end) if at in changes), end]
        sure = "" if label == UND else f" · {wording.percent(confidence)} sure"
        turns.append(
            {
                "title": f"{names[columns[label]]}{sure}",
                "label": columns[label],
                "direction": direction(words[start:end]),
                "pieces": [piece(*bounds) for bounds in pairwise(cuts)],
            }
        )
    said = _now(followed.iloc[-1], names[heard[-1]], len(words))
    colours = _distinct(about.colours, [*heard, *(columns[label] for label in segments["label"])])
    view = {"turns": turns, "colours": colours, "answer": heard[-1], "direction": "auto"}
    return view | said._asdict()


def _now(speaker: Any, name: str, total: int) -> wording.Words:
    if speaker.label == UND:
        return wording.Words("none", "Nobody that it knows, so far", "More words may change that.")
    return wording.Words(
        "following",
        f"{name}, since word {speaker.since + 1:,} of {total:,}",
        f"{wording.percent(speaker.confidence).capitalize()} sure. "
        f"It noticed at word {speaker.noticed + 1:,}.",
    )


def _distinct(colours: list[str], labels: list[int]) -> list[str]:
    """Families share a palette, so a label whose colour is taken gets a spare one."""
    chosen: dict[int, str] = {}
    for label in dict.fromkeys(label for label in labels if label >= 0):
        free = (each for each in (colours[label], *PALETTE) if each not in chosen.values())
        chosen[label] = next(free, colours[label])
    return [chosen.get(label, colour) for label, colour in enumerate(colours)]
