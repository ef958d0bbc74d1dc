"""A visitor's files: read within the limits, previewed, and kept with the choices made of them."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.tables import ENCODINGS, Limits, Question, Table, read_table

from .layout import note, plain
from .limits import limits
from .sessions import visitor
from .tables import grid
from .visitors import Upload, make_room

# Else an upload past 1 MB goes to a temporary file. 0 is never; Streamlit bounds the size.
MultiPartParser.spool_max_size = 0

PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_CHARACTERS = 5, 50, 120
_BINARY_MEGABYTE = 2**20 / 10**6  # the browser counts in these
_ROW_BYTES = 400  # a row's own lists, and its guess
_ENCODINGS = ENCODINGS | {"utf-16-be": "UTF-16 with no mark", "utf-32": "UTF-32"}
_DELIMITERS = {"Work it out": None, "Comma": ",", "Semicolon": ";", "Tab": "\t"}
# How this page answers each of the reader's questions.
_CONTROLS = {
    "encoding": "Or choose its Encoding under Reading options",
    "delimiter": "If the columns are not split rightly, choose the Delimiter under Reading options",
    "sheet": "Choose one under Sheet",
    "header_row": "Under Reading options, give the Header line or tick No header",
    "group_column": "Choose another Speaker column, or None",
    "skip_bad_labels": "Mend such rows, or tick Leave out rows with a bad label",
}
_LIKELY_SHOWN = 6


def in_page_words(question: Question) -> EarlyGuessError:
    words = f"{question.problem} {_CONTROLS[question.option]}"
    if question.choices:
        words += f"; likely: {', '.join(question.choices[:_LIKELY_SHOWN])}"
    return EarlyGuessError(f"{words}.")


def take_file(label: str, slot: str, receive: Callable[[bytes, str], None], **options: Any) -> None:
    """An uploader that hands a file's bytes and name to ``receive``, and is then empty again."""
    state, turn, refusal = st.session_state, f"{slot}-turn", f"{slot}-refusal"
    key = f"{slot}-{state.get(turn, 0)}"

    def hand_over() -> None:
        if not isinstance(file := state[key], UploadedFile):  # it has been handed over
            return
        try:
            receive(file.getvalue(), file.name)
            state[refusal] = None
        except EarlyGuessError as error:
            state[refusal] = f"{file.name} was not taken. {error}", visitor().size
        state[turn] = state.get(turn, 0) + 1
        context: Any = get_script_run_ctx()  # else Streamlit holds a copy while the session lasts
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)

    st.file_uploader(label, key=key, on_change=hand_over, **options)
    match state.get(refusal):
        case message, size if size == visitor().size:  # until they add or drop something
            st.error(plain(message))


def _keep(slot: str, data: bytes, name: str) -> None:
    _check_size(len(data), "The file")
    make_room(visitor(), len(data))
    visitor().uploads[slot] = Upload(name, data, size=len(data))


def remembered(
    upload: Upload, widget: Callable[..., Any], label: str, default: Any = None, **options: Any
) -> Any:
    """A widget whose value is kept with the upload, under its label."""
    choices, offered = upload.choices, options.get("options")
    key = f"{upload.key}-{label}-{hash(repr((default, offered)))}"
    value = choices.get(label, default)
    if offered is None:
        start = {"value": value}
    else:
        value = value if value in offered else default
        start = {"index": None if value is None else offered.index(value)}
    shown = widget(label, key=key, **start, **options)
    _drawn(upload)[label] = key, shown
    return shown


def _drawn(upload: Upload) -> dict[str, tuple[str, Any]]:
    """Each of its widgets' key and value, as this session last saw them."""
    drawn: dict[str, tuple[str, Any]] = st.session_state.setdefault(f"{upload.key}-drawn", {})
    return drawn


def _take_choices(upload: Upload) -> None:
    """By looking at each widget. A callback is lost when the next message cuts its run short."""
    drawn = _drawn(upload)
    for label, (key, shown) in drawn.items():
        if (value := st.session_state.get(key, shown)) != shown:
            upload.choices[label], drawn[label] = value, (key, value)


