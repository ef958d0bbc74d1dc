"""How well a guesser follows a change of speaker, on conversations made from a run's texts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..base.arrays import Array, positions, select, steps_of
from ..errors import EarlyGuessError
from ..rules.following import VOTE_WORDS, Speakers, Votes, as_they_arrive, in_hindsight
from ..rules.trace import Trace
from ..runs.run import Run

TURN_WORDS = (5, 10, 20, 35, 50, 80, 120)
_SPREAD = 0.6  # so that turns of 50 words on average have 20 to 80
_DAMPINGS = np.linspace(0, 1, 21)
_WORDS_FOR_DAMPING = 30


class Conversation(NamedTuple):
    rows: Array  # each word's place among all the words of the texts
    gold: Array  # each word's label


class Figures(NamedTuple):
    accuracy: float  # the share of words labelled right
    changes: float  # reported, for each real one
    delay: float  # the median of the words that a turn takes to be named, where it is
    missed: float  # the share of turns that are never named


def made_up(offsets: Array, gold: Array, turn_words: int, turns: int, seed: int) -> Conversation:
    """Each turn joins random texts of another label than the last, and is cut to its length."""
    lengths, generator = np.diff(offsets), np.random.default_rng(seed)
    texts = {
        label: np.flatnonzero((gold == label) & (lengths > 0)) for label in set(gold[lengths > 0])
    }
    if len(texts) < 2:
        raise EarlyGuessError("A conversation needs texts of at least two labels.")
    spread, rows, labels = int(turn_words * _SPREAD), [], [-1]
    for words in generator.integers(turn_words - spread, turn_words + spread + 1, turns):
        labels.append(generator.choice(sorted(texts.keys() - {labels[-1]})))
        drawn = generator.choice(texts[labels[-1]], words)
        enough = lengths[drawn].cumsum().searchsorted(words) + 1
        rows.append(select(offsets, drawn[:enough])[0][:words])
    return Conversation(np.concatenate(rows), np.repeat(labels[1:], list(map(len, rows))))


def figures(answers: Array, gold: Array) -> Figures:
    starts, right = np.flatnonzero(np.diff(gold, prepend=-1)), answers == gold
    into_turn = positions(np.append(starts, len(gold)))
    delays = np.minimum.reduceat(np.where(right, into_turn, np.inf), starts)[1:]
    named = delays[delays < np.inf]
    return Figures(
        float(right.mean()),
        np.count_nonzero(np.diff(answers)) / len(delays),
        float(np.median(named)) if len(named) else np.nan,
        1 - len(named) / len(delays),
    )


def by_turn_length(
    run: Run, turn_words: Sequence[int] = TURN_WORDS, turns: int = 400, seed: int = 0
) -> pd.DataFrame:
    """For each mean length of a turn: the ``Figures`` of ``follow``, and ``segments_accuracy``.

    A run holds no words, so this recovers each word's votes from the scores. They lack the
    guesser's balancing and the words repeated within a text, so it may do a few points better.
    """
    trace, table = run.trace, []
    votes, speakers = _votes(trace), Speakers.of(np.ones(len(run.labels)))
    for words in turn_words:
        rows, gold = made_up(trace.offsets, run.gold_columns, words, turns, seed)
        heard = Votes(*(column[rows] for column in votes))
        live = figures(as_they_arrive(heard, speakers).label, gold)
        later = figures(in_hindsight(heard, speakers)[0], gold)
        table.append({"turn_words": words, **live._asdict(), "segments_accuracy": later.accuracy})
    return pd.DataFrame(table)


def _votes(trace: Trace) -> Votes:
    damping = _damping(trace)
    scale = VOTE_WORDS**-damping * trace.calibrator.scales[VOTE_WORDS]
    labels = (_steps(trace, damping) * scale).astype(np.float32)
    return Votes(labels, np.full(len(labels), np.inf, np.float32), trace.columns["evidence"])


def _steps(trace: Trace, damping: float) -> Array:
    """What each word added, if a score is a sum of votes over ``words ** damping``."""
    centred = trace.scores - trace.scores.mean(axis=1, keepdims=True)
    return steps_of(centred * trace.counts[:, None] ** damping, trace.offsets)


def _damping(trace: Trace) -> float:
    """The one under which a late word says as much as an early one."""
    sample = trace.take(np.arange(0, len(trace), len(trace.scores) // 20_000 + 1)).only_evidence()
    rows = (sample.counts > 1) & (sample.counts <= _WORDS_FOR_DAMPING)
    if not rows.any():
        return 0.0
    lateness = np.log(sample.counts[rows]) - np.log(sample.counts[rows]).mean()
    sizes = (np.abs(_steps(sample, damping)[rows]).sum(axis=1) for damping in _DAMPINGS)
    trends = [abs(size @ lateness) / max(size.sum(), 1e-9) for size in sizes]
    return float(_DAMPINGS[np.argmin(trends)])
