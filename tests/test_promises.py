"""``calibrate`` and ``adapt``."""

import io
from dataclasses import replace

import numpy as np
import pytest

import earlyguess_core as eg
from earlyguess_core.base.inputs import gold_columns
from earlyguess_core.guesser import memory
from earlyguess_core.rules.promises import limit_change, limit_loss
from earlyguess_core.rules.rule import NEVER
from earlyguess_core.rules.thresholds import Costs
from earlyguess_core.storage import container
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


LEARNED = made_up(900)[0]  # the toy's training texts
GOAL = {"max_change": 0.05}


def reopened(guesser):
    return eg.load(io.BytesIO(guesser.to_bytes()))


@pytest.mark.parametrize("goal", [GOAL, {"mean_words": 3}])
@pytest.mark.parametrize(
    "texts",
    [
        LEARNED,
        [f"«{text.upper()}!» 🙂" for text in reversed(LEARNED)],
        LEARNED[::12],
        LEARNED[:500] + TEXTS[:700],
    ],
    ids=["the file", "respelled and reordered", "a subset", "mixed with new text"],
)
def test_learned_text_is_refused(toy, texts, goal):
    with pytest.raises(eg.EarlyGuessError, match="was trained on"):
        reopened(toy).calibrate(texts, **goal)


def test_any_scorer_knows_its_training_text():
    with pytest.raises(eg.EarlyGuessError, match="was trained on"):
        eg.train(TEXTS, LABELS, scorer="svm").calibrate(map(str.title, TEXTS[::5]), **GOAL)


def test_new_text_is_seldom_refused_and_one_sentence_proves_nothing():
    generator = np.random.default_rng(0)
    learned, new = generator.integers(2**64, size=(2, 20_000), dtype=np.uint64)
    kept = memory.record(learned)

    def refused(old, fresh):
        mixes = (
            np.append(generator.choice(learned, old, False), generator.choice(new, fresh, False))
            for _ in range(300)
        )
        return np.mean([memory.overlap(kept, mix).is_large for mix in mixes])

    assert refused(0, 150) < 0.01 and refused(100, 1900) == refused(1, 0) == 0
    assert refused(60, 0) > 0.99 and refused(300, 500) > 0.99
    hits = [
        np.mean([memory.overlap(kept, one).share for one in each[:2000, None]])
        for each in (learned, new)
    ]
    assert hits == pytest.approx([0.9, 0.5], abs=0.04)


def test_the_guarantee_holds_with_some_learned_text_mixed_in(population):
    """At worst, learned texts never change their answer. Too few for a refusal are allowed for."""
    everything, _ = population
    generator, costs = np.random.default_rng(0), []
    steady = np.flatnonzero(everything.stops(-NEVER).label == everything.whole)
    learned = generator.integers(2**64, size=20_000, dtype=np.uint64)
    kept = memory.record(learned)
    for _ in range(100):
        drawn = np.append(generator.integers(20_000, size=1650), generator.choice(steady, 350))
        new = generator.integers(2**64, size=1650, dtype=np.uint64)
        share = memory.overlap(kept, np.append(new, generator.choice(learned, 350, False))).share
        threshold = limit_change(Costs(everything.trace.take(drawn)), 0.1, 1 - share)
        costs.append(np.mean(everything.stops(threshold).label != everything.whole))
    assert np.mean(np.array(costs) > 0.1) <= 0.1 and np.mean(costs) > 0.07


def test_a_guesser_with_no_record_goes_by_its_word_pairs_and_says_so(toy):
    old = replace(toy, memory=memory.Memory())
    assert "no record" in old.calibrate(TEXTS, **GOAL).promise
    assert "no record" not in toy.calibrate(TEXTS, **GOAL).promise
    with pytest.raises(eg.EarlyGuessError, match="was trained on"):
        old.calibrate([text.upper() for text in LEARNED[::3]], **GOAL)


@pytest.fixture(scope="module")
def adapted(toy):
    return reopened(toy.calibrate(TEXTS, **GOAL).adapt(shifted(TEXTS)))


def test_text_that_it_adapted_on_is_refused(adapted):
    with pytest.raises(eg.EarlyGuessError, match="was adapted on all or most"):
        adapted.calibrate(shifted(TEXTS)[::-2], **GOAL)


