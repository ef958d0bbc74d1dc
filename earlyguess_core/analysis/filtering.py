"""One dialect's rows of a table."""

from ..guesser.guesser import Guesser
from ..guesser.tabular import Guessed, beside, joined
from ..tables.table import Table


def kept_rows(table: Table, text: int, guesser: Guesser, label: str, precision: float) -> Guessed:
    """The rows that ``Guesser.keep`` keeps, whole, each with its confidence."""
    kept = guesser.keep(table.column(text), label, precision=precision)
    added = {"confidence": kept["confidence"].round(4).tolist()}
    rows = joined(table, [table.rows[place] for place in kept.index], added)
    summary = (
        f"Kept {len(rows):,} of {len(table.rows):,} rows. The file may hold about "
        f"{kept.attrs['of_about']:,} in {guesser.card.name_of(label)}."
    )
    return Guessed(table.headings + beside(table.columns, added), rows, [summary])
