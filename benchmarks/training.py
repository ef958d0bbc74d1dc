"""Default ``train`` beside the 2018 SVM, on each corpus and on small samples of it."""

import sys
import warnings
from typing import Any

import numpy as np

import earlyguess_core as eg
from earlyguess_core.papers import corpora

from .common import fresh_texts, report, seconds, timed
from .peers import svm_pipeline


def compare(name: str, size: int | None) -> dict[str, Any]:
    """Both see only the training file; ours gets no dev set, no recipe and no options."""
    (texts, labels), _ = corpora.training_data(name, ili_dev_only=True)
    chosen = np.random.default_rng(0).permutation(len(texts))[:size]
    texts, labels = [texts[i] for i in chosen], [labels[i] for i in chosen]
    test = [pair for pair in zip(*corpora.read(name, "test"), strict=True) if pair[0].split()]
    probes, gold = map(list, zip(*test, strict=True))
    guesser, ours = timed(eg.train, texts, labels)
    svm = svm_pipeline()
    theirs = seconds(svm.fit, texts, labels)
    early = guesser.guess(probes)
    whole = 100 * (guesser.guess(probes, rule="full").label == gold).mean()
    return {
        "corpus": name,
        "rows": len(texts),
        "ours": whole,
        "above the SVM": whole - 100 * svm.score(probes, gold),
        "lost": whole - 100 * (early.label == gold).mean(),
        "read %": 100 * early.words_read.sum() / early.words_total.sum(),
        "seconds": ours,
        "times as fast": theirs / ours,
    }


def a_million() -> dict[str, Any]:
    texts, labels = corpora.read("gdi", "train")
    classes = sorted(set(labels))
    own = ([t for t, label in zip(texts, labels, strict=True) if label == each] for each in classes)
    made = [text for source in own for text in fresh_texts(source, 250_000, 0)]
    return {"rows": len(made), "seconds": seconds(eg.train, made, np.repeat(classes, 250_000))}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    compare("gdi", 100)  # compiles the loops
    sizes = [500, 2000] if "--small" in sys.argv else [500, 2000, None]
    rows = [
        compare(name, size)
        for size in sizes
        for name in corpora.CORPORA
        if (name, size) != ("en", 2000)
    ]
    report("Default training beside the 2018 SVM", rows)
    if "--small" not in sys.argv:
        report("A million rows", [a_million()])
