"""A table with a guesser's answers beside its own columns."""

from collections.abc import Iterator
from typing import Any

from ..base.inputs import batches
from ..base.workers import Workers
from ..rules.rule import Rule
from ..rules.trace import UND
from ..tables.table import Table
from .guesser import Guesser
from .stream import Guess


def guess_rows(shared: tuple[Guesser, Rule], texts: list[str]) -> Iterator[tuple[Any, ...]]:
    """The fields of ``Guess`` for each text, as plain values."""
    guesser, rule = shared
    labels, confidences, *rest = guesser.answers(texts, rule)
    names = [*guesser.labels, UND]
    sure = (value if value == value else None for value in confidences.round(4).tolist())
    return zip(
        map(names.__getitem__, labels.tolist()), sure, *(c.tolist() for c in rest), strict=True
    )


def _listed(shared: tuple[Guesser, Rule], texts: list[str]) -> list[tuple[Any, ...]]:
    return list(guess_rows(shared, texts))


def with_guesses(
    table: Table, text: int, guesser: Guesser, rule: Rule, workers: Workers
) -> tuple[list[str], list[list[Any]]]:
    """Columns and rows. If the table has a column such as "label", the new ones get a prefix."""
    taken, added = {name.casefold() for name in table.columns}, list(Guess._fields)
    while taken.intersection(added):
        added = [f"guess_{name}" for name in added]
    found = workers.map(_listed, (guesser, rule), batches(table.column(text)))
    guesses = (guess for batch in found for guess in batch)
    rows = [
        [*row.values(table.columns), *guess] for row, guess in zip(table.rows, guesses, strict=True)
    ]
    return table.headings + added, rows
