"""What each word says by itself, for a follower: the guesser's own kernels, a word to a text."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array, owners
from ..base.kernels import reading_kernel
from ..calibrator import scope
from ..calibrator.router import Router
from ..errors import EarlyGuessError
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Context, Fragments, fragment
from ..fragmenter.ngrams import Keys, Words, row_count, word_keys
from ..fragmenter.words import Tables, survey
from ..rules.following import LANGUAGE_WEIGHT, VOTE_WORDS, Speakers, Votes, follow
from ..scorer.ensemble import EnsembleScorer
from ..scorer.families import FamilyScorer
from ..scorer.member import Member
from ..scorer.ngram.experts import Opinions, consult
from ..scorer.ngram.mixer import mix
from ..scorer.ngram.scorer import Model, NgramScorer
from .reader import Reader
from .shortcut import BEFORE_END, NEEDS_PYTHON, Shortcut, needs_python, split_next, words_in

# A text's benefit of the doubt grows with the root of its length: this is a word's, out of nine.
_DOUBT_A_WORD = 1 / 3


def _forgetful(cleaner: Cleaner) -> Cleaner:
    """A word that the last speaker used is news from this one, so only a stutter is a repeat."""
    return replace(cleaner, remembered=1)


class _Voice(NamedTuple):
    """One n-gram scorer, whose scores for one word are that word's calibrated votes."""

    cleaner: Cleaner
    model: Model
    balance: Array  # it may have no rows

    @classmethod
    def of(cls, member: Member, weight: float = 1) -> "_Voice":
        if not isinstance(member.scorer, NgramScorer):
            raise EarlyGuessError(
                "Only n-gram guessers can follow a conversation: this one's scorer reads the whole "
                "text again at each word. Use an n-gram guesser, or a new stream for each turn."
            )
        model = member.scorer.model
        scale = weight * model.mixing.scales[VOTE_WORDS] * member.calibrator.scales[VOTE_WORDS]
        mixing = model.mixing._replace(
            scales=np.full(1, scale, np.float32), biases=np.zeros_like(model.mixing.biases[:1])
        )
        balance = (
            np.zeros((0, 0), np.float32)
            if member.scorer.balance is None
            else member.scorer.balance.copy()
        )
        return cls(_forgetful(member.cleaner), model._replace(mixing=mixing), balance)


class State(NamedTuple):
    """What the voter has kept of a conversation. It is never modified."""

    contexts: dict[Cleaner, Context]
    words_before: Array  # for each voice


class _Parts(NamedTuple):
    tables: Tables
    model: Model
    balance: Array
    voting: scope.Voting
    speakers: Speakers


class Voter:
    """A guesser as a follower needs it. ``expected`` are the labels' shares, or none."""

    def __init__(self, reader: Reader, expected: Mapping[str, float]) -> None:
        self.labels, self._scorer = reader.labels, reader.scorer
        self._voices = _voices(reader)
        is_alone = isinstance(reader.scorer, NgramScorer)
        self._cleaner = self._voices[0].cleaner if is_alone else _forgetful(reader.cleaner)
        self._scope = _for_one_word(reader.scope)
        shares = np.array([expected.get(label, 0) if expected else 1 for label in self.labels])
        families = owners(reader.scorer.firsts) if isinstance(reader.scorer, FamilyScorer) else None
        self.speakers = Speakers.of(shares, families)
        self.shortcut: Shortcut | None = None  # its setting is the filter's memory
        if is_alone and isinstance(self._scope, scope.Scope):
            cleaner, model, balance = self._voices[0]
            parts = _Parts(cleaner.tables, model, balance, self._scope.voting, self.speakers)
            self.shortcut = Shortcut(_follow, parts, self._cleaner, BEFORE_END)

    def vote(self, text: str, state: State | None = None) -> tuple[Votes, State]:
        """Pass the state back to continue the conversation."""
        contexts, before = state or ({}, np.zeros((len(self._voices), 2), np.uint64))
        cleaners = {self._cleaner, *(voice.cleaner for voice in self._voices)}
        read = {each: fragment([text], each, contexts.get(each)) for each in cleaners}
        before, own = before.copy(), read[self._cleaner]
        votes = [
            _votes(read[cleaner].spelled, read[cleaner].keys, model, balance, last)
            for (cleaner, model, balance), last in zip(self._voices, before, strict=True)
        ]
        alone = replace(own, spelled=_each_alone(own.spelled))
        if isinstance(self._scorer, FamilyScorer) and isinstance(self._scope, Router):
            by_label = self._across_families(self._scorer, votes, self._scope, alone)
        else:
            by_label = sum(votes[1:], votes[0])
        found = Votes(by_label, self._scope.score(alone)[0], _has_letters(own.spelled))
        contexts = {each: words.context for each, words in read.items() if words.context}
        return found, State(contexts, before)

    def _across_families(
        self, scorer: FamilyScorer, votes: list[Array], router: Router, words: Fragments
    ) -> Array:
        """A family's best possible label gets the router's vote, and the others fall behind it."""
        pairs = zip(votes, scorer.families, strict=True)
        within = np.concatenate([own.take(family.columns, 1) for own, family in pairs], axis=1)
        possible = np.where(self.speakers.shares[:-1] > 0, within, np.float32(-1e9))
        best = np.maximum.reduceat(possible, scorer.firsts[:-1], axis=1)
        routed = router.route(words)[0].scores[:, : len(votes)]
        return within + (LANGUAGE_WEIGHT * routed - best).take(self.speakers.families[:-1], 1)


