"""The guessers on text as people type it: ``python -m benchmarks.typed [MODELS [GUESSER...]]``."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import regex
from breame.spelling import get_american_spelling

import earlyguess_core as eg
from earlyguess_core.base.arrays import last_rows
from earlyguess_core.papers import corpora
from earlyguess_core.papers.all_families import FAMILIES
from earlyguess_core.papers.others import probes

from .common import foreign_texts, report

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
    for words in (None, 10):
        trace = guesser.trace(" ".join(text.split()[:words]) for text in test.texts)
        leaders = np.array(guesser.labels)[trace.leaders[last_rows(trace.offsets)]]
        yield f"if none were refused, {words or 'all'} words", np.mean(leaders == test.labels)
    yield "test threads refused", share(guesser, test.texts, "und")
    for region in ("BE", "ZH"):
        yield f"{region} probes", share(guesser, news[f"gsw-{region}"], region)
    yield "Swiss probes refused, 6 words", share(guesser, news["gsw-BE"] + news["gsw-ZH"], "und", 6)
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


def any_language(guesser: eg.Guesser) -> Figures:
    for family in FAMILIES:
        rows = [row for row in corpora.rows(family, "test") if not row.label.startswith("es-")]
        labels = answers(guesser, [row.text for row in rows], 5).label
        yield f"{family}'s test texts, 5 words: right family", labels.str.startswith(family).mean()
    german = (guesser.language(" ".join(text.split()[:5])) for text in probes()["deu"])
    yield "German probes named, 5 words", np.mean([bool(it and it.name == "de") for it in german])
    yield "other languages refused, 3 words", share(guesser, foreign_texts(), "und", 3)


def _stretched(times: int) -> Callable[[str], str]:
    return lambda text: regex.sub(r"\p{L}\p{M}*(?= )", lambda last: last[0] * times, text, count=2)


# Each form of a text, and the one that it should be answered as.
FORMS: dict[str, tuple[Callable[[str], str], Callable[[str], str]]] = {
    "tags": ('<p class="post"><b>{}</b></p>'.format, str),
    "entities": (lambda text: text.encode("ascii", "xmlcharrefreplace").decode(), str),
    "hashtags": ("#news #love {} #today".format, str),
    "retweet": ("RT @anna: {}".format, str),
    "time and number": ("[12:30] 17 {}".format, str),
    "stretched": (_stretched(7), _stretched(2)),
    "Persian keyboard": (lambda text: text.replace("ي", "ی").replace("ك", "ک"), str),
    "each word twice": (lambda text: " ".join(f"{word} {word}" for word in text.split()), str),
}


def on_the_test_set(name: str, guesser: eg.Guesser) -> Figures:
    rows = [row for row in corpora.rows(name, "test") if row.text.split()]
    texts, labels = corpora.as_split(rows)
    sets = guesser.guess(texts, coverage=0.9).candidates
    yield "coverage=0.9", np.mean([label in own for label, own in zip(labels, sets, strict=True)])
    yield "share of the labels in those sets", sets.map(len).mean() / len(guesser.labels)
    if guesser.cleaner.profile == "typed":
        unchanged = {
            form: (
                guesser.guess(map(one, texts)).label == guesser.guess(map(other, texts)).label
            ).mean()
            for form, (one, other) in FORMS.items()
        }
        worst = min(unchanged, key=unchanged.__getitem__)
        yield f"answers unchanged, in the worst form ({worst})", unchanged[worst]


FIGURES = {each.__name__: each for each in (swiss, arabic, spanish, en, ili, dsl)}
FIGURES["any"] = any_language


def figures(name: str, guesser: eg.Guesser) -> Figures:
    if name in FIGURES:
        yield from FIGURES[name](guesser)
    if name in corpora.CORPORA:
        yield from on_the_test_set(name, guesser)


if __name__ == "__main__":
    models = Path(sys.argv[1]) if sys.argv[1:] else None
    rows = [
        {"guesser": name, "figure": about, "%": 100 * value}
        for name in sys.argv[2:] or [*corpora.CORPORA, "any"]
        for about, value in figures(name, eg.load(models / name if models else name))
    ]
    report("Typed text, read whole; und counts as wrong", rows)
