"""What each word says by itself, for a follower: the guesser's own kernels, a word to a text."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.arrays import Array, owners
from ..calibrator.router import Router
from ..calibrator.scope import Scope
from ..errors import EarlyGuessError
from ..fragmenter.cleaning import Cleaner
from ..fragmenter.fragments import Context, fragment
from ..rules.following import VOTE_WORDS, Speakers, Votes
from ..scorer.ensemble import EnsembleScorer
from ..scorer.families import FamilyScorer
from ..scorer.member import Member
from ..scorer.ngram.scorer import NgramScorer
from . import vote_kernels as compiled
from .reader import Reader
from .shortcut import BEFORE_END, Shortcut

# A text's benefit of the doubt grows with the root of its length: this is a word's, out of nine.
_DOUBT_A_WORD = 1 / 3


def _forgetful(cleaner: Cleaner) -> Cleaner:
    """A word that the last speaker used is news from this one, so only a stutter is a repeat."""
    return replace(cleaner, remembered=1)


class _Member(NamedTuple):
    cleaner: Cleaner
    voice: compiled.Voice

    @classmethod
    def of(cls, member: Member, weight: float = 1, columns: Array | None = None) -> _Member:
        if not isinstance(scorer := member.scorer, NgramScorer):
            raise EarlyGuessError(
                "Only n-gram guessers can follow a conversation: this one's scorer reads the whole "
                "text again at each word. Use an n-gram guesser, or a new stream for each turn."
            )
        cleaner, model = _forgetful(member.cleaner), scorer.model
        scale = weight * model.mixing.scales[VOTE_WORDS] * member.calibrator.scales[VOTE_WORDS]
        mixing = model.mixing._replace(
            scales=np.full(1, scale, np.float32), biases=np.zeros_like(model.mixing.biases[:1])
        )
        voice = compiled.Voice(
            cleaner.tables,
            model._replace(mixing=mixing),
            np.zeros((0, 0), np.float32) if scorer.balance is None else scorer.balance.copy(),
            np.arange(scorer.table.label_count) if columns is None else columns,
        )
        return cls(cleaner, voice)


class State(NamedTuple):
    """What the voter has kept of a conversation. It is never modified."""

    contexts: dict[Cleaner, Context]
    words_before: Array  # for each member


class Voter:
    """A guesser as a follower needs it. ``expected`` are the labels' shares, or none."""

    def __init__(self, reader: Reader, expected: Mapping[str, float]) -> None:
        self.labels, self._members = reader.labels, _members(reader)
        is_alone = isinstance(reader.scorer, NgramScorer)
        self._cleaner = self._members[0].cleaner if is_alone else _forgetful(reader.cleaner)
        self._scope = _for_one_word(reader.scope)
        shares = np.array([expected.get(label, 0) if expected else 1 for label in self.labels])
        families = owners(reader.scorer.firsts) if isinstance(reader.scorer, FamilyScorer) else None
        self.speakers = Speakers.of(shares, families)
        # Its setting is the filter's memory.
        self.shortcut = None if isinstance(reader.scorer, EnsembleScorer) else self._shortcut()

    def _shortcut(self) -> Shortcut:
        cleaners, voices = zip(*self._members, strict=True)
        if isinstance(self._scope, Scope):
            one = compiled.OneFamily(voices[0], self._scope.voting, self.speakers)
            return Shortcut(compiled.follow_one_family, one, cleaners, BEFORE_END)
        router, cleaners = self._scope, (self._cleaner, *cleaners)
        several = compiled.Families(
            voices, self._cleaner.tables, router.routing, router.sum_count, self.speakers
        )
        return Shortcut(compiled.follow_families, several, cleaners, BEFORE_END * len(cleaners))

    def vote(self, text: str, state: State | None = None) -> tuple[Votes, State]:
        """Pass the state back to continue the conversation."""
        contexts, before = state or ({}, np.zeros((len(self._members), 2), np.uint64))
        cleaners = {self._cleaner, *(member.cleaner for member in self._members)}
        read = {each: fragment([text], each, contexts.get(each)) for each in cleaners}
        before, own = before.copy(), read[self._cleaner]
        votes = [
            compiled.votes_of(read[cleaner].spelled, read[cleaner].keys, voice, last)
            for (cleaner, voice), last in zip(self._members, before, strict=True)
        ]
        alone = replace(own, spelled=compiled.each_alone(own.spelled))
        if isinstance(self._scope, Router):
            routed = self._scope.route(alone)[0].scores
            by_label = compiled.across_families(np.hstack(votes), routed, self.speakers)
        else:
            by_label = sum(votes[1:], votes[0])
        found = Votes(by_label, self._scope.score(alone)[0], compiled.has_letters(own.spelled))
        contexts = {each: words.context for each, words in read.items() if words.context}
        return found, State(contexts, before)


def _members(reader: Reader) -> list[_Member]:
    scorer = reader.scorer
    if isinstance(scorer, FamilyScorer):
        return [_Member.of(family.member, columns=family.columns) for family in scorer.families]
    if isinstance(scorer, EnsembleScorer):
        weights = scorer.weights * reader.calibrator.scales[VOTE_WORDS]
        return [_Member.of(*pair) for pair in zip(scorer.members, weights, strict=True)]
    return [_Member.of(reader.as_member)]


def _for_one_word(model: Scope | Router) -> Scope | Router:
    if isinstance(model, Router):
        return replace(model, handicaps=model.handicaps * _DOUBT_A_WORD)
    return replace(model, bias=model.bias * _DOUBT_A_WORD)
