"""None of these: does the text so far look like the training text at all?

A hashed n-gram model votes on each word: the training text against other languages. The score is
the sum of votes over the root of the word count, plus a bias; below zero means ``und``.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import kernel, reading_kernel
from ..base.once import computed_once
from ..fitting.linear import word_scale
from ..fragmenter.fragments import Fragments
from ..fragmenter.ngrams import Keys, Words, row_count
from ..storage.parts import Parts
from .standards import Standards, doubt, languages_lacking

NOTHING = -1000.0  # the score until a letter that the model knows has come
LOUDEST = 8.0  # no single word decides
_FOREIGN_SCRIPT = -6.0
# A title or a quotation is one piece of evidence, however many words it has. So in a run of votes
# against, all but the first are mostly forgiven, as far as clear votes in favour vouch for the
# text. The values were chosen on held-out Swiss chat, and on German with English phrases put in.
_CLEARLY_AGAINST, _CLEARLY_FOR = -2.0, 1.0
_FORGIVEN, _VOUCHES_FOR = 0.9, 6.0

SUMS = 7  # what a stream carries:
_VOTES, _WORDS, _KNOWN_WORDS, _IN_A_RUN, _RUNS, _VOUCHED, _LACKING = range(SUMS)


class Voting(NamedTuple):
    """A scope model, as the kernels read it."""

    is_known: Array
    steps: Array
    step: float
    bias: float
    forgives: bool
    standards: Standards


@dataclass(frozen=True, eq=False)
class Scope:
    letters: Array  # sorted code points
    steps: Array  # a weight for each hash bucket, in one byte
    step: float
    bias: float
    forgives: bool = True  # one of format 1 does not
    standards: Standards = field(default_factory=Standards.none)

    @computed_once
    def voting(self) -> Voting:
        weights = self.steps, self.step, self.bias
        return Voting(by_code_point(self.letters), *weights, self.forgives, self.standards)

    def score(self, fragments: Fragments, state: Any = None) -> tuple[Array, Any]:
        """A score for each row, and the state after the last text, as for a scorer."""
        sums = np.zeros(SUMS) if state is None else state.copy()
        return score_scope(fragments.spelled, fragments.keys, self.voting, sums), sums

    def pack(self) -> Parts:
        settings = {"step": self.step, "bias": self.bias, "forgives": self.forgives}
        return Parts(
            settings, {"letters": self.letters, "steps": self.steps} | self.standards.arrays()
        )

    @classmethod
    def unpack(cls, parts: Parts) -> Scope:
        if not len(steps := parts.array("steps", np.int8, None)):
            raise ValueError("its scope model is empty")
        forgives = "forgives" in parts.settings and parts.value("forgives", bool)
        weights = steps, parts.number("step"), parts.number("bias")
        return cls(read_letters(parts), *weights, forgives, Standards.unpack(parts))


def read_letters(parts: Parts) -> Array:
    letters = parts.array("letters", np.uint32, None)
    if letters.max(initial=0) > 0x10FFFF:
        raise ValueError("its alphabet is not valid")
    return letters


def by_code_point(letters: Array) -> Array:
    """True for these letters. The last entry stands for all higher code points."""
    is_known = np.zeros(int(letters.max(initial=0)) + 2, np.bool_)
    is_known[letters] = True
    return is_known


@kernel
def has_known_letter(spelled: Words, is_known: Array) -> Array:
    """For each distinct word."""
    codes, bounds = spelled.codes, spelled.bounds
    found = np.zeros(len(bounds) - 1, np.bool_)
    for word in range(len(found)):
        for at in range(bounds[word], bounds[word + 1]):
            if is_known[min(codes[at], len(is_known) - 1)]:
                found[word] = True
                break
    return found


@reading_kernel(row_count)
def score_scope(spelled: Words, ngrams: Keys, voting: Voting, sums: Array) -> Array:
    offsets, word_ids, has_letter = spelled.offsets, spelled.word_ids, spelled.has_letter
    keys, key_offsets = ngrams
    is_known, steps, step, bias, forgives, standards = voting
    has_known, lacking = has_known_letter(spelled, is_known), languages_lacking(spelled, standards)
    votes = np.zeros(len(has_known), np.float32)
    for word in range(len(votes)):
        total = np.int64(0)
        for at in range(key_offsets[word], key_offsets[word + 1]):
            total += steps[np.int64(keys[at]) * len(steps) >> 32]
        vote = total * step * word_scale(key_offsets[word + 1] - key_offsets[word])
        votes[word] = min(max(vote, -LOUDEST), LOUDEST) if has_known[word] else _FOREIGN_SCRIPT
    scores = np.empty(len(word_ids), np.float32)
    for text in range(len(offsets) - 1):
        if text:
            sums[:] = 0
        for row in range(offsets[text], offsets[text + 1]):
            word = word_ids[row]
            if word >= 0 and has_letter[word]:
                _count(votes[word], sums)
                sums[_KNOWN_WORDS] += has_known[word]
                sums[_LACKING] = int(sums[_LACKING]) | lacking[word]
            forgiven = min(_FORGIVEN * sums[_RUNS], sums[_VOUCHED]) if forgives else 0.0
            mean = (sums[_VOTES] + forgiven) / np.sqrt(sums[_WORDS])
            lead = mean + bias - doubt(sums[_LACKING], sums[_WORDS])
            scores[row] = lead if sums[_KNOWN_WORDS] else NOTHING
    return scores


@kernel
def _count(vote: float, sums: Array) -> None:
    sums[_VOTES] += vote
    sums[_WORDS] += 1
    sums[_RUNS] -= min(vote, 0) * sums[_IN_A_RUN]
    sums[_VOUCHED] += max(vote - _CLEARLY_FOR, 0) * _VOUCHES_FOR
    if not _CLEARLY_AGAINST <= vote <= _CLEARLY_FOR:
        sums[_IN_A_RUN] = vote < 0
