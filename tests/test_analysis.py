"""Each analysis against a slow, obvious version."""

import math
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

import earlyguess_core as eg
from earlyguess_core import analysis, surprise
from earlyguess_core.analysis import (
    calibration,
    curves,
    outcomes,
    overview,
    rule_tables,
    upper_bound,
)
from earlyguess_core.analysis.resampling import Resampler
from earlyguess_core.papers.run_texts import run_texts
from earlyguess_core.rules.rule import PAPER_RULES
from earlyguess_core.runs.run import Run
from earlyguess_core.runs.shipped import run_path
from helpers import ROOT, made_up, random_run, trace_of


@pytest.fixture(params=[0, 1])
def run(request):
    return random_run(request.param)


def texts_of(run, temperature=2.0):
    """For each text: its gold column, and a (leader, confidence) for each word."""
    found = []
    for text, gold in enumerate(run.gold_columns):
        words = []
        for scores in run.trace.scores[
            run.trace.offsets[text] : run.trace.offsets[text + 1]
        ].tolist():
            total = sum(math.exp((score - max(scores)) / temperature) for score in sorted(scores))
            words.append((scores.index(max(scores)), 1 / total))
        found.append((gold, words))
    return found


def holds(rule, before, now, after):
    tests = {
        "p1": lambda: before and now[1] > before[1],
        "p2": lambda: before and now[1] < before[1],
        "p3": lambda: after and now[1] < after[1],
        "p4": lambda: after and now[1] > after[1],
        "l1": lambda: before and now[0] == before[0],
        "l2": lambda: after and now[0] == after[0],
    }
    return all(tests[part]() for part in rule.split("&"))


def slow_stops(run, rule, min_words, published=False):
    """For each text: gold, the answer, whether the rule fired, and the length that is counted."""
    texts, row, found = texts_of(run), 0, []
    table = [None, *(word for _, words in texts for word in words), None]
    for gold, words in texts:
        seen = table[row : row + len(words) + 2] if published else [None, *words, None]
        row += len(words)
        k = next(
            (k for k in range(min_words, len(words) + 1) if holds(rule, *seen[k - 1 : k + 2])), None
        )
        if k:
            ahead = not published and any(part in rule for part in ("p3", "p4", "l2"))
            found.append((gold, words[k - 1][0], True, k + ahead))
        else:
            found.append(
                (gold, words[-1][0] if words and not published else None, False, len(words))
            )
    return found


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("min_words", [1, 4])
def test_rule_table(run, published, min_words):
    table = rule_tables.rule_table(run, min_words, published=published)
    for rule, found in zip(PAPER_RULES, table.itertuples(), strict=True):
        stops = [
            stop for stop in slow_stops(run, rule, min_words, published) if published or stop[3]
        ]
        right = [stop for stop in stops if stop[0] == stop[1]]
        assert found.fired == sum(stop[2] for stop in stops)
        assert found.accuracy == pytest.approx(len(right) / len(stops))
        assert found.words == pytest.approx(
            np.mean([stop[3] for stop in (right if published else stops)])
        )


def test_best_pair_and_trade_offs(run):
    grid = rule_tables.rule_grid(run)
    assert rule_tables.outcome(run, *rule_tables.best_pair(grid))["accuracy"] == grid.accuracy.max()
    points = pd.DataFrame({"words": [1, 2, 2, 3, 4], "accuracy": [0.3, 0.5, 0.4, 0.5, 0.6]})
    assert list(rule_tables.is_best_trade_off(points)) == [True, True, False, False, True]
    fixed = rule_tables.threshold_curves(run).set_index("rule").loc["fixed:3"]
    assert fixed.right == sum(words[:3][-1][0] == gold for gold, words in texts_of(run) if words)


