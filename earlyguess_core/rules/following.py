"""Who is speaking now: a forward filter over each word's votes.

Its states are the labels and, last, "none of these". At each word a new speaker may begin, who may
have any of them. The settings were chosen on dev conversations with turns of 20 to 80 words:
`python -m benchmarks.conversations --dev`.
"""

from typing import NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import reading_kernel

# A vote weighs what it would in a text of this many words, where a guesser is calibrated.
VOTE_WORDS = 3
# A turn seldom ends just after it began, so it ages through stages, each with its chance a word of
# ending and of moving on. The few turns that reach the last stage are speeches, which go on and on.
_ENDS = (0.001, 0.001, 0.001, 0.001, 0.001, 0.2, 0.003)
_AGES = (0.125, 0.125, 0.125, 0.125, 0.125, 0.003, 0.0)
_STAGES = len(_ENDS)
_TO_CHANGE = 3.6  # the answer changes only to a state that is this many times as likely
_SAME_FAMILY = 0.8  # the share of new speakers who keep to the last one's language
# Of the scope model's vote on a word. Its votes are not calibrated, and names sway them.
LANGUAGE_WEIGHT = 0.4
_NONE_SHARE, _NONE_COST = 0.1, 0.5  # beside an average label: its share, and its cost a word
_LOUDEST = 5.0  # no single word, such as a name or a loan, makes a change

# A conversation's memory is all zero at its start. After these come each state's expected first
# word, and the belief in it at each stage.
_WORDS, _ANSWER, _SINCE, _NOTICED, _STARTS = range(5)  # the answer is its state plus one


class Votes(NamedTuple):
    """What each word says by itself."""

    labels: Array  # log-odds; a row per word
    scope: Array  # below zero for another language
    evidence: Array


class Speakers(NamedTuple):
    """Who may speak, by state."""

    shares: Array
    families: Array
    shares_in_family: Array

    @classmethod
    def of(cls, shares: Array, families: Array | None = None) -> Speakers:
        """From each label's share and, where there are several languages, its family."""
        shares = np.append(shares, _NONE_SHARE * shares[shares > 0].mean())
        states = np.zeros(len(shares), np.int64)
        if families is not None:
            states = np.append(families, families.max() + 1)
        totals = np.bincount(states, shares)[states]
        return cls(shares / shares.sum(), states, shares / np.where(totals > 0, totals, 1))

    def start(self) -> Array:
        return np.zeros(_STARTS + (1 + _STAGES) * len(self.shares))


class Now(NamedTuple):
    """After a word. Words are numbered from 0."""

    label: int  # -1 for none of these
    confidence: float
    since: int
    noticed: int
    words: int


class Followed(NamedTuple):
    """For each word, as it arrived."""

    label: Array
    since: Array
    noticed: Array
    chances: Array  # of each state
    likelihoods: Array  # of the word, under each state


@reading_kernel(lambda votes, *_: len(votes.evidence))
def follow(votes: Votes, speakers: Speakers, memory: Array) -> tuple[Followed, Now]:
    """``memory`` carries the conversation so far, in and out."""
    by_label, scope, evidence = votes
    shares, families, shares_in_family = speakers
    rows, states = len(evidence), len(shares)
    none, words, answer = states - 1, int(memory[_WORDS]), int(memory[_ANSWER]) - 1
    starts = memory[_STARTS : _STARTS + states]
    belief = memory[_STARTS + states :].reshape(_STAGES, states)
    marks, numbers = np.empty((3, rows), np.int64), np.zeros((2, rows, states), np.float32)
    ended = np.empty(states)  # by family
    for row in range(rows):
        if evidence[row]:
            top, all_ended, total = -np.inf, 0.0, 0.0
            ended[:] = 0
            for state in range(states):
                if state < none and shares[state]:
                    top = max(top, by_label[row, state])
                for stage in range(_STAGES):
                    if answer < 0:
                        belief[stage, state] = shares[state] / _STAGES
                    ended[families[state]] += belief[stage, state] * _ENDS[stage]
                    all_ended += belief[stage, state] * _ENDS[stage]
            for state in range(states):
                if not shares[state]:
                    continue
                if state == none:
                    vote = min(-LANGUAGE_WEIGHT * scope[row] - _NONE_COST, _LOUDEST)
                else:
                    vote = by_label[row, state] - top
                likelihood = numbers[1, row, state] = np.exp(np.float32(max(vote, -_LOUDEST)))
                # A new speaker of the same dialect is no change: the turn just goes on.
                in_family = _SAME_FAMILY * shares_in_family[state]
                overall, own_ended = (1 - _SAME_FAMILY) * shares[state], 0.0
                for stage in range(_STAGES):
                    own_ended += belief[stage, state] * _ENDS[stage]
                begun = in_family * (ended[families[state]] - own_ended)
                begun += overall * (all_ended - own_ended)
                arriving, after = begun, 0.0
                for stage in range(_STAGES):
                    staying = belief[stage, state] * (1 - _ENDS[stage] * (1 - in_family - overall))
                    ageing = staying * _AGES[stage]
                    after += staying - ageing + arriving
                    belief[stage, state] = (staying - ageing + arriving) * likelihood
                    arriving = ageing
                starts[state] += (words + row - starts[state]) * begun / after
                total += after * likelihood
            for stage in range(_STAGES):
                for state in range(states):
                    belief[stage, state] /= total
        best = 0
        for state in range(states):
            for stage in range(_STAGES):
                numbers[0, row, state] += belief[stage, state]
            if numbers[0, row, state] > numbers[0, row, best]:
                best = state
        if evidence[row] and (
            answer < 0 or numbers[0, row, best] > _TO_CHANGE * numbers[0, row, answer]
        ):
            if answer >= 0:
                memory[_SINCE] = max(memory[_SINCE], np.floor(starts[best] + 0.5))
            answer, memory[_NOTICED] = best, words + row
        marks[0, row] = answer if answer < none else -1
        marks[1, row], marks[2, row] = memory[_SINCE], memory[_NOTICED]
    memory[_WORDS], memory[_ANSWER] = words + rows, answer + 1
    confidence = 0.0
    for stage in range(_STAGES):
        confidence += belief[stage, answer]
    since, noticed = int(memory[_SINCE]), int(memory[_NOTICED])
    now = Now(answer if answer < none else -1, confidence, since, noticed, words + rows)
    return Followed(marks[0], marks[1], marks[2], numbers[0], numbers[1]), now


def as_they_arrive(votes: Votes, speakers: Speakers) -> Followed:
    return follow(votes, speakers, speakers.start())[0]


def in_hindsight(votes: Votes, speakers: Speakers) -> tuple[Array, Array]:
    """Each word's label and its probability, from the same filter run from both ends."""
    rows = np.flatnonzero(votes.evidence)
    if not len(rows):
        return np.full(len(votes.evidence), -1), np.zeros(len(votes.evidence))
    forward, backward = (
        as_they_arrive(Votes(*(column[order] for column in votes)), speakers)
        for order in (rows, rows[::-1])
    )
    # Both runs have counted the word itself, and the shares.
    twice = forward.likelihoods * speakers.shares.astype(np.float32)
    chances = forward.chances * backward.chances[::-1] / np.where(twice > 0, twice, 1)
    states = chances.argmax(axis=1)
    labels = np.where(states < len(speakers.shares) - 1, states, -1)
    latest = (votes.evidence.cumsum() - 1).clip(0)  # a link goes with the word before it
    return labels[latest], (chances.max(axis=1) / chances.sum(axis=1))[latest]
