"""Tables of figures, and downloads that say what they hold."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import pandas as pd
import streamlit as st

from earlyguess_core.tables.writing import as_file

About = Mapping[str, object]  # what holds for every row, such as the corpus and the scorer
_SENTENCE_CHARACTERS = 24  # a column with a longer cell wraps


def file_stem(*parts: object) -> str:
    """
    >>> file_stem("rules", "ili", "p1&p4", "Täler (2)")
    'rules-ili-p1-p4-Täler-2'
    """
    return re.sub(r"\W+", "-", "-".join(map(str, parts))).strip("-")


def download(
    frame: pd.DataFrame, name: str, about: About, label: str = "Download as CSV", key: str = ""
) -> None:
    """``about`` goes into the file's name, and into its first columns."""

    def file() -> bytes:
        rows = ((*about.values(), *row) for row in frame.itertuples(index=False))
        return as_file([*about, *frame.columns], rows)

    named = (f"{key}-{value}" if isinstance(value, int) else value for key, value in about.items())
    st.download_button(
        label,
        file,
        f"{file_stem(name, *named)}.csv",
        "text/csv",
        key=f"download-{name}{key}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(frame: pd.DataFrame, name: str, headings: Mapping[str, str], about: About) -> None:
    """The columns that have a heading. A heading that ends in % shows its shares as percentages.

    Put the figures straight after the first column: a phone shows no more until it is swiped.
    """
    shown = pd.DataFrame(
        {
            heading: frame[column] * 100 if heading.endswith("%") else frame[column]
            for column, heading in headings.items()
            if column in frame
        }
    )
    grid(list(shown.columns), shown.to_numpy(object).tolist(), name.replace("-", " "))
    download(shown.round(3), name, about)


def grid(headings: Sequence[str], rows: Sequence[Sequence[Any]], title: str) -> None:
    """Its first column stays in view when it is swiped, and all of it stays text."""
    kinds = [_kind(row[place] for row in rows) for place in range(len(headings))]

    def line(tag: str, cells: Sequence[Any]) -> str:
        return "".join(
            f'<{tag} class="{kind}" dir="auto">{html.escape(_text(cell))}</{tag}>'
            for kind, cell in zip(kinds, cells, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    st.html(
        f'<div class="eg-figures" role="region" tabindex="0" aria-label="{html.escape(title)}">'
        f"<table><tr>{line('th', headings)}</tr>{body}</table></div>"
    )


def _kind(cells: Iterable[Any]) -> str:
    lengths = [len(cell) for cell in cells if isinstance(cell, str)]
    if not lengths:
        return "figure"
    return "sentence" if max(lengths) > _SENTENCE_CHARACTERS else "word"


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if pd.isna(cell):
        return "–"
    return f"{cell:,}" if isinstance(cell, Integral) else f"{cell:,.1f}"


def intervals(low: Iterable[float], high: Iterable[float], scale: float = 100) -> list[str]:
    """
    >>> intervals([0.612], [0.65])
    ['61.2 to 65.0']
    """
    return [f"{a * scale:.1f} to {b * scale:.1f}" for a, b in zip(low, high, strict=True)]
