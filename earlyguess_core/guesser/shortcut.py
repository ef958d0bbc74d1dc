"""A few words through all four steps in one compiled call.

For one sentence, going in and out of the kernels costs several times what they do. This calls the
same kernels as ``Reader.advance``, and has no logic of its own.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import Bound, kernel, reading_kernel
from ..calibrator import scope
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.forms import CHARACTERS_A_WORD, Survey, find_forms, survey
from ..fragmenter.fragments import without_markup
from ..fragmenter.markup import Inside
from ..fragmenter.ngrams import Words, word_keys
from ..fragmenter.words import RECENT, Tables, clean_forms
from ..rules.rule import Rule
from ..rules.stepping import step, tail_size
from ..rules.trace import Judge
from ..scorer.ngram.scorer import Model, score_words

# A text's memory is one array, since each array costs time on the way in. These end its parts.
_RECENT_END = RECENT // 2
BEFORE_END = _RECENT_END + 2
_SCOPE_END = BEFORE_END + scope.SUMS  # then come the scorer's sums, and the tail
NEEDS_PYTHON = -1


class _Parts(NamedTuple):
    tables: Tables
    model: Model
    voting: scope.Voting
    judge: Judge


class Shortcut:
    """A kernel of ``(parts, text, is_plain, memory, setting)``.

    Its result ends in ``NEEDS_PYTHON`` where the text may hold markup or a new character. Several
    cleaners must agree on what markup is. ``size`` is that of its memory, if it has its own.
    """

    def __init__(
        self, read: Callable[..., Any], parts: Any, cleaners: Sequence[Cleaner], size: int = 0
    ) -> None:
        self._cleaners, self._read, self.size = cleaners, Bound(read, parts), size

    @classmethod
    def to_a_rule(
        cls, cleaner: Cleaner, model: Model, voting: scope.Voting, judge: Judge
    ) -> Shortcut:
        """Its setting is a rule, it gives a ``Step``'s fields, and its memory ends in the tail."""
        labels = len(judge.loyalty)
        size = _SCOPE_END + labels + 1 + tail_size(labels)
        return cls(_read, _Parts(cleaner.tables, model, voting, judge), [cleaner], size)

    def read(self, text: str, setting: Any, memory: Array, inside: Any) -> tuple[Any, Any]:
        """Take in more words. A text starts with ``size`` zeros of memory, and None.

        ``memory`` is changed in place. Pass back what markup is left open.
        """
        if not inside:
            found = self._read.call(_encoded(text), False, memory, setting)
            if found[-1] != NEEDS_PYTHON:
                return found, inside
        text, inside = without_markup(text, self._cleaners[0], inside or Inside.TEXT)
        for cleaner in self._cleaners:
            cleaner.characters.learn({" ", *text})
        return self._read.call(_encoded(text), True, memory, setting), inside


def _encoded(text: str) -> bytes:
    return (text + " ").encode("utf-32-le", "surrogatepass")


def words_in(_: Any, text: bytes, *__: Any) -> float:
    return len(text) / 4 / CHARACTERS_A_WORD


@kernel
def needs_python(found: Survey) -> bool:
    return len(found.suspects) > 0 or not found.is_complete


@kernel
def split_next(source: Array, found: Survey, tables: Tables, memory: Array) -> tuple[Words, Array]:
    """The words, and the part of the memory that describes the word before them."""
    recent, lengths = memory[:_RECENT_END].view(np.uint32), np.full(1, len(source) - 1)
    forms = find_forms(source, lengths, found.rows, tables.entries)
    words = clean_forms(forms, found.room, tables, recent)
    return words, memory[_RECENT_END:BEFORE_END].view(np.uint64)


@reading_kernel(words_in)
def _read(
    boxed: dict[int, _Parts], text: bytes, is_plain: bool, memory: Array, rule: Rule
) -> tuple[Any, ...]:
    """Gives a ``Step``'s fields: a named tuple is slow to come out of compiled code."""
    parts = boxed[0]
    source = np.frombuffer(text, np.uint32)
    found = survey(source, parts.tables.entries)
    if not is_plain and needs_python(found):
        return -1, np.nan, False, 0, NEEDS_PYTHON
    words, before = split_next(source, found, parts.tables, memory)
    keys, sums_end = word_keys(words), _SCOPE_END + len(parts.judge.loyalty) + 1
    scores = score_words(words, keys, parts.model, before, memory[_SCOPE_END:sums_end])
    in_scope = scope.score_scope(words, keys, parts.voting, memory[BEFORE_END:_SCOPE_END])
    return step(scores, words.word_ids >= 0, in_scope, parts.judge, rule, memory[sums_end:])[:]
