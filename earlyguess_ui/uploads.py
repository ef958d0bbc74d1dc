"""A visitor's files: read within the limits, previewed, and never written to disk."""

import io
from typing import Any

import pandas as pd
import streamlit as st

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.loading import load
from earlyguess_core.tables import Limits, Table, read_table

from .layout import note
from .limits import limits

_PREVIEW_ROWS = 5
_ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "cp1256", "mac-roman", "utf-16-le")
_DELIMITERS = {"work it out": None, "comma": ",", "semicolon": ";", "tab": "\t"}
_HEADERS = {"work it out": None, "yes": True, "no": False}


def upload_table(label: str, key: str, *, plain_lines: bool = False) -> Table | None:
    """An uploader and a preview. With ``plain_lines``, a .txt file is one text on each line."""
    bounds = limits()
    megabytes = bounds.text_bytes // 10**6
    upload = st.file_uploader(label, key=key, max_upload_size=megabytes)
    note(
        f"CSV, TSV, xlsx, JSON Lines or fastText's format; up to {megabytes} MB and "
        f"{bounds.rows:,} rows."
    )
    if upload is None:
        return None
    with st.expander("Reading options"), st.container(horizontal=True):
        options: dict[str, Any] = {
            "encoding": st.selectbox("Encoding", _ENCODINGS, key=f"{key}-encoding"),
            "delimiter": _DELIMITERS[
                st.selectbox("Delimiter", _DELIMITERS, key=f"{key}-delimiter")
            ],
            "header": _HEADERS[st.selectbox("Header row", _HEADERS, key=f"{key}-header")],
            "sheet": st.text_input("Sheet", key=f"{key}-sheet") or None,
        }
    try:
        table = _read(upload.getvalue(), upload.name, options, plain_lines)
    except EarlyGuessError as error:
        hint = " On this page, that is under Reading options." * ("--" in str(error))
        raise EarlyGuessError(f"{error}{hint}") from None
    rows = [[cell[:200] for cell in row.cells] for row in table.rows[:_PREVIEW_ROWS]]
    st.dataframe(pd.DataFrame(rows, columns=headings(table)), hide_index=True)
    note(" ".join([f"{len(table.rows):,} rows.", *table.notes]))
    return table


def headings(table: Table) -> list[str]:
    """Column names, made distinct."""
    names = [name[:60] for name in table.columns]
    return [
        f"{name} ({place})" if names.count(name) > 1 else name
        for place, name in enumerate(names, 1)
    ]


def _read(data: bytes, name: str, options: dict[str, Any], plain_lines: bool) -> Table:
    bounds = limits()
    within = Limits(size=bounds.unpacked_bytes, rows=bounds.rows, cells=20 * bounds.rows)
    if len(data) > bounds.text_bytes * 1.05:  # the browser counts in binary megabytes
        raise EarlyGuessError(f"The file is over the limit of {bounds.text_bytes // 10**6} MB.")
    table = read_table(data, name=name, limits=within, plain_lines=plain_lines, **options)
    # A workbook is packed, and can repeat one long string in every cell.
    if sum(len(cell) for row in table.rows for cell in row.cells) > bounds.text_bytes * 1.05:
        raise EarlyGuessError(
            f"Unpacked, the file's text is over the limit of {bounds.text_bytes // 10**6} MB."
        )
    return table


def pick_column(
    table: Table, label: str, likely: list[int], key: str, *, optional: bool = False
) -> int | None:
    """Preselected only where the file leaves no doubt."""
    names = headings(table)
    chosen = st.selectbox(
        label,
        names,
        likely[0] if len(likely) == 1 else None,
        placeholder="None" if optional else "Choose a column",
        key=f"{key}-{hash(tuple(names))}-{likely}",
    )
    return None if chosen is None else names.index(chosen)


def read_guesser(data: bytes) -> Guesser:
    bounds = limits()
    return load(io.BytesIO(data), max_bytes=bounds.guesser_bytes, scorers=bounds.scorers)
