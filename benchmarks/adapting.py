"""What adapting gains on each dev set, beside the novelty by which ``adapt`` decides to try."""

import warnings
from typing import Any
from unittest.mock import patch

import earlyguess_core as eg
from earlyguess_core.guesser import adaptation
from earlyguess_core.papers import corpora

from .common import report, timed


def on_dev(name: str) -> dict[str, Any]:
    """The guesser learns from the training file alone, and adapts whatever the novelty."""
    training, dev = corpora.training_data(name)
    guesser, to_train = timed(eg.train, *training, profile="buckwalter" if name == "adi" else None)
    with patch.object(adaptation, "_MIN_NOVELTY", 0):
        adapted, to_adapt = timed(guesser.adapt, dev.texts)
    before, after = (eg.evaluate(g, *dev).outcome("full").accuracy for g in (guesser, adapted))
    usable = adaptation.usable(guesser, guesser.card, dev.texts)
    return {
        "corpus": name,
        "novelty %": 100 * adaptation.novelty(guesser.scorer.table, usable),
        "before": 100 * before,
        "after": 100 * after,
        "texts": len(dev.texts),
        "seconds": to_adapt,
        "times the training's": to_adapt / to_train,
    }


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*no word to learn")
    report("Adapting to dev", [on_dev(name) for name in ("gdi", "adi", "aoc")])
