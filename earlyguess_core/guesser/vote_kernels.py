"""A follower's compiled steps, and the shortcuts that join them into one call."""

from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.kernels import reading_kernel
from ..calibrator import scope
from ..calibrator.router import Routing, route_words
from ..fragmenter.forms import survey
from ..fragmenter.ngrams import Keys, Words, row_count, word_keys
from ..fragmenter.words import Tables
from ..rules.following import LANGUAGE_WEIGHT, Speakers, Votes, follow
from ..scorer.ngram.experts import Opinions, consult
from ..scorer.ngram.mixer import mix
from ..scorer.ngram.scorer import Model
from .shortcut import BEFORE_END, NEEDS_PYTHON, needs_python, split_next, words_in


class Voice(NamedTuple):
    """One n-gram scorer, whose scores for one word are that word's calibrated votes."""

    tables: Tables
    model: Model
    balance: Array  # it may have no rows
    columns: Array  # of the labels that it votes on


class OneFamily(NamedTuple):
    voice: Voice
    voting: scope.Voting
    speakers: Speakers


class Families(NamedTuple):
    voices: tuple[Voice, ...]
    tables: Tables  # the router's
    routing: Routing
    sum_count: int
    speakers: Speakers


@reading_kernel(row_count)
def each_alone(words: Words) -> Words:
    return Words(np.arange(len(words.word_ids) + 1), *words[1:])


@reading_kernel(row_count)
def has_letters(words: Words) -> Array:
    """A guesser of format 1 counts numbers as evidence, but they are in no language."""
    found = words.word_ids >= 0
    for row, word in enumerate(words.word_ids):
        found[row] = found[row] and words.has_letter[word]
    return found


@reading_kernel(row_count)
def votes_of(words: Words, keys: Keys, voice: Voice, before: Array) -> Array:
    """Each word is still paired with the one before it."""
    _, model, balance, columns = voice
    found = consult(words, keys, model.ngrams, model.rows, before)
    alone = Opinions(np.arange(len(words.word_ids) + 1), found.word_ids, found.words, found.pairs)
    labels = model.mixing.biases.shape[1]
    votes = mix(alone, model.mixing, np.zeros(labels + 1))
    chosen = np.empty((len(votes), len(columns)), np.float32)
    for row in range(len(votes)):
        for place, label in enumerate(columns):
            if len(balance):
                chosen[row, place] = balance[labels, label]
                for other in range(labels):
                    chosen[row, place] += votes[row, other] * balance[other, label]
            else:
                chosen[row, place] = votes[row, label]
    return chosen


@reading_kernel(lambda within, *_: len(within))
def across_families(within: Array, routed: Array, speakers: Speakers) -> Array:
    """A family's best possible label gets the router's vote, and the others fall behind it."""
    shares, families, _ = speakers
    votes, best = np.empty_like(within), np.empty(routed.shape[1], np.float32)
    for row in range(len(within)):
        best[:] = -1e9
        for label in range(within.shape[1]):
            if shares[label]:
                best[families[label]] = max(best[families[label]], within[row, label])
        for label in range(within.shape[1]):
            family = families[label]
            votes[row, label] = within[row, label] - best[family]
            votes[row, label] += LANGUAGE_WEIGHT * routed[row, family]
    return votes


@reading_kernel(words_in)
def follow_one_family(
    boxed: dict[int, OneFamily], text: bytes, is_plain: bool, memory: Array, belief: Array
) -> tuple[Any, ...]:
    """``Voter.vote`` and the filter. It gives the fields of a ``Now``."""
    (voice, voting, speakers), source = boxed[0], np.frombuffer(text, np.uint32)
    found = survey(source, voice.tables.entries)
    if not is_plain and needs_python(found):
        return -1, np.nan, 0, 0, NEEDS_PYTHON
    words, before = split_next(source, found, voice.tables, memory)
    keys = word_keys(words)
    in_scope = scope.score_scope(each_alone(words), keys, voting, np.zeros(scope.SUMS))
    votes = Votes(votes_of(words, keys, voice, before), in_scope, has_letters(words))
    return follow(votes, speakers, belief)[1][:]


@reading_kernel(words_in)
def follow_families(
    boxed: dict[int, Families], text: bytes, is_plain: bool, memory: Array, belief: Array
) -> tuple[Any, ...]:
    """As ``follow_one_family``. The router's memory is followed by each voice's."""
    voices, tables, routing, sum_count, speakers = boxed[0]
    source = np.frombuffer(text, np.uint32)
    found = survey(source, tables.entries)
    is_ready, surveys = not needs_python(found), []
    for voice in voices:
        surveys.append(survey(source, voice.tables.entries))
        is_ready = is_ready and surveys[-1].is_complete
    if not (is_plain or is_ready):
        return -1, np.nan, 0, 0, NEEDS_PYTHON
    words = split_next(source, found, tables, memory)[0]
    sums = np.zeros(sum_count, np.float32)
    routed = route_words(each_alone(words), word_keys(words), routing, sums)
    within, column = np.empty((found.rows, len(speakers.shares) - 1), np.float32), 0
    for number, voice in enumerate(voices):
        memory = memory[BEFORE_END:]
        own, before = split_next(source, surveys[number], voice.tables, memory)
        said = votes_of(own, word_keys(own), voice, before)
        for place in range(said.shape[1]):
            for row in range(len(said)):
                within[row, column] = said[row, place]
            column += 1
    by_label = across_families(within, routed.scores, speakers)
    return follow(Votes(by_label, routed.scope, has_letters(words)), speakers, belief)[1][:]
