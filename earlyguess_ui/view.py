"""What the typing box draws, worked out in Python: the browser only paints it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from earlyguess_core.rules.rule import FULL, Rule
from earlyguess_core.rules.trace import SCOPE, Trace

from .look import label_colours

DRAWN_WORDS = 200
_DRAWN_LABELS = 4
_WORDS_TO_REFUSE = 3


def view(
    trace: Trace,
    words: list[str],
    complete: int,
    rule: Rule,
    name_of: Callable[[str], str],
    family: str,
    *,
    ended: bool = False,
) -> dict[str, Any]:
    """One text, of which only the first ``complete`` words can trigger the decision."""
    names, colours = [name_of(label) for label in trace.labels], label_colours(trace.labels)
    early = rule.apply(trace.signals, np.array([0, complete]))
    whole = FULL.decide(trace)
    decided, final = bool(early.fired[0]), int(whole.label[0])
    answer = int(early.label[0]) if decided else final
    known = trace.signals[SCOPE] >= 0
    even = np.full(len(names), 1 / len(names))
    now = trace.probabilities[-1] if final >= 0 else even
    drawn = _leading(now, answer)

    if decided:
        state, headline = (
            "decided",
            f"{names[answer]}, after {early.words_read[0]} of {_words(len(words))}",
        )
        detail = f"{_percent(early.confidence[0])} sure at that point. "
        if early.words_read[0] == len(words):
            detail += "That was the last word so far."
        elif final == answer:
            detail += "Reading on would not have changed the answer."
        else:
            other = names[final] if final >= 0 else "none of these"
            detail += f"Reading on would have changed it to {other}."
    elif final >= 0 and ended:
        state, headline = "reading", f"{names[final]}, after all {_words(len(words))}"
        detail = f"{_percent(whole.confidence[0])} sure. The text ended before the rule fired."
    elif final >= 0:
        state, headline = "reading", f"Leaning to {names[final]}"
        detail = (
            f"{_percent(whole.confidence[0])} sure after {_words(len(words))}, and still reading."
        )
    elif not words:
        state, headline = "empty", "Start typing, or play an example"
        detail = "It guesses after every word, and says when it has read enough."
    elif complete < min(_WORDS_TO_REFUSE, len(words)) or not trace.columns["evidence"].any():
        state, headline, detail = "unsure", "Nothing to go on yet", "A few more words should do it."
    else:
        state, headline = "none", "None of these, so far"
        detail = f"This does not look like {family}. More words may change that."

    shown = slice(DRAWN_WORDS)
    # Against the average label, and in log-odds, which still move when one label is near 100%.
    scaled = trace.calibrator.scaled(trace.scores[shown], trace.counts[shown])
    added = np.diff(scaled - scaled.mean(axis=1, keepdims=True), axis=0, prepend=0)
    return {
        "state": state,
        "headline": headline,
        "detail": detail,
        "answer": answer,
        "names": names,
        "colours": colours,
        "drawn": drawn,
        "now": now.round(4).tolist() if final >= 0 else None,
        "words": [word if len(word) <= 40 else word[:39] + "…" for word in words[shown]],
        "more": max(len(words) - DRAWN_WORDS, 0),
        "complete": complete,
        "leaders": np.where(known, trace.leaders, -1)[shown].tolist(),
        "evidence": trace.columns["evidence"][shown].tolist(),
        "lines": trace.probabilities[shown, drawn].T.round(3).tolist()
        if words
        else [[] for _ in drawn],
        "added": added[:, drawn].round(1).tolist(),
        "stop": int(early.words_read[0]) if decided else 0,
    }


def _leading(probabilities: np.ndarray, answer: int) -> list[int]:
    """The labels to draw, in their own order so that bars do not swap places. Five still fit."""
    if len(probabilities) <= _DRAWN_LABELS + 1:
        return list(range(len(probabilities)))
    ranked = np.argsort(-probabilities, kind="stable")[:_DRAWN_LABELS].tolist()
    if answer >= 0 and answer not in ranked:
        ranked[-1] = answer
    return sorted(ranked)


def _words(count: int) -> str:
    return "1 word" if count == 1 else f"{count:,} words"


def _percent(share: float) -> str:
    return "Over 99%" if share > 0.99 else f"{share:.0%}"
