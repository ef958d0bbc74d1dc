"""Honest doubt: candidates, probabilities, and "none of these" from real neighbours."""

import io
from dataclasses import replace

import numpy as np
import pytest

import earlyguess_core as eg
from earlyguess_core.calibrator.label_sets import LabelSets
from earlyguess_core.calibrator.languages import draw_words
from helpers import made_up

HARD = {"marked": 0.15, "noise": 0.25}


def covered(sets, gold):
    return np.mean([label in own for label, own in zip(gold, sets, strict=True)])


@pytest.fixture(scope="module")
def unsure():
    return eg.train(*made_up(3000, **HARD), none_of_these=False)


@pytest.mark.parametrize("coverage", [0.8, 0.9, 0.97])
def test_the_coverage_holds_by_simulation_and_is_tight(coverage):
    """Fitted on 300 texts, 200 times, from a model that is too sure of itself."""
    generator = np.random.default_rng(0)
    scores = generator.normal(0, 1, (20_000, 6))
    gold = (scores + generator.gumbel(size=scores.shape)).argmax(axis=1)
    stated = np.exp(3 * scores) / np.exp(3 * scores).sum(axis=1, keepdims=True)
    found = []
    for _ in range(200):
        held, new = np.split(generator.integers(len(gold), size=600), 2)
        sets = LabelSets.fit([stated[held]], gold[held]).candidates(stated[new], coverage, range(6))
        found.append(covered(sets, gold[new]))
    assert coverage - 0.005 <= np.mean(found) <= coverage + 0.015


@pytest.mark.parametrize("rule", ["learned", "full", "fixed:1", "p4"])
def test_candidates_hold_the_right_label_under_any_rule(unsure, rule):
    texts, labels = made_up(3000, seed=1, **HARD)
    answers = unsure.guess(texts, rule=rule, coverage=0.9)
    assert (answers.label == labels).mean() < 0.8
    assert covered(answers.candidates, labels) >= 0.885
    assert list(answers.candidates.str[0]) == list(answers.label)
    assert rule == "fixed:1" or answers.candidates.map(len).mean() < 2.7


def test_a_guesser_with_no_table_still_covers(unsure):
    texts, labels = made_up(2000, seed=1, **HARD)
    older = replace(unsure, label_sets=LabelSets())
    assert covered(older.guess(texts, coverage=0.9).candidates, labels) >= 0.9


def test_a_coin_toss_names_both_sides(toy):
    assert toy.candidates(np.array([[0.02, 0.47, 0.51]]), 0.5) == [("west", "south")]


def test_probabilities_are_those_of_the_answer(toy):
    answers = toy.guess([*made_up(50, seed=1)[0], ""], probabilities=True, coverage=0.9)
    columns = answers[[f"p_{label}" for label in toy.labels]]
    np.testing.assert_allclose(columns.max(axis=1), answers.confidence, atol=1e-6)
    assert columns.iloc[-1].isna().all() and answers.candidates.iloc[-1] == ()
    with pytest.raises(eg.EarlyGuessError, match="coverage is a share"):
        toy.guess([], coverage=90)


def test_others_are_refused(toy):
    """A neighbour with the same stems, and endings of its own."""

    def neighbour(seed):
        return [text.replace("a ", "um ") for text in made_up(600, seed)[0]]

    taught = eg.train(*made_up(900), others=neighbour(1))
    assert (toy.guess(neighbour(2), rule="full").label == "und").mean() < 0.1
    assert (taught.guess(neighbour(2), rule="full").label == "und").mean() > 0.75
    assert (taught.guess(made_up(600, seed=3)[0]).label == "und").mean() < 0.01
    with pytest.raises(eg.EarlyGuessError, match="none_of_these"):
        eg.train(*made_up(30), others=["x"], none_of_these=False)


def test_a_text_is_doubted_only_while_it_is_wholly_in_a_standard():
    texts, labels = made_up(900)
    shared = ["the", "of", "and", "to", "in"]
    texts = [f"{text} {shared[row % 5]}" for row, text in enumerate(texts)]
    plain, taught = (eg.train(texts, labels, standards=codes) for codes in ([], ["de", "en"]))
    opened = eg.load(io.BytesIO(taught.to_bytes()))
    cases = [" ".join(shared), " ".join([*shared, "kabek"]), "the"]
    scopes = (each.trace(cases) for each in (plain, opened))
    before, after = (trace.columns["scope"][trace.offsets[1:] - 1] for trace in scopes)
    np.testing.assert_allclose(before - after, [4, 0, 0], atol=1e-5)
    with pytest.raises(eg.EarlyGuessError, match="codes ar, .* not German"):
        eg.train(texts, labels, standards="German")


def test_a_foreign_title_does_not_get_a_text_refused(toy):
    words = draw_words("en", 1500, np.random.default_rng(0), skip=50)
    titles = [" ".join(words[start::300]) for start in range(300)]
    short = [" ".join(text.split()[:2]) for text in made_up(300, seed=1)[0]]
    with_titles = toy.guess(map("{} {}".format, short, titles, strict=True), rule="full")
    assert (with_titles.label == "und").mean() < 0.02
    assert (toy.guess(titles, rule="full").label == "und").mean() > 0.9


def test_ignored_words_decide_nothing():
    texts, labels = made_up(600)
    towns = dict(zip(("north", "south", "west"), ("Kol", "Mun", "Pis"), strict=True))
    named = [f"{towns[label]} {text}" for text, label in zip(texts, labels, strict=True)]
    guesser = eg.train(named, labels, ignore=towns.values(), none_of_these=False)
    assert len({guesser.guess_one(f"{town}, kaba lomek") for town in towns.values()}) == 1
