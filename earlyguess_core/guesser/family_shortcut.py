"""The shortcut of ``any``: one compiled call for the router, one for a member, one for the rule.

Python stands between them, so that a member is opened only once its family leads.
"""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, offsets_of
from ..base.kernels import Bound, reading_kernel
from ..calibrator.router import Routed, Routing, route_words
from ..calibrator.temperature import Among, calibrated_logs
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.forms import survey
from ..fragmenter.ngrams import word_keys
from ..fragmenter.words import Tables
from ..rules.rule import Rule
from ..rules.stepping import step, tail_size
from ..rules.trace import Judge
from ..scorer.families import Backlog, FamilyScorer, Layout, fill_in, share_out, spread
from ..scorer.ngram.scorer import Model, NgramScorer, score_words
from .shortcut import BEFORE_END, NEEDS_PYTHON, Shortcut, needs_python, split_next, words_in

# Of the new words: the labels' scores, which are evidence, and the fields of a ``Routed``.
_Rows = tuple[Array, Array, Array, Array, Array]
_ROUTER = -1  # among the members' places


class _RouterParts(NamedTuple):
    tables: Tables
    routing: Routing
    firsts: Array
    sum_count: int


class _MemberParts(NamedTuple):
    tables: Tables
    model: Model
    among: Among
    place: int
    first_column: int
    start: int  # of its own memory
    end: int


class _StepParts(NamedTuple):
    layout: Layout
    judge: Judge


class FamilyShortcut:
    """As ``Shortcut.to_a_rule``. Its memory has the router's part, each member's, and the tail."""

    def __init__(self, cleaner: Cleaner, scorer: FamilyScorer, judge: Judge) -> None:
        router, self._scorer = scorer.router, scorer
        sums = [router.sum_count, *(len(family.labels) + 1 for family in scorer.families)]
        self._ends = offsets_of(np.add(sums, BEFORE_END))[1:].tolist()
        self.size = self._ends[-1] + tail_size(len(scorer.labels))
        parts = _RouterParts(cleaner.tables, router.routing, scorer.firsts, router.sum_count)
        self._router = Shortcut(_route, parts, [cleaner])
        self._members: dict[int, Shortcut] = {}
        self._step = Bound(_step, _StepParts(scorer.layout, judge))
        self._start: Any = Backlog.empty(len(scorer.families)), {}

    def _member(self, place: int) -> Shortcut:
        return self._members.get(place) or self._members.setdefault(place, self._open(place))

    def _open(self, place: int) -> Shortcut:
        family, (start, end) = self._scorer.families[place], self._ends[place : place + 2]
        scorer, cleaner, calibrator = family.member
        assert isinstance(scorer, NgramScorer)
        among, first = Among.of(calibrator, family.columns), int(self._scorer.firsts[place])
        parts = _MemberParts(cleaner.tables, scorer.model, among, place, first, start, end)
        return Shortcut(_ask_member, parts, [cleaner])

    def open_members(self) -> None:
        """Now, so that no later word has to wait for one."""
        memory = np.zeros(self.size)
        (rows, _), _ = self._router.read("", 0, memory, None)
        for place in range(len(self._scorer.families)):
            self._member(place).read("", rows, memory, None)

    def read(self, text: str, rule: Rule, memory: Array, carried: Any) -> tuple[Any, Any]:
        backlog, insides = carried or self._start
        insides = insides.copy()
        (rows, _), insides[_ROUTER] = self._router.read(text, 0, memory, insides.get(_ROUTER))
        scores, evidence, _, leader, scope = rows
        due, backlog = backlog.after(text, set(leader.tolist()) - {-1})
        for place, words in due.items():
            insides[place] = self._member(place).read(words, rows, memory, insides.get(place))[1]
        tail = memory[self._ends[-1] :]
        return self._step.call(scores, evidence, scope, rule, tail), (backlog, insides)


@reading_kernel(words_in)
def _route(
    boxed: dict[int, _RouterParts], text: bytes, is_plain: bool, memory: Array, _: int
) -> tuple[_Rows | None, int]:
    parts = boxed[0]
    source = np.frombuffer(text, np.uint32)
    found = survey(source, parts.tables.entries)
    if not is_plain and needs_python(found):
        return None, NEEDS_PYTHON
    words = split_next(source, found, parts.tables, memory)[0]
    sums = memory[BEFORE_END : BEFORE_END + parts.sum_count].view(np.float32)
    by_family, leader, scope = route_words(words, word_keys(words), parts.routing, sums)
    return (spread(by_family, parts.firsts), words.word_ids >= 0, by_family, leader, scope), 0


@reading_kernel(words_in)
def _ask_member(
    boxed: dict[int, _MemberParts], text: bytes, is_plain: bool, memory: Array, rows: _Rows
) -> tuple[int]:
    """``text`` ends in the words of ``rows``, and their scores are filled in."""
    parts = boxed[0]
    source, own = np.frombuffer(text, np.uint32), memory[parts.start : parts.end]
    found = survey(source, parts.tables.entries)
    if not is_plain and needs_python(found):
        return (NEEDS_PYTHON,)
    words, before = split_next(source, found, parts.tables, own)
    counts = np.cumsum(words.word_ids >= 0) + int(own[-1])  # the scorer's sums end in their count
    scores = score_words(words, word_keys(words), parts.model, before, own[BEFORE_END:])
    all_scores, _, by_family, leader, scope = rows
    old = len(scores) - len(all_scores)
    logs, routed = (
        calibrated_logs(scores[old:], counts[old:], parts.among),
        Routed(by_family, leader, scope),
    )
    fill_in(logs, np.arange(len(logs)), all_scores, routed, parts.place, parts.first_column)
    return (0,)


@reading_kernel(lambda _, scores, *__: len(scores))
def _step(
    boxed: dict[int, _StepParts],
    scores: Array,
    evidence: Array,
    scope: Array,
    rule: Rule,
    tail: Array,
) -> tuple[Any, ...]:
    layout, judge = boxed[0]
    return step(share_out(scores, layout), evidence, scope, judge, rule, tail)[:]
