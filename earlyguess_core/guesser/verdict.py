"""What can honestly be said of one text so far: a label, a few, only a family, or nothing."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..calibrator.label_sets import LabelSets
from ..rules.rule import SURELY_IN_SCOPE, Rule
from ..rules.trace import SCOPE, Trace
from ..scorer.families import FamilyScorer
from .reader import Reader

COVERAGE = 0.9
_LIKELY = 2 / 3  # twice as likely as all else together; below that it is a coin toss
_SURE = 3 / 4  # to name one label alone; sentences that both Englishes share reach 0.7
_MOST_NAMED = 3
_WORDS_TO_REFUSE = 3


class Claim(Enum):
    """From the least that can be said to the most."""

    NOTHING = auto()  # too little to go on
    NONE_OF_THESE = auto()
    OPEN = auto()  # between families
    PERHAPS_FAMILY = auto()  # or none of these
    FAMILY = auto()  # but it could be many of its labels, or all
    FEW = auto()
    PERHAPS_ONE = auto()  # no rival is close, but together they are
    ONE = auto()


class Answer(NamedTuple):
    claim: Claim
    words: int  # that it rests on
    candidates: tuple[int, ...] = ()  # columns, likeliest first
    chances: tuple[float, ...] = ()

    @property
    def label(self) -> int:
        return self.candidates[0] if self.candidates else -1


class Verdict(NamedTuple):
    said: Answer  # the one to show
    is_settled: bool  # one label, and no more words are wanted
    early: Answer | None  # the rule's, if it fired
    words_read: int  # by the rule, with any look-ahead word; 0 if it has not fired
    now: Answer  # after every word


def members(reader: Reader) -> dict[str, tuple[str, ...]]:
    """Under ``any``, each family's own labels, in the order of the columns; otherwise none."""
    if not isinstance(reader.scorer, FamilyScorer):
        return {}
    return {family.name: family.used for family in reader.scorer.families}


def verdict(
    trace: Trace, rule: Rule, complete: int, sets: LabelSets, families: Array, *, ended: bool
) -> Verdict:
    """Only the first ``complete`` words can settle it. ``families`` numbers each label's family.

    The rule's answer stands if it was clear and the words since bear it out.
    """

    def after(words: int) -> Answer:
        return _answer(trace, words, complete, sets, families)

    stops, now = rule.apply(trace.signals, np.array([0, complete])), after(len(trace.scores))
    early = after(int(stops.answer_at[0])) if stops.fired[0] else None
    read, words_read = after(complete), int(stops.words_read[0]) if early else 0
    is_borne_out = early and early.label == read.label >= 0 and read.chances[0] >= _LIKELY
    if early and early.claim is Claim.ONE and is_borne_out:
        return Verdict(early, True, early, words_read, now)
    is_settled = read.claim is Claim.ONE and (ended or early is not None)
    return Verdict(read if is_settled else now, is_settled, early, words_read, now)


def _answer(trace: Trace, words: int, complete: int, sets: LabelSets, families: Array) -> Answer:
    if not words or not trace.counts[words - 1]:
        return Answer(Claim.NOTHING, words)
    if (scope := trace.signals[SCOPE, words - 1]) < 0:
        is_too_soon = complete < min(_WORDS_TO_REFUSE, words)
        return Answer(Claim.NOTHING if is_too_soon else Claim.NONE_OF_THESE, words)
    chances = trace.probabilities[words - 1]
    count = len(sets.candidates(chances[None], COVERAGE, trace.labels)[0])
    named = np.argsort(-chances, kind="stable")[:count]
    is_kin = families == families[named[0]]
    if chances[is_kin].sum() < _LIKELY or not is_kin[named].all():
        claim = Claim.OPEN
    elif scope < SURELY_IN_SCOPE:
        claim = Claim.PERHAPS_FAMILY
    elif count == 1:
        claim = Claim.ONE if chances.max() >= _SURE else Claim.PERHAPS_ONE
    else:
        claim = Claim.FEW if count <= min(_MOST_NAMED, is_kin.sum() - 1) else Claim.FAMILY
    return Answer(claim, words, tuple(named.tolist()), tuple(chances[named].tolist()))
