import pytest
from hypothesis import given
from hypothesis import strategies as st

from earlyguess_core import EarlyGuessError
from earlyguess_core.rules.rule import PAPER_RULES, Rule
from helpers import trace_of

# Leaders:    A    A    B    B    B    A
# Confidence: .6   .7   .8   .6   .9   .55
WORKED = [0.6, 0.7, 0.2, 0.4, 0.1, 0.55]


def decide(rule, *texts, min_words=1, published=False):
    """For each text: its label, whether the rule fired, the answer's word and the words read."""
    stops = Rule.parse(rule, min_words).decide(trace_of(*texts), published=published)
    labels = ["AB?"[label] for label in stops.label]
    return list(zip(labels, stops.fired, stops.answer_at, stops.words_read, strict=True))


@pytest.mark.parametrize(
    ("rule", "min_words", "expected"),
    [
        ("p1", 1, ("A", True, 2, 2)),
        ("p1", 4, ("B", True, 5, 5)),
        ("p2", 1, ("B", True, 4, 4)),
        ("p3", 1, ("A", True, 1, 2)),
        ("p3", 3, ("B", True, 4, 5)),
        ("p4", 1, ("B", True, 3, 4)),
        ("p4", 6, ("A", False, 6, 6)),
        ("l1", 1, ("A", True, 2, 2)),
        ("l1", 3, ("B", True, 4, 4)),
        ("l2", 2, ("B", True, 3, 4)),
        ("p4&l1", 1, ("B", True, 5, 6)),
        ("p2&l2", 1, ("B", True, 4, 5)),
        ("p2&p4", 1, ("A", False, 6, 6)),
        ("full", 1, ("A", False, 6, 6)),
        ("fixed:3", 1, ("B", True, 3, 3)),
        ("fixed:9", 1, ("A", False, 6, 6)),
        ("confidence:0.75", 1, ("B", True, 3, 3)),
        ("confidence:0.85&confidence:0.5", 1, ("B", True, 5, 5)),
        ("confidence:0.75", 4, ("B", True, 5, 5)),
    ],
)
def test_worked_by_hand(rule, min_words, expected):
    assert decide(rule, WORKED, min_words=min_words) == [expected]


@pytest.mark.parametrize("rule", ["p1", "p2", "p3", "p4"])
def test_a_tie_is_neither_a_rise_nor_a_fall(rule):
    assert decide(rule, [0.7, 0.7, 0.7]) == [("A", False, 3, 3)]


def test_only_the_published_counting_looks_across_texts():
    texts = [0.6, 0.9], [0.4, 0.3]
    assert decide("p4", *texts) == [("A", False, 2, 2), ("B", False, 2, 2)]
    assert decide("p4", *texts, published=True) == [("A", True, 2, 2), ("?", False, 2, 2)]


def test_a_short_text_is_wrong_only_as_published():
    assert decide("p1", [0.6, 0.9], min_words=3)[0][0] == "A"
    assert decide("p1", [0.6, 0.9], min_words=3, published=True)[0][0] == "?"


def test_a_link_is_read_but_skipped():
    assert decide("l1", [0.6, None, 0.3, 0.2]) == [("B", True, 4, 4)]
    assert decide("p4", [0.9, None, 0.6]) == [("A", True, 1, 3)]
    assert decide("fixed:2", [None, 0.6, None, 0.3, 0.9]) == [("B", True, 4, 4)]


def test_an_early_und_stays_provisional():
    assert decide("fixed:1", ["?", "?", 0.8], ["?"], []) == [
        ("A", True, 3, 3),
        ("?", False, 1, 1),
        ("?", False, 0, 0),
    ]


@given(
    st.lists(st.sampled_from([0.1, 0.3, 0.6, 0.9]), max_size=8),
    st.lists(st.integers(0, 8), max_size=3),
    st.sampled_from(PAPER_RULES),
    st.integers(1, 4),
)
def test_links_and_neighbours_change_no_deployed_answer(text, places, rule, min_words):
    linked = list(text)
    for place in places:
        linked.insert(place, None)
    alone = decide(rule, text, min_words=min_words)[0]
    assert decide(rule, [0.9], linked, [0.4], min_words=min_words)[1][:2] == alone[:2]


@pytest.mark.parametrize(
    "rule",
    ["", "p5", "p1&", "fixed", "fixed:0", "fixed:1.5", "confidence:90", "learned:nan", "p1:2"],
)
def test_a_bad_rule_is_named(rule):
    with pytest.raises(EarlyGuessError, match="Unknown rule"):
        Rule.parse(rule)
