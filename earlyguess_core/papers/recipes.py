"""How each shipped guesser and run is trained: the keywords of ``train``."""

from typing import Any

from ..errors import EarlyGuessError
from ..scorer.presets import RNN_PRESETS, SVM_PRESETS, TRANSFORMER_PRESETS
from .corpora import CORPORA, PAPER_CORPORA, known
from .mixes import chat, english, published

Recipe = dict[str, Any]

# The guesser that a run is shipped with, where there is one.
GUESSERS = {(name, "ngram"): name for name in CORPORA} | {
    ("gdi", "small-transformer"): "gdi-transformer"
}
ENSEMBLES = {
    "gdi": ("ngram", "svm", "bert-base-cased", "german-bert", "minilm", "rnn"),
    "ili": ("ngram", "svm", "minilm", "rnn"),
    "adi": ("ngram", "svm", "minilm"),
    "aoc": ("ngram", "svm", "minilm"),
}
# Table 2 of the 2022 paper.
PAPER_MODELS = {
    "gdi": ("bert-base-cased", "mbert", "german-bert"),
    "ili": ("bert-base-cased", "mbert", "indic-bert", "indic-transformers"),
    "adi": ("bert-base-cased", "arabert"),
    "aoc": ("bert-base-cased", "mbert", "arabert"),
}
# A recipe's "mix" returns more keywords, and perhaps texts and labels in place of the corpus's.
_NGRAM: dict[str, Recipe] = {
    "gdi": {
        "mix": published.gdi,
        "default_loss": 0.008,
        "settings": {"smoothing": 0.4, "epochs": 8},
    },
    # ADI's dev set is recognised speech, as its test set is, and much unlike its training set.
    "adi": {
        "profile": "buckwalter",
        "dev_weight": 4,
        "default_loss": 0.016,  # what it takes to read only about half of dev's words
        "settings": {"max_ngrams": 450_000},
    },
    # Its dialects are rare, so the bound on macro F1 is what it meets first.
    "aoc": {"default_loss": 0.015, "settings": {"max_ngrams": 550_000}},
    "en": {
        "mix": english.english,
        "settings": {"max_ngrams": 250_000, "smoothing": 3.0, "epochs": 3, "rate": 0.03},
    },
    "dsl": {"mix": published.dsl, "settings": {"max_ngrams": 400_000}},
    "swiss": {
        "mix": chat.swiss,
        "settings": {
            "max_ngrams": 200_000,
            "smoothing": 1.5,
            "epochs": 4,
            "span": 10,
            "dropout": 0.4,
            "mixer_words": 15,
        },
    },
    # Its dev set is mostly QADI, the only source with many countries in each group.
    "arabic": {
        "mix": chat.arabic,
        "dev_weight": 4,
        "settings": {"max_ngrams": 300_000, "epochs": 3},
    },
    "spanish": {
        "mix": chat.spanish,
        "settings": {"max_ngrams": 300_000, "smoothing": 1.5, "epochs": 5, "rate": 0.04},
    },
}
_SMALL_TRANSFORMER: Recipe = {
    "scorer": "transformer",
    "profile": "typed",
    "spelling": "swiss",
    "settings": {
        "preset": "minilm",
        "layers": 6,
        "small": True,
        "distil": True,
        "prefixes": True,
        "refit": True,
        "epochs": 12,
        "batch_size": 256,
        "learning_rate": 5e-4,
    },
}


def run_names(corpus: str) -> list[str]:
    """Every run that has a recipe for this corpus."""
    names = ["ngram", "svm", "rnn", *TRANSFORMER_PRESETS, "minilm-prefixes"]
    if corpus in PAPER_CORPORA:
        names.append("ensemble")
    if corpus == "gdi":
        names.append("small-transformer")
    return names


def recipe(corpus: str, name: str) -> Recipe:
    known(corpus)
    if name not in run_names(corpus):
        raise EarlyGuessError(
            f"{corpus} has no recipe called {name!r}: choose from {', '.join(run_names(corpus))}."
        )
    if name == "ngram":
        return {"scorer": "ngram", **_NGRAM.get(corpus, {})}
    if name == "small-transformer":
        return _SMALL_TRANSFORMER
    if name == "ensemble":
        raise EarlyGuessError(
            "An ensemble's run is derived from its members': use `earlyguess rebuild`."
        )
    # The papers' own scorers read text as it is, and always answer.
    as_published: Recipe = {"calibration": "temperature", "none_of_these": False}
    if name in ("svm", "rnn"):
        has_preset = corpus in (SVM_PRESETS if name == "svm" else RNN_PRESETS)
        own: Recipe = {"preset": corpus} if has_preset else {}
        if name == "rnn" and corpus != "gdi":  # longer texts: larger batches keep the time down
            own["batch_size"] = 128
        return {"scorer": name, "settings": own, **as_published}
    settings = {"preset": name.removesuffix("-prefixes"), "prefixes": name.endswith("-prefixes")}
    if name.startswith("minilm") and corpus == "aoc":
        settings |= {"epochs": 2, "batch_size": 64}
    return {"scorer": "transformer", "settings": settings, **as_published}
