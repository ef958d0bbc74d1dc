"""A table with a guesser's answers beside its own columns."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ..base.arrays import Array
from ..base.workers import Workers
from ..rules.trace import UND
from ..tables.rows import Row, in_batches
from ..tables.table import Table
from .follower import Speaker
from .guesser import Guesser

Answers = dict[str, list[Any]]  # the columns of ``Guesser.guess``, as plain values
TURN_FIELDS = ("start", "end", "label", "confidence")
_DECIMALS = 4
# Text in a guesser's own language is rarely refused, so this many point to the wrong file.
_NEARLY_ALL, _ENOUGH_TEXTS = 0.8, 3


def _answers(asked: tuple[Guesser, Mapping[str, Any]], texts: list[str]) -> Answers:
    guesser, options = asked
    columns = guesser.answers(texts, **options)
    columns["label"] = np.array([*guesser.labels, UND], object)[columns["label"]]
    return {name: _plain(column) for name, column in columns.items()}


def _plain(column: Array) -> list[Any]:
    if column.dtype.kind != "f":
        return column.tolist()
    return np.where(
        np.isnan(column), np.array(None), column.astype(float).round(_DECIMALS)
    ).tolist()


@dataclass
class Answering:
    """Answers batches in order. ``options`` are any keywords of ``Guesser.guess``."""

    guesser: Guesser
    options: Mapping[str, Any]
    texts: int = 0
    worded: int = 0
    named: int = 0

    def names(self) -> list[str]:
        """The answers' columns. Bad options are refused here, before any work."""
        return list(_answers((self.guesser, self.options), []))

    def of[Batch](
        self, batches: Iterable[Batch], texts_in: Callable[[Batch], list[str]], workers: Workers
    ) -> Iterator[tuple[Batch, Answers]]:
        waiting: deque[Batch] = deque()

        def texts() -> Iterator[list[str]]:
            for batch in batches:
                waiting.append(batch)
                yield texts_in(batch)

        for answers in workers.map(_answers, (self.guesser, self.options), texts()):
            count = len(answers["label"])
            self.texts += count
            self.worded += count - answers["words_total"].count(0)
            self.named += count - answers["label"].count(UND)
            yield waiting.popleft(), answers

    def of_lines(
        self, batches: Iterable[list[str]], workers: Workers
    ) -> Iterator[tuple[list[str], Answers]]:
        """Texts, with their answers."""
        return self.of(batches, list, workers)

    def notes(self) -> list[str]:
        refused = self.worded - self.named
        if self.worded < _ENOUGH_TEXTS or refused < _NEARLY_ALL * self.worded:
            return []
        return [
            f"{refused:,} of {self.worded:,} texts are {UND}: not in this guesser's language. "
            "Check the guesser, the text column and the encoding."
        ]


class Following(Answering):
    """The texts are the pieces of one conversation. Each answer says who is speaking by then."""

    def names(self) -> list[str]:
        return list(self.guesser.follow().push("")._fields)  # not every guesser can follow

    def of[Batch](
        self, batches: Iterable[Batch], texts_in: Callable[[Batch], list[str]], workers: Workers
    ) -> Iterator[tuple[Batch, Answers]]:
        follower = self.guesser.follow()
        for batch in batches:
            texts = texts_in(batch)
            found = list(map(follower.push, texts))
            worded = [now.label for now, text in zip(found, texts, strict=True) if text.strip()]
            self.texts += len(texts)
            self.worded += len(worded)
            self.named += len(worded) - worded.count(UND)
            answers = {name: [getattr(now, name) for now in found] for name in Speaker._fields}
            answers["confidence"] = _plain(np.array(answers["confidence"], float))
            yield batch, answers


class Segmenting(Answering):
    """The texts are one finished conversation. ``of_lines`` gives its turns in their place."""

    def names(self) -> list[str]:
        return list(self.guesser.segments(""))

    def of_lines(
        self, batches: Iterable[list[str]], workers: Workers
    ) -> Iterator[tuple[list[str], Answers]]:
        texts = list(chain.from_iterable(batches))
        self.texts += len(texts)
        text = " ".join(texts)
        words, turns = text.split(), self.guesser.segments(text)
        said = [" ".join(words[turn.start : turn.end]) for turn in turns.itertuples()]
        yield said, {name: _plain(turns[name].to_numpy()) for name in TURN_FIELDS}


def beside(columns: Sequence[str], added: Iterable[str]) -> list[str]:
    """Names for more columns. If the table has one such as "label", they all get a prefix."""
    taken, names = {name.casefold() for name in columns}, list(added)
    while not taken.isdisjoint(map(str.casefold, names)):
        names = [f"guess_{name}" for name in names]
    return names


def joined(table: Table, rows: list[Row], answers: Answers) -> list[list[Any]]:
    guesses = zip(*answers.values(), strict=True)
    return [[*row.values(table.columns), *guess] for row, guess in zip(rows, guesses, strict=True)]


def texts_in(column: int) -> Callable[[list[Row]], list[str]]:
    return lambda rows: [row.cells[column] for row in rows]


class Guessed(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]  # every value as it came, and then the answers
    notes: list[str]


def with_guesses(table: Table, text: int, guesser: Guesser, **options: Any) -> Guessed:
    """For ``as_file`` or ``as_xlsx``. ``options`` are those of ``Guesser.guess``."""
    answering = Answering(guesser, options)
    found = answering.of(in_batches(table.rows), texts_in(text), Workers(1))
    rows = [row for batch, answers in found for row in joined(table, batch, answers)]
    columns = table.headings + beside(table.columns, answering.names())
    return Guessed(columns, rows, answering.notes())
