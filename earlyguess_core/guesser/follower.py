"""Following a conversation as its words arrive, and marking the turns of a finished one."""

import copy
from typing import NamedTuple

import numpy as np
lazy import pandas as pd

from ..base.arrays import Array
from ..base.inputs import as_text
from ..rules.following import as_they_arrive, follow, in_hindsight
from ..rules.trace import UND, label_column
from .voting import State, Voter


class Speaker(NamedTuple):
    """Who is speaking now. Words are numbered from 0, as in a slice."""

    label: str
    confidence: float | None  # None when the label is "und"
    since: int  # the word at which this turn seems to have begun
    noticed: int  # the word at which the answer became this label
    words_total: int


class Follower:
    """One conversation so far. It keeps a few numbers for each label, not the words."""

    def __init__(self, voter: Voter) -> None:
        self._voter = voter
        self._belief = voter.speakers.start()
        self._memory = np.zeros(voter.shortcut.size if voter.shortcut else 0)
        self._inside = None  # with a shortcut
        self._state: State | None = None  # without one

    def push(self, words: str) -> Speaker:
        """Take in whole words. How they are cut into pushes changes nothing."""
        voter, text = self._voter, as_text(words)
        if shortcut := voter.shortcut:
            now, self._inside = shortcut.read(text, self._belief, self._memory, self._inside)
        else:
            votes, self._state = voter.vote(text, self._state)
            now = follow(votes, voter.speakers, self._belief)[1]
        label, confidence, since, noticed, total = now
        if label < 0:
            return Speaker(UND, None, since, noticed, total)
        return Speaker(voter.labels[label], float(confidence), since, noticed, total)

    def peek(self, words: str) -> Speaker:
        """What ``push`` would answer, without taking the words in."""
        return self.copy().push(words)

    def copy(self) -> Follower:
        """An independent follower at the same point."""
        return copy.copy(self)

    def __copy__(self) -> Follower:
        twin = Follower.__new__(Follower)
        vars(twin).update(vars(self), _memory=self._memory.copy(), _belief=self._belief.copy())
        return twin


def followed(voter: Voter, text: str) -> pd.DataFrame:
    found = as_they_arrive(voter.vote(as_text(text))[0], voter.speakers)
    confidence = found.chances[np.arange(len(found.label)), found.label]
    columns = _named(voter, found.label, confidence)
    return pd.DataFrame({**columns, "since": found.since, "noticed": found.noticed})


def segments(voter: Voter, text: str) -> pd.DataFrame:
    labels, chances = in_hindsight(voter.vote(as_text(text))[0], voter.speakers)
    bounds = np.append(np.flatnonzero(np.diff(labels, prepend=-2)), len(labels))
    start, end = bounds[:-1], bounds[1:]
    confidence = np.add.reduceat(chances, start, dtype=float) / (end - start)
    return pd.DataFrame({"start": start, "end": end, **_named(voter, labels[start], confidence)})


def _named(voter: Voter, labels: Array, confidence: Array) -> dict[str, Array]:
    return {
        "label": label_column(voter.labels, labels),
        "confidence": np.where(labels >= 0, confidence.astype(float).clip(max=1), np.nan),
    }
