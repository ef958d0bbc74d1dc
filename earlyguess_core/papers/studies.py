"""The 2018 paper's analyses, run as commands and cached as JSON under ``models/studies``."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.metrics import confusion, macro_scores
from ..base.progress import Progress
from ..base.workers import Workers
from ..errors import EarlyGuessError
from ..guesser.loading import load
from ..scorer.presets import SVM_PRESETS
from ..storage.destination import check_destination
from ..storage.files import write_atomically
from ..surprise import DECISION_RULES, SurpriseDetector, by_decision_rule, five_way_scores
from ..training.tuning import SPACES, tune
from . import corpora
from .rebuilding import train_recipe

_WORDS_SO_FAR = (1, 2, 3, 4, 5, 6, 8, 10, 12, None)


def _feature_settings(corpus: str) -> list[dict[str, Any]]:
    """Figure 2's: each size alone and with all smaller ones; then characters with words."""
    base = {"C": SVM_PRESETS[corpus]["C"], "c_ngmin": 1, "c_ngmax": 0, "w_ngmin": 1, "w_ngmax": 0}
    one_kind = [
        {**base, f"{kind}_ngmin": smallest, f"{kind}_ngmax": size}
        for kind, longest in (("c", 8), ("w", 4))
        for size in range(1, longest + 1)
        for smallest in sorted({1, size})
    ]
    both = dict.fromkeys([(4, 2), (6, 3), (SVM_PRESETS[corpus]["c_ngmax"], 3)])
    return one_kind + [{**base, "c_ngmax": letters, "w_ngmax": words} for letters, words in both]


def _features(corpus: str, path: Path, **how: Any) -> None:
    """Five-fold cross-validation on train + dev, as in figure 2 and table 6."""
    training, dev = corpora.training_data(corpus, ili_dev_only=True)
    texts, labels = (
        training.texts + (dev.texts if dev else []),
        training.labels + (dev.labels if dev else []),
    )
    search = tune(texts, labels, space=_feature_settings(corpus), after=(1, 3, 5), out=path, **how)
    gold = np.unique(labels, return_inverse=True)[1]
    commonest = np.full(len(gold), np.bincount(gold).argmax())
    search["majority_f1"] = macro_scores(confusion(gold, commonest, int(gold.max()) + 1))[2]
    write_atomically(path, json.dumps(search).encode() + b"\n")


def _search(scorer: str, trials: int) -> Callable[..., None]:
    def run(corpus: str, path: Path, **how: Any) -> None:
        training, dev = corpora.training_data(corpus)
        space = dict(SPACES[scorer])
        if scorer == "svm":  # GDI has no capitals, so the case options would only repeat trials
            space["lowercase"] = ["none"]
        tune(*training, dev=dev, scorer=scorer, space=space, trials=trials, out=path, **how)

    return run


def _surprise(corpus: str, path: Path, *, overwrite: bool, progress: Progress, **_: Any) -> None:
    """Table 7, and the same after each number of words."""
    check_destination(path, "table", overwrite=overwrite)
    texts, labels = corpora.read(corpus, "test", everything=True)
    training, dev = corpora.training_data(corpus)
    assert dev is not None
    guesser = load(corpus)
    gold = np.array(
        [guesser.labels.index(name) if name in guesser.labels else -1 for name in labels]
    )
    svm = train_recipe(corpus, "svm", progress=progress).guesser.trace(texts)
    detector = SurpriseDetector.fit(guesser, *training, dev)
    adapted = SurpriseDetector(guesser.adapt(texts), detector.share)
    own = {"our detector": detector, "our detector, adapted": adapted}
    traces = {name: each.guesser.trace(texts) for name, each in own.items()}
    rows = []
    for words in _WORDS_SO_FAR:
        found = {name: by_decision_rule(svm, name, words) for name in DECISION_RULES}
        found |= {name: each.answers(traces[name], words) for name, each in own.items()}
        for name, answers in found.items():
            figures = five_way_scores(gold, answers, len(guesser.labels))
            row: dict[str, Any] = {
                "rule": name,
                "words": words,
                "called_new": int(np.sum(answers < 0)),
            }
            row["new_found"] = round(float(np.mean(answers[gold < 0] < 0)), 5)
            rows.append(
                row | dict(zip(("precision", "recall", "f1"), np.round(figures, 5), strict=True))
            )
    study = {
        "texts": len(gold),
        "new": int(np.sum(gold < 0)),
        "share": detector.share,
        "rows": rows,
    }
    write_atomically(path, json.dumps(study).encode() + b"\n")


STUDIES: dict[str, Callable[..., None]] = {
    "gdi-features": _features,
    "ili-features": _features,
    "adi-features": _features,
    "gdi-svm": _search("svm", 120),
    "gdi-rnn": _search("rnn", 8),
    "gdi-surprise": _surprise,
}


def run_study(
    name: str, folder: Path, *, overwrite: bool, workers: Workers, progress: Progress
) -> Path:
    """Write a study to ``folder``. A search that was cut short goes on where it was."""
    if name not in STUDIES:
        raise EarlyGuessError(f"Unknown study {name!r}: choose from {', '.join(STUDIES)}.")
    path = folder / f"{name}.json"
    STUDIES[name](
        name.partition("-")[0], path, overwrite=overwrite, workers=workers, progress=progress
    )
    return path
