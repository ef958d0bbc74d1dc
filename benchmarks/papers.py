"""The papers' own methods, beside the plain way to run each."""

import sys
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV

import earlyguess_core as eg
from earlyguess_core.analysis.rule_tables import rule_table
from earlyguess_core.fragmenter.fragments import prefixes
from earlyguess_core.papers import corpora
from earlyguess_core.training.preparing import prepare

from .common import one_core, report, seconds, timed
from .peers import pandas_rule_table, svm_pipeline


def rules() -> dict[str, Any]:
    """Ours starts from the raw scores of a run just opened; pandas is handed the confidences."""
    frame = eg.load_run("aoc", "ngram").to_frame()
    rule_table(eg.load_run("gdi", "ngram"), 2)
    theirs = min(seconds(pandas_rule_table, frame, 2) for _ in range(3))
    ours = min(
        seconds(rule_table, eg.load_run("aoc", "ngram"), 2, intervals=False) for _ in range(3)
    )
    run = eg.load_run("aoc", "ngram")
    same = np.mean(
        rule_table(run, 2).right.to_numpy() == list(pandas_rule_table(frame, 2).values())
    )
    again = theirs / min(seconds(rule_table, run, 2, intervals=False) for _ in range(3))
    return {"times as fast": theirs / ours, "at another length": again, "same counts %": 100 * same}


def svm() -> dict[str, Any]:
    training, texts = corpora.read("gdi", "train"), corpora.read("gdi", "test").texts
    guesser, pipeline = eg.train(*training, scorer="svm"), svm_pipeline().fit(*training)
    with one_core():
        labels, theirs = timed(pipeline.predict, [p for text in texts for p in prefixes(text)])
        leaders, ours = timed(lambda: guesser.trace(texts).leaders)
    return {
        "times as fast": theirs / ours,
        "same labels %": 100 * np.mean(np.array(guesser.labels)[leaders] == labels),
    }


def grid() -> dict[str, Any]:
    texts, labels = corpora.read("gdi", "train")
    space = {"c_ngmax": [4, 6], "w_ngmax": [2, 3], "C": [0.1, 0.3, 0.5, 0.7, 1.0]}
    search, ours = timed(eg.tune, texts, labels, space=space, folds=3, workers=eg.Workers(2))
    split = prepare(texts, labels, dev=None, groups=None, profile="raw", seed=0, folds=3).examples
    folds = [
        (np.flatnonzero(~held), np.flatnonzero(held & ~split.unscored))
        for held in (split.folds == fold for fold in range(3))
    ]
    plain = {
        "counts__char__ngram_range": [(1, size) for size in space["c_ngmax"]],
        "counts__word__ngram_range": [(1, size) for size in space["w_ngmax"]],
        "svm__estimator__C": space["C"],
    }
    peer = GridSearchCV(svm_pipeline(), plain, scoring="f1_macro", cv=folds, n_jobs=2, refit=False)
    theirs = seconds(peer.fit, split.fragments.source, split.gold)
    gaps = peer.cv_results_["mean_test_score"] - [trial["f1"] for trial in search["trials"]]
    return {"times as fast": theirs / ours, "largest F1 gap, points": 100 * abs(gaps).max()}


def dask() -> dict[str, Any]:
    from distributed import LocalCluster

    took, found = {}, []
    for count in (1, 2):
        with LocalCluster(
            n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster:
            workers = eg.Workers(scheduler=cluster.scheduler_address)
            search, took[count] = timed(
                eg.tune, *corpora.read("gdi", "train"), trials=32, folds=3, workers=workers
            )
            found.append(search)
    return {
        "one worker, s": took[1],
        "two are faster by": took[1] / took[2],
        "same": found[0] == found[1],
    }


def transformer() -> dict[str, Any]:
    """BERT-base, briefly trained so that its labels are not all near-ties."""
    import torch

    texts, labels = corpora.read("gdi", "train")
    settings = {"epochs": 1, "max_texts": 640, "learning_rate": 1e-4}
    dev = texts[-40:], labels[-40:]
    guesser = eg.train(texts[:-40], labels[:-40], dev=dev, scorer="transformer", settings=settings)
    scorer: Any = guesser.scorer
    sample = np.random.default_rng(0).choice(corpora.read("gdi", "test").texts, 40).tolist()

    def as_the_authors_do(prefix: str) -> int:
        ids = scorer.tokenizer.encode(prefix).ids
        padded = torch.tensor([ids + [0] * (128 - len(ids))])
        with torch.no_grad():
            return int(
                scorer.model(padded, (torch.arange(128) < len(ids))[None].long()).logits.argmax()
            )

    plain, theirs = timed(lambda: [as_the_authors_do(p) for text in sample for p in prefixes(text)])
    leaders, ours = timed(lambda: guesser.trace(sample).leaders)
    return {
        "prefixes": len(plain),
        "times as fast": theirs / ours,
        "same labels %": 100 * np.mean(leaders == plain),
        "labels given": len(set(plain)),
    }


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rules, svm, grid, dask, transformer)}
    for name in sys.argv[1:] or parts:
        report(name, [parts[name]()])
