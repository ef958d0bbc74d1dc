"""``calibrate`` and ``adapt``."""

import io

import numpy as np
import pytest

import earlyguess_core as eg
from earlyguess_core.base.inputs import gold_columns
from earlyguess_core.rules.promises import limit_change, limit_loss
from earlyguess_core.rules.thresholds import Costs
from helpers import made_up, shifted

TEXTS, LABELS = made_up(1500, seed=7)


@pytest.fixture(scope="module")
def population(toy):
    texts, labels = made_up(20_000, seed=8, marked=0.25, noise=0.2)
    return Costs(toy.trace(texts)), gold_columns(labels, toy.labels)


@pytest.mark.parametrize("goal", ["change", "loss"])
def test_the_guarantee_holds_by_simulation(population, goal):
    """Calibrate on 200 samples, and measure each threshold's true cost on the population."""
    everything, gold = population
    generator, costs = np.random.default_rng(0), []
    for _ in range(200):
        drawn = generator.integers(len(gold), size=500)
        sample = Costs(everything.trace.take(drawn))
        if goal == "change":
            costs.append(
                np.mean(everything.stops(limit_change(sample, 0.05)).label != everything.whole)
            )
        else:
            early = everything.stops(limit_loss(sample, gold[drawn], 0.05)).label
            costs.append(np.mean(everything.whole == gold) - np.mean(early == gold))
    assert np.mean(np.array(costs) > 0.05) <= 0.08  # 5%, plus two standard errors of 200 draws
    assert np.mean(costs) > 0.01  # and not by never stopping


def test_the_promise_is_kept_shown_and_saved(toy):
    promised = toy.calibrate(TEXTS, max_change=0.02)
    assert toy.promise is None
    assert "at most 2%" in repr(promised)
    assert eg.load(io.BytesIO(promised.to_bytes())).promise == promised.promise
    assert (promised.guess(TEXTS).label != promised.guess(TEXTS, rule="full").label).mean() <= 0.02
    assert promised.adapt(shifted(TEXTS)).promise is None


def test_mean_words_is_spent(toy):
    assert 2.9 < toy.calibrate(TEXTS, mean_words=3).guess(TEXTS).words_read.mean() <= 3
    assert not toy.calibrate(TEXTS, mean_words=50).guess(TEXTS).decided.any()


def test_max_loss_takes_labels(toy):
    careful = toy.calibrate(TEXTS, labels=LABELS, max_loss=0.01)
    whole, early = (
        (careful.guess(TEXTS, rule=rule).label == LABELS).mean() for rule in ("full", "learned")
    )
    assert whole - early <= 0.01 and careful.guess(TEXTS).decided.mean() > 0.5


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ({"max_change": 0.02}, "at least 149 texts, and there are 100"),
        ({"max_change": 2}, "between 0 and 1"),
        ({"mean_words": 0.5}, "from 1"),
        ({"max_loss": 0.1}, "needs labels"),
        ({"max_change": 0.1, "mean_words": 3}, "exactly one"),
    ],
)
def test_goals_that_cannot_be_met(toy, goal, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        toy.calibrate(TEXTS[:100], **goal)


def test_adapting_learns_new_ngrams_with_no_corpus(toy):
    adapted = eg.load(io.BytesIO(toy.to_bytes())).adapt(shifted(TEXTS))
    texts, labels = made_up(900, seed=9)
    before, after = (
        (g.guess(shifted(texts), rule="full").label == labels).mean() for g in (toy, adapted)
    )
    assert after > before + 0.05


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ([], "at least 1,000"),
        (TEXTS, "the same words"),
        (TEXTS[:200] * 10, "there are 200"),
        (made_up(2000, labels=("north",) * 8 + ("south", "west"))[0], "look like north"),
    ],
)
def test_adapting_leaves_the_guesser_where_it_could_harm(toy, texts, reason):
    with pytest.warns(eg.EarlyGuessWarning, match=reason):
        assert toy.adapt(texts) is toy


def test_adapting_a_shipped_guesser(shipped, corpus):
    texts, labels = corpus("gdi", "test")
    guesser = shipped("gdi")
    before, after = (
        (g.guess(texts, rule="full").label == labels).mean()
        for g in (guesser, guesser.adapt(texts))
    )
    assert after > before + 0.03
    with pytest.warns(eg.EarlyGuessWarning, match="look like BS"):
        guesser.adapt([text for text, label in zip(texts, labels, strict=True) if label == "BS"])