def _voices(reader: Reader) -> list[_Voice]:
    scorer = reader.scorer
    if isinstance(scorer, FamilyScorer):
        return [_Voice.of(family.member) for family in scorer.families]
    if isinstance(scorer, EnsembleScorer):
        weights = scorer.weights * reader.calibrator.scales[VOTE_WORDS]
        return [_Voice.of(*pair) for pair in zip(scorer.members, weights, strict=True)]
    return [_Voice.of(reader.as_member)]


def _for_one_word(model: scope.Scope | Router) -> scope.Scope | Router:
    if isinstance(model, Router):
        return replace(model, handicaps=model.handicaps * _DOUBT_A_WORD)
    return replace(model, bias=model.bias * _DOUBT_A_WORD)


@reading_kernel(row_count)
def _each_alone(words: Words) -> Words:
    return Words(np.arange(len(words.word_ids) + 1), *words[1:])


@reading_kernel(row_count)
def _has_letters(words: Words) -> Array:
    """A guesser of format 1 counts numbers as evidence, but they are in no language."""
    found = words.word_ids >= 0
    for row, word in enumerate(words.word_ids):
        found[row] = found[row] and words.has_letter[word]
    return found


@reading_kernel(row_count)
def _votes(words: Words, keys: Keys, model: Model, balance: Array, before: Array) -> Array:
    """Each word is still paired with the one before it."""
    found = consult(words, keys, model.ngrams, model.rows, before)
    alone = Opinions(np.arange(len(words.word_ids) + 1), found.word_ids, found.words, found.pairs)
    labels = model.mixing.biases.shape[1]
    votes = mix(alone, model.mixing, np.zeros(labels + 1))
    if not len(balance):
        return votes
    balanced = np.empty_like(votes)
    for row in range(len(votes)):
        for label in range(labels):
            balanced[row, label] = balance[labels, label]
            for other in range(labels):
                balanced[row, label] += votes[row, other] * balance[other, label]
    return balanced


@reading_kernel(words_in)
def _follow(
    boxed: dict[int, _Parts], text: bytes, is_plain: bool, memory: Array, belief: Array
) -> tuple[Any, ...]:
    """``Voter.vote`` and the filter in one compiled call. It gives the fields of a ``Now``."""
    parts = boxed[0]
    source = np.frombuffer(text, np.uint32)
    found = survey(source, parts.tables.entries)
    if not is_plain and needs_python(found):
        return -1, np.nan, 0, 0, NEEDS_PYTHON
    words, before = split_next(source, found, parts.tables, memory)
    keys = word_keys(words)
    in_scope = scope.score_scope(_each_alone(words), keys, parts.voting, np.zeros(scope.SUMS))
    votes = Votes(
        _votes(words, keys, parts.model, parts.balance, before), in_scope, _has_letters(words)
    )
    return follow(votes, parts.speakers, belief)[1][:]
