"""A few words through all four steps in one compiled call.

For one sentence, going in and out of the kernels costs several times what they do. This calls the
same kernels as ``Reader.advance``, and has no logic of its own.
"""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import Bound, reading_kernel
from ..calibrator import scope
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import without_markup
from ..fragmenter.markup import Inside
from ..fragmenter.ngrams import word_keys
from ..fragmenter.words import CHARACTERS_A_WORD, REMEMBERED, Tables, split, survey
from ..rules.rule import Rule
from ..rules.stepping import TAIL, Step, step
from ..rules.trace import Judge
from ..scorer.ngram.scorer import Model, score_words

# A text's memory is one array, since each array costs time on the way in. These end its parts.
_TAIL_END = TAIL
_RECENT_END = _TAIL_END + REMEMBERED // 2 + 1
_BEFORE_END = _RECENT_END + 2
_SCOPE_END = _BEFORE_END + scope.SUMS
_NEEDS_PYTHON = -1


class _Parts(NamedTuple):
    tables: Tables
    model: Model
    voting: scope.Voting
    judge: Judge


class Shortcut:
    def __init__(self, cleaner: Cleaner, model: Model, voting: scope.Voting, judge: Judge) -> None:
        self._cleaner = cleaner
        self._read = Bound(_read, _Parts(cleaner.tables, model, voting, judge))
        self._size = _SCOPE_END + len(judge.loyalty) + 1

    def start(self) -> Array:
        """The memory of a text with no words yet."""
        return np.zeros(self._size)

    def read(self, text: str, rule: Rule, memory: Array, inside: Inside) -> tuple[Step, Inside]:
        """Take in more words. ``memory`` is changed in place."""
        if not inside:
            found = self._read.call(_encoded(text), False, memory, rule)
            if found[-1] != _NEEDS_PYTHON:
                return found, inside
        text, inside = without_markup(text, self._cleaner, inside)
        return self._read.call(_encoded(text), True, memory, rule), inside


def _encoded(text: str) -> bytes:
    return (text + " ").encode("utf-32-le", "surrogatepass")


@reading_kernel(lambda _, text, *__: len(text) / 4 / CHARACTERS_A_WORD)
def _read(
    boxed: dict[int, _Parts], text: bytes, is_plain: bool, memory: Array, rule: Rule
) -> tuple[Any, ...]:
    """Gives a ``Step``'s fields: a named tuple is slow to come out of compiled code."""
    parts = boxed[0]
    source = np.frombuffer(text, np.uint32)
    found = survey(source, parts.tables.entries)
    if not is_plain and (len(found.suspects) or not found.is_complete):
        return -1, np.nan, False, 0, _NEEDS_PYTHON
    tail, recent = memory[:_TAIL_END], memory[_TAIL_END:_RECENT_END].view(np.uint32)
    before = memory[_RECENT_END:_BEFORE_END].view(np.uint64)
    lengths = np.full(1, len(source) - 1)
    words = split(source, lengths, found.rows, found.room, parts.tables, recent)
    keys = word_keys(words)
    scores = score_words(words, keys, parts.model, before, memory[_SCOPE_END:])
    in_scope = scope.score_scope(words, keys, parts.voting, memory[_BEFORE_END:_SCOPE_END])
    return step(scores, words.word_ids >= 0, in_scope, parts.judge, rule, tail)[:]
