"""Shares, filtering, rare labels and wrapped models: python -m benchmarks.research [PART...]"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import earlyguess_core as eg
from earlyguess_core.analysis import scores
from earlyguess_core.fragmenter.fragments import prefixes
from earlyguess_core.papers import corpora

from .common import report

_FOUR = ("gdi", "ili", "adi", "aoc")
_UNEVEN = {
    "gdi": {"ZH": 16, "BE": 3, "BS": 1},
    "ili": {"HIN": 16, "BHO": 3, "AWA": 1},
    "aoc": {"MSA": 16, "DIAL_EGY": 3, "DIAL_GLF": 1},
}


def _cpu(work: Callable[..., Any], *arguments: Any, times: int = 7) -> float:
    """The least processor time of several tries, in seconds."""
    taken = []
    for _ in range(times):
        start = time.process_time()
        work(*arguments)
        taken.append(time.process_time() - start)
    return min(taken)


def _drawn(split: corpora.Split, sizes: dict[str, int], seed: int) -> corpora.Split:
    """So many texts of each label; the same text twice only where there are too few."""
    generator, labels = np.random.default_rng(seed), np.array(split.labels)
    places = []
    for label, size in sizes.items():
        own = np.flatnonzero(labels == label)
        places += generator.choice(own, size, replace=size > len(own)).tolist()
    return corpora.Split([split.texts[at] for at in places], [split.labels[at] for at in places])


def _mixes(labels: Sequence[str]) -> Iterator[dict[str, int]]:
    generator = np.random.default_rng(0)
    for _ in range(100):
        sizes = generator.multinomial(1000, generator.dirichlet(np.full(len(labels), 0.7)))
        yield dict(zip(labels, sizes.tolist(), strict=True))


def shares() -> None:
    rows = []
    for name in _FOUR:
        guesser, test, found = eg.load(name), corpora.read(name, "test"), []
        for seed, sizes in enumerate(_mixes(guesser.labels)):
            texts, truth = _drawn(test, sizes, seed).texts, np.array([*sizes.values()]) / 1000
            share, low, high = guesser.shares(texts).to_numpy().T
            answers = guesser.answers(texts)["label"]
            counted = np.bincount(answers[answers >= 0], minlength=len(truth))
            off = np.abs(counted / counted.sum() - truth), np.abs(share - truth)
            found.append([*off, (low <= truth) & (truth <= high), high - low])
        names = "counting", "shares", "covered %", "width"
        rows.append({"corpus": name, **dict(zip(names, 100 * np.mean(found, (0, 2)), strict=True))})
    report("Points off per label, on 100 uneven mixes of 1,000 test texts", rows)


def filtering() -> None:
    rows = []
    for name in _FOUR:
        guesser, test, found = eg.load(name), corpora.read(name, "test"), []
        for rare in guesser.labels:
            rest = 3800 // (len(guesser.labels) - 1)
            texts, labels = _drawn(test, dict.fromkeys(guesser.labels, rest) | {rare: 200}, 0)
            is_rare, row = np.array(labels) == rare, {}
            for how, own_mix in (("plain", False), ("own mix", True)):
                named = guesser.guess(texts, own_mix=own_mix).query("label == @rare")
                row[how] = len(named), is_rare[named.index].sum(), named["confidence"].sum()
            kept = guesser.keep(texts, rare, precision=0.8)
            row["keep 0.8"] = len(kept), is_rare[kept.index].sum(), kept["confidence"].sum()
            found.append(row)
        for how in found[0]:
            named, right, stated = np.sum([row[how] for row in found], axis=0)
            figures = {"right %": right / named, "stated %": stated / named}
            figures["found %"] = right / (200 * len(found))
            rows.append({"corpus": name, "how": how} | {k: 100 * v for k, v in figures.items()})
    report("The texts named as a label that is 5% of 4,000 test texts, each label in turn", rows)


def rare() -> None:
    rows = []
    for name, mix in _UNEVEN.items():
        training, test = (
            corpora.training_data(name, ili_dev_only=True)[0],
            corpora.read(name, "test"),
        )
        unit = min(training.labels.count(next(iter(mix))) // 16, 250)
        learned = _drawn(training, {label: unit * times for label, times in mix.items()}, 0)
        tests = {"16:3:1": {label: 500 * times for label, times in mix.items()}}
        tests["even"] = dict.fromkeys(mix, 1000)
        for weight in (None, "balanced"):
            guesser = eg.train(*learned, class_weight=weight, none_of_these=False)
            for kind, sizes in tests.items():
                run = eg.evaluate(guesser, *_drawn(test, sizes, 0))
                whole, early = scores(run, "full"), scores(run)
                about = {"corpus": name, "class_weight": str(weight), "test": kind}
                lost = {"F1": 100 * whole["f1"], "lost": 100 * (whole["f1"] - early["f1"])}
                rows.append(about | lost | {"read %": 100 * early["share_read"]})
    report("Macro F1 on whole texts, and lost by the default rule, trained on 16 : 3 : 1", rows)


def wrapping() -> None:
    rows = []
    for name in _FOUR:
        training, dev = corpora.training_data(name, ili_dev_only=True)
        if dev is None:
            training, dev = (corpora.Split(*(part[at::2] for part in training)) for at in (0, 1))
        test = corpora.read(name, "test")
        features = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=3)
        model = make_pipeline(features, LogisticRegression(alpha=1 / 3, max_iter=300))
        model.fit(*_sample(training, 15_000))
        guesser, test = eg.wrap(model, *_sample(dev, 5000)), _sample(test, 5000)
        run, some = eg.evaluate(guesser, *test), test.texts[:500]
        whole, early = scores(run, "full"), scores(run)
        every = [prefix for text in some for prefix in prefixes(text)]
        speed = _cpu(model.predict_proba, every, times=2) / _cpu(guesser.guess, some, times=2)
        lost = {"whole": whole["accuracy"], "lost": whole["accuracy"] - early["accuracy"]}
        figures = {k: 100 * v for k, v in (lost | {"read %": early["share_read"]}).items()}
        rows.append({"corpus": name, **figures, "times as fast as every prefix": speed})
    report("A wrapped logistic regression, on up to 5,000 test texts", rows)


def _sample(split: corpora.Split, size: int) -> corpora.Split:
    places = np.random.default_rng(0).permutation(len(split.texts))[:size]
    return corpora.Split([split.texts[at] for at in places], [split.labels[at] for at in places])


def speed() -> None:
    rows = []
    for name in _FOUR:
        guesser, test = eg.load(name), corpora.read(name, "test")
        for texts in (_sample(test, 1000).texts, test.texts):
            times = {way: _cpu(getattr(guesser, way), texts) for way in ("shares", "markers")}
            guess = _cpu(guesser.guess, texts)
            ratios = {way: taken / guess for way, taken in times.items()}
            rows.append({"corpus": name, "texts": len(texts), **ratios})
        text = " ".join(" ".join(test.texts[:200]).split()[:200])
        rows[-1]["effects of 200 words, ms"] = 1000 * _cpu(guesser.effects, guesser.trace([text]))
    report("Time, as a multiple of guess's on the same texts", rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", eg.EarlyGuessWarning)
    parts = {part.__name__: part for part in (shares, filtering, rare, wrapping, speed)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