def test_overview(run):
    gold, answers, _, read = zip(
        *(stop for stop in slow_stops(run, "p4", 2) if stop[3]), strict=True
    )
    found = overview.scores(run, "p4", 2)
    expected = precision_recall_fscore_support(gold, answers, average="macro")[:3]
    assert [found[name] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert found["share_read"] == pytest.approx(sum(read) / overview.sizes(run)["fragments"])
    assert overview.confusion_table(run, "p4", 2).loc["A", "B"] == list(
        zip(gold, answers, strict=True)
    ).count((0, 1))


def test_bootstrap():
    right, generator = np.arange(400) < 260, np.random.default_rng(1)
    slow = np.quantile([generator.choice(right, 400).mean() for _ in range(3000)], [0.025, 0.975])
    resampler = Resampler(np.arange(400))
    assert resampler.interval(resampler.means(right)) == pytest.approx(slow, abs=0.006)


@pytest.mark.parametrize("label", [None, "B"])
def test_curves(run, label):
    texts = [(gold, words) for gold, words in texts_of(run) if label in (None, run.labels[gold])]
    curve = curves.by_length(run, label)
    for row in curve.itertuples():
        right = [
            words[row.words - 1][0] == gold for gold, words in texts if len(words) >= row.words
        ]
        assert (row.of_all, row.of_long) == pytest.approx((sum(right) / len(texts), np.mean(right)))
        assert row.ending == sum(len(words) == row.words for _, words in texts)
    assert curve.of_all[curves.peak(curve) - 1] == curve.of_all.max()


def test_upper_bound(run):
    rights = [[leader == gold for leader, _ in words] for gold, words in texts_of(run)]
    first = [right.index(True) + 1 if any(right) else 0 for right in rights]
    stays = [next((k + 1 for k in range(len(right)) if all(right[k:])), 0) for right in rights]
    rights = list(filter(None, rights))
    assert list(upper_bound.first_right(run)) == first
    assert list(upper_bound.stays_right(run)) == stays
    assert upper_bound.by_word(run, 5).stays_right[2] == sum(0 < k <= 3 for k in stays) / len(
        rights
    )
    generator = np.random.default_rng(0)
    by_chance = np.mean([0 in generator.integers(3, size=len(right)) for right in rights * 100])
    assert upper_bound.bounds(run)["random_bound"] == pytest.approx(by_chance, abs=0.012)
    right = sum(gold == answer for gold, answer, *_ in slow_stops(run, "l1", 2))
    assert upper_bound.captured(run, [("l1", 2)]).captured[0] == pytest.approx(
        right / np.count_nonzero(first)
    )


def test_one_accuracy_with_empty_and_foreign_texts():
    trace = trace_of([0.9, 0.9], [], [0.9, "?"], ["?"], [0.2, 0.8], [0.1])
    run = Run(trace, np.zeros(6, int), {"learned": 4.0, "confidence": 0.7}, {})
    bounds = upper_bound.bounds(run)
    assert {
        bounds["whole_text"],
        overview.scores(run, "full")["accuracy"],
        overview.table_2_row(run, "gdi")["whole"],
        rule_tables.outcome(run, "full")["accuracy"],
        upper_bound.captured(run, [("full", 1)]).accuracy[0],
        upper_bound.by_word(run, 2).stays_right[1],
        run.headline("test")["test_accuracy"],
    } == {2 / 5}
    assert (bounds["upper_bound"], bounds["upper_bound_as_published"]) == (3 / 5, 4 / 6)


def test_an_ensembles_run_opens_by_path_or_says_what_it_lacks(tmp_path):
    path, by_name = run_path("adi", "ensemble", "test"), eg.load_run("adi", "ensemble")
    assert eg.load_run(path).fingerprint == by_name.fingerprint
    with pytest.raises(eg.EarlyGuessError, match="beside it: ngram.test.zip"):
        eg.load_run(shutil.copy(path, tmp_path))
    by_name.save(tmp_path / "whole.zip")
    assert eg.load_run(tmp_path / "whole.zip").fingerprint == by_name.fingerprint


def test_the_texts_of_a_sampled_run(corpus):
    run = eg.load_run("dsl", "ngram")
    assert [len(text.split()) for text in run_texts("dsl", run)] == run.trace.lengths.tolist()
    with pytest.raises(eg.EarlyGuessError, match="not the one that this run scored"):
        run_texts("gdi", run)


def test_calibration(run):
    def slow(temperature, place=None):
        rows = [
            (p, leader == gold)
            for gold, words in texts_of(run, temperature)
            for k, (leader, p) in enumerate(words, 1)
            if place in (None, k)
        ]
        bins = [[row for row in rows if low / 10 < row[0] <= (low + 1) / 10] for low in range(10)]
        return sum(abs(sum(p - right for p, right in inside)) for inside in bins) / len(rows)

    errors = calibration.errors(run)
    assert (errors["before"], errors["after"]) == pytest.approx((slow(1.0), slow(2.0)))
    assert calibration.errors_by_length(run).set_index("words").after["2"] == pytest.approx(
        slow(2.0, 2)
    )
    after = calibration.reliability_table(run).query("scaling == 'after'")
    assert np.average(
        abs(after.confidence - after.accuracy), weights=after.prefixes
    ) == pytest.approx(slow(2.0))


def test_outcomes(run):
    expected = []
    for (gold, words), (_, early, *_) in zip(texts_of(run), slow_stops(run, "p1", 1), strict=True):
        leaders = [leader for leader, _ in words]
        if words:
            late = "stopped too early" if leaders[-1] == gold else "right then wrong"
            expected.append(
                "right" if early == gold else late if gold in leaders else "never right"
            )
    assert list(outcomes.outcomes(run, "p1").outcome) == expected


def test_a_text_read_to_its_last_word_did_not_stop_too_early(run):
    table = outcomes.outcomes(run, "p4")
    missed = table[(table["early"] != table["gold"]) & (table["whole"] == table["gold"])]
    read_all = missed["words_read"] == missed["words_total"]
    assert set(missed["outcome"][read_all]) == {"ignored the last word"}
    assert set(missed["outcome"][~read_all]) == {"stopped too early"}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("only four dialects", [0, 1, 0, 1, 0]),
        ("rejected by all", [0, -1, 0, 1, 0]),
        ("accepted by several", [0, 1, -1, 1, 0]),
        ("rejected or multi-accepted", [0, -1, -1, 1, 0]),
        ("standard deviation", [0, 1, -1, 1, 0]),
        ("difference", [0, 1, -1, 1, 0]),
    ],
)
def test_surprise_rules_by_hand(rule, expected):
    trace = trace_of(*[[0.5]] * 5)
    trace.scores[:] = [[1, -1], [-0.9, -0.2], [0.3, 0.2], [-1, 0.5], [2, -0.1]]
    assert list(surprise.by_decision_rule(trace, rule)) == expected


