"""Long texts, deadlines, what a caller expects, and following a change of speaker."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pytest

import earlyguess_core as eg
from benchmarks import conversations as benchmark
from earlyguess_core.analysis.conversations import by_turn_length, figures
from earlyguess_core.base import kernels
from earlyguess_core.guesser.balancing import balanced
from earlyguess_core.papers.corpora import Split
from helpers import FOREIGN, ROOT, SECOND, in_letters, made_up

TEXTS, LABELS = made_up(600, seed=7)
LONG = benchmark.joined(Split(*made_up(300, seed=8, marked=0.15, noise=0.15)), 10)


def turn(label, words=40, seed=0):
    return " ".join(" ".join(made_up(words, seed, (label,), 0.6, 0.03)[0]).split()[:words])


def streamed(guesser, text, **options):
    stream = guesser.stream(**options)
    for word in text.split():
        stream.push(word)
    return stream


def reopened(guesser):
    return eg.load(io.BytesIO(guesser.to_bytes()))


@pytest.fixture(scope="module")
def two_ngrams():
    members = ["ngram", {"scorer": "ngram", "smoothing": 1.0}]
    return eg.train(*made_up(600), scorer="ensemble", settings={"members": members})


@pytest.fixture(params=["toy", "toy_any", "two_ngrams"])
def each(request):
    return request.getfixturevalue(request.param)


def test_a_long_text_is_read_with_more_care(toy):
    early, whole = toy.guess(LONG.texts), toy.guess(LONG.texts, rule="full")
    hasty = [toy.stream().push(text).label for text in LONG.texts]
    assert np.mean(early.label != whole.label) < np.mean(hasty != whole.label) / 3
    assert early.words_read.sum() < 0.9 * whole.words_read.sum()
    assert list(eg.evaluate(toy, *LONG).outcome().words_read) == list(early.words_read)
    assert reopened(toy).guess(LONG.texts).equals(early)


@pytest.mark.parametrize("max_words", [None, 1, 5, 60])
@pytest.mark.parametrize("rule", ["learned", "p4&l1", "full"])
def test_a_stream_that_knows_the_length_equals_guess(each, rule, max_words):
    texts = [*LONG.texts[:3], *TEXTS[:6], "kabek 🙂 🙂 kabek 🙂 lodao mikao", "ναι " * 6, ""]
    options = {"rule": rule, "max_words": max_words}
    table = each.guess(texts, probabilities=True, coverage=0.9, **options)
    for text, row in zip(texts, table.to_dict("records"), strict=True):
        stream = streamed(each, text, expected_words=len(text.split()) or None, **options)
        for guess in (stream.finish(), each.guess_one(text, **options)):
            assert guess[2:] == (row["decided"], row["words_read"], row["words_total"])
            assert guess.label == row["label"]
        wanted = {label: row[f"p_{label}"] for label in each.labels if row["label"] != "und"}
        assert stream.probabilities == pytest.approx(wanted, abs=1e-4)
        assert stream.candidates(0.9) == row["candidates"]


def test_a_deadline_answers_from_the_words_before_it(toy):
    answers = toy.guess(TEXTS, rule="full", max_words=6)
    cut = toy.guess([" ".join(text.split()[:6]) for text in TEXTS], rule="full")
    assert list(answers.label) == list(cut.label)
    assert list(answers.words_read) == list(cut.words_total)
    assert list(answers.decided) == list(answers.words_total >= 6)


@pytest.mark.parametrize(
    "options",
    [{"max_words": 0}, {"max_words": 2.5}, {"max_words": 2, "min_words": 3}, {"expected_words": 0}],
)
def test_a_bad_length_is_named(toy, options):
    with pytest.raises(eg.EarlyGuessError, match=next(iter(options))):
        toy.stream(**options)


def test_a_promise_on_long_texts_holds_for_guess_and_for_a_stream(toy):
    promised = reopened(toy.calibrate(LONG.texts, mean_words=12))
    read = promised.guess(LONG.texts).words_read
    assert 11 < read.mean() <= 12
    assert [promised.stream().push(text).words_read for text in LONG.texts] == list(read)


def test_a_guesser_of_format_1_takes_its_usual_length_from_its_card():
    old = eg.load(ROOT / "tests" / "format-1" / "guesser.zip")
    assert old.rule().usual_words == pytest.approx(4 * old.card.scores["dev_words"], abs=0.1)
    on_a_budget = replace(old.card, promise="It reads at most 3 words on average, on text like...")
    assert on_a_budget.usual_words() > 1e6


def test_an_impossible_label_is_never_answered(each):
    possible = each.labels[:2]
    guesser = reopened(each.expecting(possible))
    for rule in ("learned", "fixed:1", "full"):
        answers = guesser.guess(TEXTS, rule=rule, coverage=0.999, probabilities=True)
        assert set(answers.label) - {"und"} == set().union(*answers.candidates) == set(possible)
        assert answers[f"p_{each.labels[2]}"].max() == 0
    text = " ".join(map(turn, ["north", "west", "south"]))
    assert set(guesser.followed(text).label) == set(guesser.segments(text).label) == set(possible)
    assert streamed(guesser, turn("west")).finish().label in possible


def test_the_rule_stops_sooner_among_fewer_labels(toy):
    texts = made_up(300, 3, ("north", "south"))[0]
    read = [g.guess(texts).words_read.mean() for g in (toy, toy.expecting(["north", "south"]))]
    assert read[1] < read[0]
    assert toy.expecting(["west"]).guess_one(texts[0])[:3] == ("west", 1, True)


def test_shares_move_the_odds_by_bayes_rule(toy):
    even, tilted = (toy.expecting({"north": share, "south": 1}) for share in (1, 3))
    one, three = (g.guess(TEXTS[:9], rule="fixed:2", probabilities=True) for g in (even, tilted))
    np.testing.assert_allclose(three.p_north / three.p_south, 3 * one.p_north / one.p_south)
    np.testing.assert_allclose(three.confidence, three[["p_north", "p_south"]].max(axis=1), 1e-5)


def test_expecting_replaces_what_no_longer_holds(toy):
    promised = toy.calibrate(TEXTS, max_change=0.05)
    narrow = promised.expecting(["north", "south"])
    assert promised.promise and narrow.promise is None
    assert set(narrow.held_out.gold) == {"north", "south"}
    assert narrow.card.scores["dev_accuracy"] > promised.card.scores["dev_accuracy"]
    assert narrow.expecting(toy.labels).guess(TEXTS).equals(promised.guess(TEXTS))


def test_a_family_that_is_not_expected_is_none_of_these(toy_any):
    first, second = turn("north"), in_letters([turn("north")], SECOND)[0]
    guesser = reopened(toy_any.expecting(["one"]))
    assert list(guesser.guess([first, second]).label) == ["one/north", "und"]
    assert list(guesser.segments(f"{first} {second}").label) == ["one/north", "und"]
    assert guesser.language(second).name == "two"
    # However unlike its text, a ruled-out dialect stays in its own language.
    apart = toy_any.expecting(["one/south", "two/north"])
    assert apart.guess_one(turn("north", 200), rule="full").label == "one/south"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("north", "takes a list"),
        ([], "at least one"),
        ({"north": 0}, "at least one"),
        (["east"], "Unknown label 'east'"),
        ({"north": -1}, "share of north"),
        ({"north": float("nan")}, "share of north"),
    ],
)
def test_a_bad_expectation_is_named(toy, given, cause):
    with pytest.raises(eg.EarlyGuessError, match=cause):
        toy.expecting(given)


def test_turns_are_found_live_and_afterwards(each):
    names = ["north", "south", "west", "north"]
    text = " ".join(turn(name, seed=seed) for seed, name in enumerate(names))
    turns, heard = each.segments(text), each.followed(text)
    assert [label.rpartition("/")[2] for label in turns.label] == names
    np.testing.assert_allclose(turns.start, [0, 40, 80, 120], atol=4)
    assert list(turns.end) == [*turns.start[1:], 160] and turns.confidence.min() > 0.8
    last = heard.iloc[[39, 79, 119, 159]]
    assert list(last.label) == list(turns.label)
    np.testing.assert_allclose(last.since, turns.start, atol=4)
    assert (last.since <= last.noticed).all() and (last.noticed < turns.start.array + 12).all()


def test_how_words_are_cut_into_pushes_changes_nothing(each):
    text = f'🙂 {turn("north", 20)} <a href="x y">kabek</a> kabek ναι {turn("west", 20)}'
    follower, heard = each.follow(), each.followed(text)
    for place, (word, row) in enumerate(zip(text.split(), heard.itertuples(), strict=True)):
        follower.peek(turn("south", 9))
        now = follower.push(word)
        assert (now.label, *now[2:]) == (row.label, row.since, row.noticed, place + 1)
        assert (now.confidence or np.nan) == pytest.approx(row.confidence, abs=1e-4, nan_ok=True)
    assert each.follow().push(text) == pytest.approx(now) == follower.push("")


def test_a_follower_never_freezes_and_never_grows(each):
    follower, phrases, sizes = each.follow(), ["kabek lodek migek", "kabao lodao migao"], set()
    follower.push(" ".join([turn("west")] * 500))
    for phrase, name in 5 * list(zip(phrases, ["north", "south"], strict=True)):
        assert follower.push(f"{phrase} {phrase} {phrase}").label.endswith(name)
        sizes.add(len(pickle.dumps([follower._belief, follower._memory, follower._state])) // 50)
    assert len(sizes) == 1


def test_a_speaker_who_has_gone_on_for_long_is_not_lost_over_a_few_words(toy):
    def words_to_change(before):
        heard = toy.followed(f"{before} {' '.join(made_up(9, 1, ('south',), 0.25)[0])}")
        return heard.noticed.iloc[-1] - len(before.split())

    assert 0 <= words_to_change(turn("north", 45)) < words_to_change(turn("north", 400))


def test_the_language_may_change_too(toy, toy_any):
    second, foreign = (in_letters([turn("west")], letters)[0] for letters in (SECOND, FOREIGN))
    text = " ".join([turn("north"), second, foreign, turn("south")])
    wanted = ["one/north", "two/west", "und", "one/south"]
    assert list(toy_any.segments(text).label) == wanted
    assert list(toy_any.followed(text).label[39::40]) == wanted
    greek = f"{turn('north')} αυτό δεν είναι καμία από τις διαλέκτους {turn('south')}"
    assert list(toy.segments(greek).label) == ["north", "und", "south"]
    assert toy.follow().push("αυτό")[:2] == ("und", None)


def test_a_text_with_nothing_to_go_on(each):
    assert each.follow().push("") == ("und", None, 0, 0, 0)
    assert each.segments("").empty and each.followed(None).empty
    assert each.segments("🙂 🙂").iloc[:, :3].to_numpy().tolist() == [[0, 2, "und"]]


def test_a_scorer_that_reads_everything_again_is_refused():
    guesser = eg.train(*made_up(300), scorer="svm", none_of_these=False)
    for call in (guesser.follow, lambda: guesser.segments("kabek")):
        with pytest.raises(eg.EarlyGuessError, match="Only n-gram guessers"):
            call()


def test_a_guesser_that_has_followed_can_still_be_copied(toy):
    before = toy.follow().push(TEXTS[0]), toy.guess_one(TEXTS[0])
    twin = pickle.loads(pickle.dumps(toy))
    assert (twin.follow().push(TEXTS[0]), twin.guess_one(TEXTS[0])) == before


def test_following_works_uncompiled(each, monkeypatch):
    text = f"{turn('north', 15)} 🙂 {turn('south', 15)}"
    compiled = each.follow().push(text)
    monkeypatch.setattr(kernels._thread, "is_uncompiled", True)
    monkeypatch.setattr(kernels.Kernel, "should_not_wait", lambda *_: True)
    with np.errstate(all="ignore"):
        uncompiled = replace(each).follow().push(text)
    assert uncompiled == pytest.approx(compiled, abs=1e-4)
    assert list(map(type, uncompiled)) == [str, float, int, int, int]


def test_training_corrects_a_lean_in_the_votes(toy):
    trace, gold = toy.held_out.trace, toy.held_out.gold_columns
    lean = np.outer(trace.counts * toy.scorer.model.mixing.scales[trace.counts], [1, 0, 0])
    offsets = balanced(toy.scorer, replace(trace, scores=trace.scores + lean), gold).balance[-1]
    assert offsets[0] < toy.scorer.balance[-1, 0] - 0.02
    np.testing.assert_array_equal(reopened(toy).scorer.balance, toy.scorer.balance)


def test_figures_worked_by_hand():
    gold = np.array([0, 0, 0, 1, 1, 1, 2, 2, 0, 0])
    assert figures(np.array([0, 0, 0, 0, 0, 1, 1, 1, 0, 0]), gold) == pytest.approx(
        (0.6, 2 / 3, 2, 1 / 3)
    )


def test_a_run_alone_tells_how_well_its_guesser_follows(toy):
    table = by_turn_length(eg.evaluate(toy, TEXTS, LABELS), (5, 50)).set_index("turn_words")
    real = benchmark.conversations(toy, Split(TEXTS, LABELS))
    assert 100 * table.accuracy[50] == pytest.approx(real["follow %"], abs=2)
    assert table.accuracy[5] < table.accuracy[50] < table.segments_accuracy[50]


def test_swiss_conversations_and_long_texts(shipped, corpus):
    guesser, test = shipped("gdi"), corpus("gdi", "test")
    found = benchmark.conversations(guesser, test) | benchmark.long_texts(guesser, test)
    assert found["follow %"] >= 70 and found["changes"] <= 2 and found["segments %"] >= 79
    assert found["10: points lost"] <= 3 and found["10: % read"] <= 50
