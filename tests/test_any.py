"""A guesser over several families, on made-up languages."""

import copy
import io
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import earlyguess_core as eg
from earlyguess_core.fragmenter.fragments import prefixes
from earlyguess_core.scorer.families import Family
from helpers import FOREIGN, SECOND, in_letters, made_up

ONE, LABELS = made_up(60, seed=3)
TWO, OTHER = in_letters(ONE, SECOND), in_letters(ONE, FOREIGN)
MIXED = [
    *ONE[:4],
    *TWO[:4],
    OTHER[0],
    "",
    "😀",
    f"{TWO[0][:12]} <b>{ONE[1]}</b>",
    " ".join(ONE + TWO),
]


def test_it_finds_the_family_and_then_answers_as_its_member(toy_any, toy):
    answers = toy_any.guess(ONE, rule="full")
    assert list(answers.label) == [f"one/{label}" for label in toy.guess(ONE, rule="full").label]
    assert all(label.startswith("two/") for label in toy_any.guess(TWO, rule="full").label)
    assert set(toy_any.guess([*OTHER, "καλημέρα σας"]).label) == {"und"}


def test_it_names_the_language(toy_any, toy):
    titles = [toy_any.language(text).title for text in (ONE[0], TWO[0], OTHER[0], "καλημέρα")]
    assert titles == ["One", "Two", "another language", "another language"]
    assert toy_any.language("123 😀") is None and toy.language(ONE[0]) is None


def test_a_row_depends_only_on_the_words_up_to_it(toy_any):
    texts = MIXED[:-1]
    alone = toy_any.trace([prefix for text in texts for prefix in prefixes(text)])
    np.testing.assert_allclose(
        toy_any.trace(texts).probabilities, alone.probabilities[alone.offsets[1:] - 1], atol=1e-4
    )


@pytest.mark.parametrize("rule", ["learned", "full", "p4"])
def test_a_stream_ends_as_guess_does(toy_any, rule):
    batch = toy_any.guess(MIXED, rule=rule)
    for text, expected in zip(MIXED, batch.itertuples(index=False), strict=True):
        stream = toy_any.stream(rule=rule, expected_words=len(text.split()) or None)
        for word in text.split():
            stream.push(word)
        found = stream.finish()
        assert found._replace(confidence=0) == expected._replace(confidence=0)
        assert (found.confidence or np.nan) == pytest.approx(
            expected.confidence, abs=1e-4, nan_ok=True
        )


@pytest.mark.parametrize("possible", [slice(None), slice(1, -1), slice(2)])
def test_the_shortcut_answers_as_the_general_way_does(toy_any, possible):
    """With markup that spans pushes, a new character, and a member that is far behind."""
    guesser = toy_any.expecting(toy_any.labels[possible])
    assert guesser.shortcut
    pushes = [*ONE[:12], '<a href="x', 'y">kabek</a> ŋabek', "", *TWO[:20], OTHER[0], ONE[13]]
    general = replace(guesser)
    vars(general)["shortcut"] = None
    quick, slow = guesser.stream(rule="full"), general.stream(rule="full")
    for words in pushes:
        quick.peek(TWO[1])
        assert quick.push(words) == pytest.approx(slow.push(words), abs=1e-5)
        assert quick.probabilities == pytest.approx(slow.probabilities, abs=1e-5)


def test_it_is_saved_copied_evaluated_and_calibrated_like_any_other(toy_any):
    for twin in (eg.load(io.BytesIO(toy_any.to_bytes())), copy.deepcopy(toy_any)):
        assert twin.guess(MIXED).equals(toy_any.guess(MIXED))
    run = eg.evaluate(toy_any, ONE, [f"one/{label}" for label in LABELS])
    assert run.correct.mean() > 0.6
    quick = toy_any.calibrate(ONE + TWO, mean_words=3)
    assert quick.guess(ONE + TWO).words_read.mean() <= 3
    with pytest.warns(eg.EarlyGuessWarning, match="only the n-gram scorer"):
        assert toy_any.adapt(ONE) is toy_any


def test_threads_that_come_together_open_a_member_once(toy):
    opened = []

    def find(name):
        opened.append(name)
        time.sleep(0.05)  # so that the others ask meanwhile
        return toy

    family = Family("one", toy.labels, toy.labels, find)
    with ThreadPoolExecutor(8) as threads:
        members = list(threads.map(lambda _: family.member, range(8)))
    assert opened == ["one"] and len(members) == 8
