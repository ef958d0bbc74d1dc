"""Made-up dialects, hand-built traces, and the command as a user runs it."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
from playwright.sync_api import TimeoutError as BrowserTimeout

import earlyguess_core as eg
from earlyguess_core.base.arrays import offsets_of
from earlyguess_core.calibrator.router import Language
from earlyguess_core.calibrator.temperature import Calibrator
from earlyguess_core.rules.stopper import Stopper
from earlyguess_core.rules.trace import Trace
from earlyguess_core.runs.run import Run
from earlyguess_core.scorer.families import Family, FamilyScorer
from earlyguess_core.training.routing import Kind, fit_router

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "earlyguess_core"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
_STEMS = [a + b for a in ("ka", "lo", "mi", "nu", "pe", "ro", "su", "ti") for b in "bdgklmnr"]
_ENDINGS = {"north": "ek", "south": "ao", "west": "ish"}


def made_up(count, seed=0, labels=tuple(_ENDINGS), marked=0.35, noise=0.08):
    """Texts in which some words carry their dialect's ending, and a few another's."""
    random, texts, gold = Random(seed), [], []
    for index in range(count):
        label = labels[index % len(labels)]

        def word(label=label):
            chance = random.random()
            ending = _ENDINGS[label] if chance < marked else "a"
            if chance > 1 - noise:
                ending = random.choice(list(_ENDINGS.values()))
            return random.choice(_STEMS) + ending

        texts.append(" ".join(word() for _ in range(random.randint(4, 16))))
        gold.append(label)
    return texts, gold


def shifted(texts):
    """As new speakers would write them: half of each dialect's endings are ones never seen."""
    for old, new in {"ek": "uz", "ao": "yf", "ish": "ow"}.items():
        texts = [
            " ".join(w.replace(old, new) if w[0] in "klmn" else w for w in t.split()) for t in texts
        ]
    return texts


def trace_of(*texts, labels=("A", "B")):
    """From each word's probability of A. None is a link; "?" is a word in another language."""
    scores, evidence, scope = [], [], []
    for text in texts:
        last, inside = 0.5, -9.0
        for word in text:
            if word is not None:
                last, inside = (last, -9.0) if word == "?" else (word, 9.0)
            scores.append(np.log([last, 1 - last]))
            evidence.append(word is not None)
            scope.append(inside)
    columns = {"evidence": np.array(evidence, bool), "scope": np.array(scope, np.float32)}
    offsets = offsets_of([len(text) for text in texts])
    scores = np.array(scores, np.float32).reshape(-1, 2)
    return Trace(labels, scores, offsets, columns, Calibrator(), Stopper.unfitted(2))


def random_run(seed, texts=120, labels=("A", "B", "C")):
    """Whole-number scores, so that ties are common; some texts are empty."""
    generator = np.random.default_rng(seed)
    offsets = offsets_of(generator.integers(0, 9, texts))
    rows = offsets[-1]
    scores = generator.integers(-3, 3, (rows, len(labels))).astype(np.float32)
    columns = {"evidence": np.ones(rows, bool), "scope": np.full(rows, 9, np.float32)}
    trace = Trace(labels, scores, offsets, columns, Calibrator(2.0), Stopper.unfitted(len(labels)))
    gold = generator.integers(len(labels), size=texts)
    return Run(trace, gold, {"learned": 4.0, "confidence": 0.7}, {})


def write_csv(path, texts, labels):
    rows = "".join(f"{text},{label}\n" for text, label in zip(texts, labels, strict=True))
    path.write_text("text,label\n" + rows, "utf-8")
    return path


def earlyguess(*arguments, stdin=b"", **options):
    options = {"env": ENVIRONMENT, "capture_output": True, "timeout": 300, **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, **options)


def choose(page, label, option):
    """A menu closes when the page scrolls, as it does to reach the box: open it again."""
    box, wanted = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option)
    for _ in range(5):
        box.click()
        with suppress(BrowserTimeout):
            return wanted.first.click(timeout=3000)
        box.press("Escape")
        box.blur()
    raise AssertionError(f"{label} does not offer {option}.")


def in_letters(texts, letters):
    """Made-up text as another made-up language: the same words, with other consonants."""
    return [text.translate(str.maketrans("klmnprst", letters)) for text in texts]


SECOND, FOREIGN = "bcdfghjv", "wxyzqvhc"


def any_of(toy):
    """A guesser over two families, "one" and "two", that refuses a third language."""
    texts, labels = made_up(900)
    second = eg.train(in_letters(texts, SECOND), labels, none_of_these=False)
    languages = [Language("one", "One", True), Language("two", "Two", True)]
    languages.append(Language("und", "another language", False))
    kinds = [
        Kind(language, [own[100:]], own[:100], share=1)
        for language, own in zip(
            languages, (texts, in_letters(texts, SECOND), in_letters(texts, FOREIGN)), strict=True
        )
    ]
    router = fit_router(kinds, toy.cleaner, seed=0)
    members = {"one": toy, "two": second}
    scorer = FamilyScorer(
        router, tuple(Family(name, g.labels, g.labels, g.as_member) for name, g in members.items())
    )
    stopper = Stopper.unfitted(len(scorer.labels))
    return eg.Guesser(
        scorer.labels, toy.cleaner, scorer, router, Calibrator(), stopper, toy.thresholds
    )


KEEP_THE_SOCKET = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { send.call(window.socket = this, data); };"""


def cut_off(page):
    """Going offline leaves a socket open. The page must have run ``KEEP_THE_SOCKET``."""
    page.context.set_offline(True)
    page.evaluate("socket.close()")


def follow(page, name):
    """Go to a page by the navigation, through its group if need be."""
    from earlyguess_ui.navigation import PAGES

    links = page.get_by_role("navigation")
    if not links.get_by_role("link", name=name, exact=True).count():
        links.get_by_role("link", name=PAGES[name].group, exact=True).click()
    links.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_function(
        "name => document.title.startsWith(name)", arg=name.replace("Live", "EarlyGuess")
    )
