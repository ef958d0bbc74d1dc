"""The guessers on text as people type it: ``python -m benchmarks.typed [MODELS [GUESSER...]]``."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import regex
from breame.spelling import get_american_spelling

import earlyguess_core as eg
from earlyguess_core.papers import corpora
from earlyguess_core.papers.others import probes

from .common import report

Figures = Iterator[tuple[str, float]]


def answers(guesser: eg.Guesser, texts: Sequence[str], words: int | None = None) -> pd.DataFrame:
    return guesser.guess([" ".join(text.split()[:words]) for text in texts], rule="full")


def share(
    guesser: eg.Guesser, texts: Sequence[str], label: str | list[str], words: int | None = None
) -> float:
    return float((answers(guesser, texts, words).label == label).mean())


def swiss(guesser: eg.Guesser) -> Figures:
    test, news = corpora.read("swiss", "test"), probes()
    yield "test threads", share(guesser, *test)
    yield "their first 10 words", share(guesser, *test, 10)
    yield "test threads refused", share(guesser, test.texts, "und")
    for region in ("BE", "ZH"):
        yield f"{region} probes", share(guesser, news[f"gsw-{region}"], region)
    yield "German probes refused, 6 words", share(guesser, news["deu"], "und", 6)


def arabic(guesser: eg.Guesser) -> Figures:
    texts, labels = corpora.read("arabic", "test")
    right = answers(guesser, texts).label == labels
    yield "QADI's test half, macro recall", right.groupby(np.array(labels)).mean().mean()
    yield "standard probes, 6 words", share(guesser, probes()["arb"], "MSA", 6)


def spanish(guesser: eg.Guesser) -> Figures:
    yield "25 words of unseen films", share(guesser, *corpora.read("spanish", "test"))


def en(guesser: eg.Guesser) -> Figures:
    def words(text: str) -> list[str]:
        return regex.findall(r"\p{L}+", text.lower())

    pairs = list(zip(probes()["eng-GB"], probes()["eng-US"], strict=True))
    spelled = [
        (british, american)
        for british, american in pairs
        if any(
            get_american_spelling(word) in words(american)
            for word in set(words(british)) - set(words(american))
        )
    ]
    texts = [text for pair in spelled for text in pair]
    labels = ["EN-GB", "EN-US"] * len(spelled)
    yield f"{len(spelled)} probe pairs that differ in spelling", share(guesser, texts, labels)
    yield "DSL-ML", share(guesser, *corpora.read("en", "test"))
    same = [british for british, american in pairs if british == american]
    yield "80% sure where both are the same", (answers(guesser, same).confidence >= 0.8).mean()


def ili(guesser: eg.Guesser) -> Figures:
    yield "Marathi probes refused", share(guesser, probes()["mar"], "und")


def dsl(guesser: eg.Guesser) -> Figures:
    yield "Cyrillic Serbian probes", share(guesser, probes()["srp-Cyrl"], "sr")


FIGURES = {each.__name__: each for each in (swiss, arabic, spanish, en, ili, dsl)}

if __name__ == "__main__":
    models = Path(sys.argv[1]) if sys.argv[1:] else None
    rows = [
        {"guesser": name, "figure": about, "%": 100 * value}
        for name in sys.argv[2:] or FIGURES
        for about, value in FIGURES[name](eg.load(models / name if models else name))
    ]
    report("Typed text, read whole; und counts as wrong", rows)
