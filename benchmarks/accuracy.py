"""The shipped guessers' figures on their test sets, and the cached runs'."""

import numpy as np

import earlyguess_core as eg
from earlyguess_core.analysis import calibration, curves, overview, rule_tables
from earlyguess_core.analysis.published import EARLY_GUESSING
from earlyguess_core.papers import corpora
from earlyguess_core.papers.others import probes
from earlyguess_core.runs.shipped import shipped_runs

from .common import foreign_texts, report

MEAN_WORDS = {"gdi": 3, "ili": 5, "adi": 5, "aoc": 2.3, "en": 5, "dsl": 5}
MEAN_WORDS |= {"swiss": 10, "arabic": 5, "spanish": 10}


def on_a_budget(guesser: eg.Guesser, texts: list[str], labels: list[str], words: float) -> float:
    """Calibrated on every other text and measured on the rest, both ways."""
    right = 0
    for half in (0, 1):
        calibrated = guesser.calibrate(texts[1 - half :: 2], mean_words=words)
        right += (calibrated.guess(texts[half::2]).label == labels[half::2]).sum()
    return 100 * right / len(texts)


def guesser_row(name: str) -> dict[str, object]:
    guesser = eg.load(name)
    pairs = [pair for pair in zip(*corpora.read(name, "test"), strict=True) if pair[0].split()]
    texts, labels = map(list, zip(*pairs, strict=True))

    def accuracy(which: eg.Guesser, rule: str = "learned") -> float:
        return 100 * (which.guess(texts, rule=rule).label == labels).mean()

    answers, whole = guesser.guess(texts), guesser.guess(texts, rule="full")
    adapted = guesser.adapt(texts)
    # Promised on every other text, and checked on the rest.
    promised = guesser.calibrate(texts[::2], max_change=0.02).guess(texts[1::2])
    return {
        "guesser": name,
        "whole": accuracy(guesser, "full"),
        "default": accuracy(guesser),
        "lost": accuracy(guesser, "full") - accuracy(guesser),
        "read %": 100 * answers.words_read.sum() / answers.words_total.sum(),
        "mean_words": MEAN_WORDS[name],
        "there": on_a_budget(guesser, texts, labels, MEAN_WORDS[name]),
        "ECE": 100 * calibration.errors(eg.evaluate(guesser, texts, labels))["after"],
        "und %": 100 * (answers.label == "und").mean(),
        "changed at 2%": 100 * (promised.label.to_numpy() != whole.label.to_numpy()[1::2]).mean(),
        "adapted": np.nan if adapted is guesser else accuracy(adapted, "full"),
    }


def other_text_rows() -> list[dict[str, object]]:
    english = [" ".join(text.split()[:7]) for text in corpora.read("en", "test").texts]
    others = foreign_texts()
    chat, german = corpora.read("swiss", "test").texts, probes()["deu"]
    comments, dialects = corpora.read("aoc", "test")
    worded = [row for row, text in enumerate(comments) if text.split()]
    as_adi = [dialects[row][-3:].replace("LEV", "LAV") for row in worded]
    cases = [
        ("gdi", "English, 7 words", english, None),
        ("adi", "English, 7 words", english, None),
        ("gdi", "dsl's other languages", others, None),
        ("dsl", "dsl's other languages", others, None),
        ("gdi", "Standard German probes", german, None),
        ("gdi", "swiss's test threads", chat, None),
        ("adi", "AOC's comments", [comments[row] for row in worded], as_adi),
    ]
    rows: list[dict[str, object]] = []
    for name, about, texts, labels in cases:
        answers = eg.load(name).guess(texts).label
        right = 100 * (answers == labels).mean() if labels else np.nan
        und = 100 * (answers == "und").mean()
        rows.append(
            {"guesser": name, "text": about, "texts": len(texts), "und %": und, "right %": right}
        )
    return rows


def run_row(corpus: str, name: str) -> dict[str, object]:
    run, dev = (eg.load_run(corpus, name, split=split) for split in ("test", "dev"))
    errors, scores = calibration.errors(run), overview.scores(run, "full")
    table = rule_tables.rule_table(run, EARLY_GUESSING[corpus].min_words, published=True)
    p4 = rule_tables.rule_grid(run, published=True).query("rule == 'p4'")
    return {
        "run": f"{corpus} {name}",
        "dev": 100 * overview.scores(dev, "full")["accuracy"],
        "whole": 100 * scores["accuracy"],
        "F1": 100 * scores["f1"],
        "3 words": 100 * overview.scores(run, "fixed:3")["accuracy"],
        "p4 published": 100 * table.set_index("rule").accuracy["p4"],
        "best rule": table.rule[table.accuracy.idxmax()],
        "p4's best length": rule_tables.best_pair(p4)[1],
        "peak": curves.peak(curves.by_length(run)),
        "ECE before": 100 * errors["before"],
        "after": 100 * errors["after"],
        "T": errors["temperature"],
    }


if __name__ == "__main__":
    report("Shipped guessers, on test texts that have a word", list(map(guesser_row, MEAN_WORDS)))
    report("Other text", other_text_rows())
    report("Cached runs", [run_row(c, name) for c in EARLY_GUESSING for name in shipped_runs(c)])