def test_the_surprise_detector_needs_no_surprise_to_learn_from(toy):
    detector = surprise.SurpriseDetector.fit(toy, *made_up(600), made_up(300, seed=1))
    known, new = made_up(300, seed=2)[0], made_up(100, seed=3, marked=0, noise=0)[0]
    is_und = np.array(detector.guess(known + new)) == "und"
    assert is_und[300:].mean() > 3 * is_und[:300].mean()


def test_intervals_match_a_slow_bootstrap():
    run, generator = random_run(3, texts=2500), np.random.default_rng(0)
    found, figures, slow = run.outcome("p4", 2), overview.scores(run, "p4", 2), []
    for _ in range(300):
        texts = generator.integers(len(found.gold), size=len(found.gold))
        f1 = precision_recall_fscore_support(found.gold[texts], found.answers[texts], average=None)[
            2
        ].mean()
        slow.append((found.right[texts].mean(), f1, found.words_read[texts].mean()))
    for prefix, values in zip(("", "f1_", "words_"), np.transpose(slow), strict=True):
        ends = figures[f"{prefix}low"], figures[f"{prefix}high"]
        assert ends == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=values.std() / 2)
    for published in (False, True):
        table = rule_tables.rule_table(run, 2, published=published)
        assert table["accuracy"].between(table["low"], table["high"]).all()
        assert table["words"].between(table["words_low"], table["words_high"]).all()
    labels = overview.by_label(run, "p4", 2)
    assert labels["f1"].mean() == pytest.approx(figures["f1"])
    assert labels["f1"].between(labels["f1_low"], labels["f1_high"]).all()


def test_compare_is_paired_and_resamples_speakers(tmp_path):
    run = random_run(4, texts=1200)
    assert not eg.compare(run, run)[["difference", "low", "high"]].to_numpy().any()
    # The other run is flawless on two speakers of twelve, and the same on the rest.
    groups = np.arange(1200) // 100
    rows = np.flatnonzero((groups < 2).repeat(run.trace.lengths))
    better = run.trace.scores.copy()
    better[rows, run.gold_columns.repeat(run.trace.lengths)[rows]] = 9
    other = replace(run, trace=replace(run.trace, scores=better))
    by_text = eg.compare(other, run).loc["accuracy"]
    gain = other.outcome("full").accuracy - run.outcome("full").accuracy
    assert 0.05 < by_text["low"] < by_text["difference"] == pytest.approx(gain)
    replace(run, groups=groups).save(tmp_path / "run.zip")
    by_speaker = eg.compare(other, eg.load_run(tmp_path / "run.zip")).loc["accuracy"]
    assert by_speaker["low"] == 0 and by_speaker["high"] > by_text["high"]
    assert eg.compare(run, run, rule="fixed:1", other_rule="full").loc["early_words", "high"] < 0
    with pytest.raises(eg.EarlyGuessError, match="different texts"):
        eg.compare(run, random_run(5, texts=1200))


def test_runs_keep_their_speakers(toy):
    texts, labels = made_up(300)
    speakers = [f"speaker {place % 15}" for place in range(300)]
    _, run, held_out = eg.train_with_run(texts, labels, groups=speakers, none_of_these=False)
    assert run.groups.tolist() == [texts.index(text) % 15 for text in held_out]
    run = eg.evaluate(toy, texts, labels, groups=speakers).sample(500)
    assert len(run.groups) == len(run.trace) < 300


def test_the_docs_list_what_analysis_exports():
    page = (ROOT / "docs" / "research.md").read_text("utf-8")
    assert [name for name in analysis.__all__ if f"`{name}`" not in page] == []
