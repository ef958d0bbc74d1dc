"""What may be said of a text so far, and how the live page says it."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from earlyguess_core.calibrator.label_sets import LabelSets
from earlyguess_core.calibrator.temperature import Calibrator
from earlyguess_core.guesser.verdict import Claim, verdict
from earlyguess_core.rules.rule import Rule
from earlyguess_core.rules.stopper import Stopper
from earlyguess_core.rules.trace import Trace
from earlyguess_ui import wording
from earlyguess_ui.conversation import conversation_view
from earlyguess_ui.dialogues import DIALOGUES
from earlyguess_ui.examples import EXAMPLES
from earlyguess_ui.families import SHIPPED, Varieties
from earlyguess_ui.live import live_view
from earlyguess_ui.typing_box import Typed
from earlyguess_ui.view import view
from helpers import ROOT, random_run

NAMES = ["Bern", "Basel", "Lucerne", "Zurich", "British", "American"]
ABOUT = Varieties(NAMES, [], [], np.array([0, 0, 0, 0, 1, 1]), ["swiss", "en"])
HALF = LabelSets(np.full(201, 0.5, np.float32))  # names every label half as likely as the leader
BERN, ZURICH, TOSS = (97, 1, 1, 1, 0, 0), (1, 1, 1, 97, 0, 0), (50, 2, 46, 2, 0, 0)


def judged(rows, rule="full", *, scope=None, complete=None, ended=False):
    columns = {
        "evidence": np.ones(len(rows), bool),
        "scope": np.array(scope or [9] * len(rows), np.float32),
    }
    scores, offsets = np.log(np.array(rows, np.float32) + 1e-4), np.array([0, len(rows)])
    trace = Trace(tuple(NAMES), scores, offsets, columns, Calibrator(), Stopper.unfitted(6))
    complete = len(rows) if complete is None else complete
    return verdict(trace, Rule.parse(rule), complete, HALF, ABOUT.families, ended=ended)


@pytest.mark.parametrize(
    ("rows", "rule", "ended", "state", "headline"),
    [
        ([BERN], "full", False, "reading", "Swiss German: leaning to Bern"),
        ([BERN], "full", True, "decided", "Swiss German: Bern, after 1 word"),
        ([BERN, BERN], "fixed:1", False, "decided", "Swiss German: Bern, after 1 of 2 words"),
        ([TOSS], "fixed:1", True, "doubt", "Swiss German: Bern or Lucerne"),
        ([TOSS, BERN], "fixed:1", False, "decided", "Swiss German: Bern, after 2 words"),
        ([BERN, TOSS], "fixed:1", True, "doubt", "Swiss German: Bern or Lucerne"),
        ([BERN, ZURICH], "fixed:1", True, "decided", "Swiss German: Zurich, after 2 words"),
        ([(55, 20, 15, 10, 0, 0)], "fixed:1", True, "doubt", "Swiss German: perhaps Bern"),
        ([(28, 26, 24, 22, 0, 0)], "full", False, "reading", "Swiss German…"),
        ([(0, 0, 0, 0, 55, 45)], "fixed:1", True, "doubt", "English: could be either"),
        ([(0, 0, 0, 0, 30, 70)], "fixed:1", True, "doubt", "English: perhaps American"),
        ([(50, 0, 0, 0, 45, 5)], "fixed:1", True, "doubt", "Too early to tell"),
    ],
)
def test_it_says_no_more_than_it_knows(rows, rule, ended, state, headline):
    assert wording.live(judged(rows, rule, ended=ended), ABOUT, ended)[:2] == (state, headline)


@given(
    st.lists(st.tuples(*[st.sampled_from([0, 1, 5, 60])] * 6), min_size=1, max_size=6),
    st.sampled_from(["p1", "p4", "l2", "fixed:1", "confidence:0.5", "full"]),
    st.booleans(),
)
def test_a_coin_toss_is_never_settled(rows, rule, ended):
    found = judged(rows, rule, ended=ended)
    if found.is_settled:
        assert found.said.chances[0] >= 3 / 4 and found.now.chances[0] >= 2 / 3
        assert found.said.candidates == (found.now.label,)


def test_text_that_may_be_another_language_is_never_settled():
    said = wording.live(judged([BERN], "fixed:1", scope=[0.5], ended=True), ABOUT, True)
    assert said[:2] == ("doubt", "Perhaps Swiss German")


def test_a_half_typed_word_neither_settles_nor_unsettles():
    assert not judged([BERN], "fixed:1", complete=0).is_settled
    assert judged([BERN, ZURICH], "fixed:1", complete=1).said.label == 0


def test_a_rule_that_fired_does_not_outlast_a_refusal():
    found = judged([BERN, TOSS, TOSS], "p4", scope=[0.5, -3, -9])
    assert found.early.label == 0
    assert (found.said.claim, found.is_settled) == (Claim.NONE_OF_THESE, False)


def test_the_look_ahead_word_is_told_from_the_answering_one():
    said = wording.live(judged([BERN, (80, 1, 1, 18, 0, 0), BERN], "p4"), ABOUT, False)
    assert "97% sure at word 1; word 2 was the look-ahead" in said.detail


def typed(text):
    return Typed(text, len(text), ended=True)


@pytest.mark.parametrize("key", SHIPPED)
def test_each_example_is_drawn_as_the_library_explains_it(shipped, key):
    maps = json.loads((ROOT / "earlyguess_ui/typing_box/maps.json").read_bytes())
    guesser = shipped(key)
    for label, text, _ in EXAMPLES[key]:
        drawn = live_view(key, guesser, typed(text))
        labels = [guesser.labels[column] for column in drawn["drawn"]]
        assert label in labels
        explained = guesser.explain(text)[labels].to_numpy()
        assert np.array(drawn["added"]) == pytest.approx(explained, abs=0.051)
        if drawn["map"]:
            assert set(drawn["map"]["regions"]) <= set(maps[drawn["map"]["name"]]["regions"])


@pytest.mark.parametrize(
    ("key", "text", "headline", "offer"),
    [
        ("any", "Wir haben leider nicht gewusst, dass der Zug heute ausfällt", "Standard G", None),
        ("any", "je ne sais pas ce que nous allons faire ce soir", "Another language", None),
        ("swiss", EXAMPLES["arabic"][0].text, "None of these", "arabic"),
    ],
)
def test_another_language_is_named_or_offered(shipped, key, text, headline, offer):
    drawn = live_view(key, shipped(key), typed(text))
    assert drawn["headline"].startswith(headline)
    assert drawn.get("offer", {}).get("key") == offer


def test_a_runs_text_is_ticked_only_when_right():
    run = random_run(0)
    rule = run.rule("p4")
    is_right = rule.decide(run.trace).label == run.gold_columns
    for text in np.flatnonzero(run.trace.lengths):
        state = view(run, text, ["word"] * run.trace.lengths[text], rule)["state"]
        assert state == ("decided" if is_right[text] else "wrong")


@pytest.mark.parametrize("key", DIALOGUES)
def test_a_conversation_keeps_every_word_and_flags_each_change(shipped, key):
    for dialogue in DIALOGUES[key]:
        text = "\n".join(dialogue.turns)
        drawn = conversation_view(key, shipped(key), typed(text))
        pieces = [piece for turn in drawn["turns"] for piece in turn["pieces"]]
        assert " ".join(piece["text"] for piece in pieces).split() == text.split()
        starts = np.cumsum([0, *(len(piece["text"].split()) for piece in pieces)])
        flagged = {at for at, piece in zip(starts, pieces, strict=False) if piece["noticed"]}
        assert flagged - {0} == set(shipped(key).followed(text)["noticed"]) - {0} != set()
        labels = {turn["label"] for turn in drawn["turns"]}
        assert len({drawn["colours"][label] for label in labels}) == len(labels) > 1