def upload_table(
    label: str, slot: str, *, plain_lines: bool = False
) -> tuple[Upload, Table] | None:
    """An uploader and a preview. With ``plain_lines``, a .txt file is one text on each line."""
    mine, megabytes = visitor(), limits().text_bytes // 10**6
    take_file(label, slot, partial(_keep, slot), max_upload_size=megabytes)
    note(
        "CSV, TSV, xlsx, Parquet, JSON or fastText's format, also as .gz; up to "
        f"{megabytes} MB and {limits().rows:,} rows."
    )
    if (upload := mine.uploads.get(slot)) is None:
        return None
    _take_choices(upload)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/description: **{plain(upload.name)}**", width="content")
        if st.button("Remove this file", f"remove-{slot}", type="tertiary"):
            mine.uploads.pop(slot, None)
            st.rerun()
    try:
        table = _table(upload, plain_lines)
    except EarlyGuessError as error:
        asked = error.option if isinstance(error, Question) else None
        if isinstance(error, Question) and asked == "sheet":
            upload.sheets = error.choices
        _reading_controls(upload, expanded=asked not in (None, "sheet"))
        raise
    _reading_controls(upload, expanded=False)
    preview(
        headings(table.columns),
        [row.cells for row in table.rows[:PREVIEW_ROWS]],
        f"The first rows of {upload.name}",
    )
    return upload, table


def preview(columns: Sequence[str], rows: Sequence[Sequence[Any]], title: str) -> None:
    cells = [["" if cell is None else str(cell)[:_PREVIEW_CHARACTERS] for cell in r] for r in rows]
    grid(columns[:_PREVIEW_COLUMNS], [row[:_PREVIEW_COLUMNS] for row in cells], title)


def _reading_controls(upload: Upload, *, expanded: bool) -> None:
    if len(upload.sheets) > 1:
        read = upload.table.sheet if upload.table else None
        remembered(upload, st.selectbox, "Sheet", read, options=upload.sheets, width=290)
    # Left open once it is in use, or it would shut under the visitor's hand.
    expanded = expanded or any(value is not None for value in _reading(upload).values())
    with (
        st.expander("Reading options", expanded),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        remembered(
            upload,
            st.selectbox,
            "Encoding",
            "utf-8",
            options=list(_ENCODINGS),
            format_func=lambda name: f"{name}: {_ENCODINGS[name]}",
        )
        remembered(upload, st.selectbox, "Delimiter", "Work it out", options=list(_DELIMITERS))
        remembered(upload, st.number_input, "Header line", min_value=1, placeholder="Any")
        remembered(upload, st.checkbox, "No header", False)


def _reading(upload: Upload) -> dict[str, Any]:
    chosen = upload.choices
    return {
        "encoding": chosen.get("Encoding"),
        "delimiter": _DELIMITERS.get(chosen.get("Delimiter", "")),
        "header_row": chosen.get("Header line"),
        "header": False if chosen.get("No header") else None,
    }


def _table(upload: Upload, plain_lines: bool) -> Table:
    """Read again only when a reading option changes."""
    wanted = _reading(upload) | {"sheet": upload.choices.get("Sheet")}
    how = {name: value for name, value in wanted.items() if value is not None}
    if upload.table and upload.read_with == how:
        return upload.table
    upload.table, upload.found, upload.size = None, {}, len(upload.data)
    bounds = limits()
    within = Limits(size=bounds.unpacked_bytes, rows=bounds.rows, cells=20 * bounds.rows)
    table = read_table(upload.data, name=upload.name, limits=within, plain_lines=plain_lines, **how)
    cells = [cell for row in table.rows for cell in row.cells]
    # A packed file can repeat one long string in every cell.
    _check_size(sum(map(len, cells)), "Unpacked, the file's text")
    size = sum(map(sys.getsizeof, cells)) + _ROW_BYTES * len(table.rows)
    make_room(visitor(), size)
    upload.table, upload.read_with, upload.sheets = table, how, table.sheets
    upload.size += size
    return table


def _check_size(size: int, what: str) -> None:
    if size > limits().text_bytes * _BINARY_MEGABYTE:
        raise EarlyGuessError(f"{what} is over the limit of {limits().text_bytes // 10**6} MB.")


def headings(columns: Sequence[str]) -> list[str]:
    """Column names, made distinct."""
    names = [name[:60] for name in columns]
    return [
        f"{name} ({place})" if names.count(name) > 1 or name == "None" else name
        for place, name in enumerate(names, 1)
    ]


def pick_column(
    upload: Upload, table: Table, label: str, likely: list[int], *, optional: bool = False
) -> int | None:
    """Preselected only where the file leaves no doubt."""
    names, nothing = headings(table.columns), "None" if optional else None
    chosen = remembered(
        upload,
        st.selectbox,
        label,
        names[likely[0]] if len(likely) == 1 else nothing,
        options=[nothing, *names] if optional else names,
        placeholder="Choose a column",
    )
    return None if chosen == nothing else names.index(chosen)
