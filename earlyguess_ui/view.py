"""What the typing box draws, worked out in Python: the browser only paints it."""

import unicodedata
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np

from earlyguess_core.base.arrays import Array
from earlyguess_core.calibrator.label_sets import LabelSets
from earlyguess_core.guesser.explaining import effects
from earlyguess_core.guesser.verdict import Verdict, verdict
from earlyguess_core.rules.rule import Rule
from earlyguess_core.rules.trace import SCOPE, Trace
from earlyguess_core.runs.run import Run

from . import wording
from .families import ANY, Varieties

DRAWN_WORDS = 200
_MOST_BARS, _LEADING_BARS = 7, 5
_SHADES = 20  # a region's shade moves in this many steps, so that most keys repaint nothing


def view(run: Run, text: int, words: list[str], rule: Rule) -> dict[str, Any]:
    """One text of a run, with the rule's own answer, marked against the gold label."""
    trace, about = run.trace.take(np.array([text])), Varieties.alone("", run.labels, run.name_of)
    found = verdict(trace, rule, len(words), LabelSets(), about.families, ended=True)
    found = found._replace(said=found.early or found.now)
    even = np.full(len(run.labels), 1 / len(run.labels))
    added = effects(trace, even, about.families).log_odds
    said = wording.by_the_rule(found, about, is_right=found.said.label == run.gold_columns[text])
    return picture(trace, words, len(words), found, about, added) | said._asdict()


def picture(
    trace: Trace, words: list[str], complete: int, found: Verdict, about: Varieties, added: Array
) -> dict[str, Any]:
    """The chips, bars, lines and map. ``added`` is what each word did to each label's log-odds."""
    leader, shown = found.now.label, slice(DRAWN_WORDS)
    now = trace.probabilities[-1] if leader >= 0 else np.zeros(len(about.names))
    has_family = leader >= 0 or len(about.keys) == 1
    drawn = _leading(about.kin(max(leader, 0)), now, found.said.label) if has_family else []
    evidence = trace.columns["evidence"]
    return {
        "answer": found.said.label,
        "names": about.names,
        "colours": about.colours,
        "drawn": drawn,
        "now": now[drawn].round(4).tolist() if leader >= 0 else None,
        "map": _map(about, drawn, now) if has_family else _world(about),
        "words": [word if len(word) <= 40 else word[:39] + "…" for word in words[shown]],
        "direction": direction(compress(words[shown], evidence)),
        "more": max(len(words) - DRAWN_WORDS, 0),
        "complete": complete,
        "leaders": np.where(trace.signals[SCOPE] >= 0, trace.leaders, -1)[shown].tolist(),
        "evidence": evidence[shown].tolist(),
        "lines": trace.probabilities[shown, drawn].T.round(3).tolist()
        if words
        else [[] for _ in drawn],
        "added": added[shown, drawn].round(1).tolist(),
        "answered": found.early.words if found.early else 0,
        "stop": found.words_read,
        "stands": found.said is found.early,
    }


def direction(words: Iterable[str]) -> str:
    """Of most words, so that a name or a link in front does not turn the text round.

    >>> direction("RT شو بدك".split()), direction(["hoi"]), direction(["42"])
    ('rtl', 'ltr', 'auto')
    """
    letters = [first for word in words if (first := next(filter(str.isalpha, word), ""))]
    from_right = sum(unicodedata.bidirectional(letter) in ("R", "AL") for letter in letters)
    if not letters:
        return "auto"
    return "rtl" if 2 * from_right >= len(letters) else "ltr"


def _leading(kin: list[int], probabilities: Array, answer: int) -> list[int]:
    """The labels to draw, in their own order so that bars do not swap places."""
    if len(kin) <= _MOST_BARS:
        return kin
    ranked = sorted(kin, key=lambda label: (label != answer, -probabilities[label]))
    return sorted(ranked[:_LEADING_BARS])


def _map(about: Varieties, drawn: list[int], now: Array) -> dict[str, Any] | None:
    if not (name := about.family(drawn[0]).map):
        return None
    shades = (now * _SHADES).round() / _SHADES
    regions = {about.regions[label]: (label, float(shades[label])) for label in drawn}
    return {"name": name, "regions": regions}


def _world(about: Varieties) -> dict[str, Any]:
    """Where its families are at home, until one of them leads."""
    return {"name": ANY, "regions": {key: (place, 0.7) for place, key in enumerate(about.keys)}}
