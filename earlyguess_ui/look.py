"""Colours and names. A dialect keeps its colour on every page."""

from collections.abc import Sequence

from earlyguess_core.rules.rule import meaning

# Okabe and Ito's colour-blind-safe set, then more. Lines and bars are always named too.
PALETTE = (
    *("#2a80d4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8b6fd8"),
    *("#999933", "#44aa99", "#b5476b", "#c9b458", "#7d8fa3", "#a6761d"),
)
ACCENT, MUTED = "#6c63f0", "#8a8d9b"
_SCORERS = {
    "ngram": ("N-grams (default)", ACCENT),
    "ensemble": ("Ensemble", PALETTE[4]),
    "svm": ("2018 SVM", PALETTE[8]),
    "rnn": ("2018 RNN", PALETTE[7]),
    "bert-base-cased": ("BERT-base-cased", PALETTE[9]),
    "german-bert": ("German BERT", PALETTE[12]),
    "indic-bert": ("IndicBERT", PALETTE[0]),
    "indic-transformers": ("IndicTransformers", PALETTE[1]),
    "arabert": ("AraBERT", PALETTE[2]),
    "mbert": ("mBERT", PALETTE[3]),
    "minilm": ("MiniLM", PALETTE[5]),
    "minilm-prefixes": ("MiniLM, on prefixes", PALETTE[11]),
    "small-transformer": ("Small transformer", PALETTE[10]),
}


def label_colours(labels: Sequence[str]) -> list[str]:
    return [PALETTE[place % len(PALETTE)] for place in range(len(labels))]


def scorer_title(name: str) -> str:
    return _SCORERS.get(name, (name, MUTED))[0]


def scorer_colour(name: str) -> str:
    return _SCORERS.get(name, (name, MUTED))[1]


def rule_title(rule: str) -> str:
    """What tells the rules apart comes first, since a phone cuts off the rest.

    >>> rule_title("p4")
    'p4: the next word lowers confidence'
    """
    own = {
        "learned": "Learned: more words will hardly help",
        "confidence": "When confident enough",
        "fixed": "After a fixed number of words",
        "full": "Read everything",
    }
    if rule in own:
        return own[rule]
    return f"{rule}: {meaning(rule)}"