def test_adapting_and_calibrating_in_one_step(toy):
    texts, to_come = shifted(made_up(2400, seed=10)[0]), shifted(made_up(5000, seed=11)[0])
    guesser = toy.calibrate(texts, adapt=True, **GOAL)
    assert guesser.card.data["adapted_on_texts"] + guesser.card.change.texts <= 2400
    changed = guesser.guess(to_come).label != guesser.guess(to_come, rule="full").label
    assert 0.01 < changed.mean() <= 0.05
    with pytest.warns(eg.EarlyGuessWarning, match="not adapted to two thirds of these texts"):
        assert "the 600 texts" in toy.calibrate(texts[:600], adapt=True, **GOAL).promise


@pytest.mark.parametrize("name", ["folder", "file.zip"])
def test_the_held_out_run_follows_the_new_rule_and_is_saved(toy, tmp_path, name):
    toy.save(tmp_path / name)
    toy.calibrate(TEXTS, mean_words=2).save(tmp_path / name, overwrite=True)
    guesser = eg.load(tmp_path / name)
    words = guesser.held_out.outcome().words_read.mean()
    assert words == pytest.approx(2, abs=0.2) and toy.card.scores["dev_early_words"] > 3
    assert guesser.card.scores["dev_early_words"] == round(words, 4)


def test_the_run_beside_an_old_guesser_opens_with_it(toy, tmp_path):
    parts = replace(toy.calibrate(TEXTS, mean_words=2), held_out=None).pack()
    del parts.settings["memory"]
    container.save("guesser", parts, tmp_path / "old", overwrite=False)
    toy.held_out.save(tmp_path / "old" / "held-out.run.zip")
    assert eg.load(tmp_path / "old").held_out.outcome().words_read.mean() < 2.2


def test_after_adapting_the_levels_are_the_new_guessers(toy, adapted):
    to_come = shifted(made_up(3000, seed=12)[0])
    for level in adapted.card.levels:
        words = adapted.guess(to_come, rule=f"learned:{level.threshold}").words_read.mean()
        assert level.mean_words == pytest.approx(words, rel=0.12)
    assert "before the guesser was adapted" in adapted.held_out.caveat and not adapted.card.scores


def test_before_and_after(toy, adapted):
    promised = reopened(toy.calibrate(TEXTS, mean_words=2))
    old, new = toy.guess(TEXTS), promised.guess(TEXTS)
    table = eg.before_and_after(promised).set_index("figure")
    assert list(table.loc["Words read, on average"]) == [f"{old.words_read.mean():.2f}", "2.00"]
    assert (
        table.after["Answers that differ from before"] == f"{(old.label != new.label).mean():.1%}"
    )
    assert list(table.loc["Promise"]) == ["none", promised.promise]
    assert eg.before_and_after(adapted).after.iloc[-1] == "cleared"


@pytest.mark.parametrize("goal", [GOAL, {"mean_words": 3}])
@pytest.mark.parametrize(
    "texts", [[], ["", " "], ["🙂 🎉"] * 1000, ["это совсем другой язык"] * 1000]
)
def test_text_that_it_cannot_answer_earns_no_promise(toy, texts, goal):
    with pytest.raises(eg.EarlyGuessError, match="in the guesser's language"):
        toy.calibrate(texts, **goal)


def test_such_text_does_not_pad_a_small_sample(toy):
    with pytest.raises(eg.EarlyGuessError, match="there are 100 that"):
        toy.calibrate(TEXTS[:100] + ["🙂"] * 1000, max_change=0.02)


def test_load_can_be_limited_to_some_scorers(toy):
    with pytest.raises(eg.EarlyGuessError, match="Only svm guessers"):
        eg.load(io.BytesIO(toy.to_bytes()), scorers=["svm"])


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


def test_adapting_learns_new_ngrams_with_no_corpus(toy, adapted):
    assert adapted.promise is None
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


def test_new_topics_are_no_reason_to_adapt_and_shared_sentences_none_to_refuse(shipped, corpus):
    texts, guesser = corpus("aoc", "test").texts, shipped("aoc")
    with pytest.warns(eg.EarlyGuessWarning, match="topics aside"):
        assert guesser.adapt(texts) is guesser
    assert guesser.calibrate(texts, max_change=0.02).promise
