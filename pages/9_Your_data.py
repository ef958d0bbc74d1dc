"""From a visitor's spreadsheet to their own live guesser."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.tables import Columns, Question
from earlyguess_ui import catalogue, making, url
from earlyguess_ui.findings import Findings
from earlyguess_ui.layout import lead, note, page, problems
from earlyguess_ui.limits import duration, limits
from earlyguess_ui.sessions import visitor
from earlyguess_ui.shelf import shelf
from earlyguess_ui.uploads import (
    in_page_words,
    pick_column,
    remembered,
    take_file,
    upload_table,
)
from earlyguess_ui.visitors import Upload

TABS = {"train": "Train a guesser", "use": "Use unlabelled text", "open": "Open a saved guesser"}
GOALS = ("Limit changed answers", "Read a set number of words")


def job_button(label: str) -> bool:
    mine = visitor()
    if not mine.busy:
        mine.check_place()
    return st.button(label, type="primary", disabled=mine.busy)


def train() -> None:
    if not (read := upload_table("A file with a text and a label in each row", "training")):
        return
    upload, table = read
    pick = partial(pick_column, upload, table)
    with st.container(horizontal=True):
        text = pick("Text column", table.text_candidates())
        label = pick("Label column", [] if text is None else table.label_candidates(text))
        speakers = [place for place in table.group_candidates() if place not in (text, label)]
        group = pick("Speaker column", speakers, optional=True)
    if text is None or label is None:
        note(" ".join(table.describe()))
        return
    skip = remembered(upload, st.checkbox, "Leave out rows with a bad label", False)
    rows = table.labelled_by(text, label, group, skip_bad_labels=skip)
    note(" ".join(table.describe(Columns(text, label, group), rows)))
    count = len(set(rows.labels))
    if count > limits().labels:
        raise EarlyGuessError(
            f"That column has {count:,} different labels; the limit here is {limits().labels}."
        )
    stem = Path(upload.name.removesuffix(".gz")).stem
    name = remembered(upload, st.text_input, "Name of the guesser", stem, width=290)
    if job_button(f"Train on {len(rows.texts):,} texts in {count} labels"):
        making.train(rows, name, upload.name)
        st.rerun()


def calibrate(upload: Upload, texts: list[str], key: str) -> None:
    note("Sets when it stops, for text like this. The text must be new to the guesser.")
    ask = partial(remembered, upload)
    if ask(st.radio, "Goal", GOALS[0], options=GOALS, horizontal=True) == GOALS[0]:
        label = "Early answers that may differ from the whole text's (%)"
        goal = {
            "max_change": ask(st.slider, label, 2.0, min_value=0.5, max_value=20.0, step=0.5) / 100
        }
    else:
        label = "Words to read, on average"
        goal = {"mean_words": ask(st.slider, label, 4.0, min_value=1.5, max_value=30.0, step=0.5)}
    adapt = ask(st.checkbox, "First adapt to two thirds of it, and calibrate on the rest", False)
    if job_button("Calibrate on this text"):
        making.calibrate(key, texts, upload.name, adapt=adapt, **goal)
        st.rerun()


def adapt(upload: Upload, texts: list[str], key: str) -> None:
    note(
        "The guesser learns from its own most confident answers. It needs 1,000 texts or more, in "
        "a mix of dialects. Adapting clears a promise: to have both, choose Calibrate and adapt "
        "there."
    )
    if job_button("Adapt to this text"):
        making.adapt(key, texts, upload.name)
        st.rerun()


def use_text() -> None:
    label = "A table, or a .txt file with a text on each line"
    if not (read := upload_table(label, "unlabelled", plain_lines=True)):
        return
    upload, table = read
    keys = catalogue.guesser_keys()
    with st.container(horizontal=True):
        text = pick_column(upload, table, "Column to read", table.text_candidates())
        key = remembered(
            upload, st.selectbox, "Guesser", keys[0], options=keys, format_func=catalogue.title
        )
    note(" ".join(table.describe(None if text is None else Columns(text))))
    if text is None:
        return
    findings = Findings(upload, table, text, key)
    findings.shares()
    actions: dict[str, Callable[[], None]] = {
        "Guess": findings.guess,
        "Keep one dialect": findings.keep,
        "Find markers": findings.markers,
        "Calibrate": lambda: calibrate(upload, table.column(text), key),
        "Adapt": lambda: adapt(upload, table.column(text), key),
    }
    label = "What to do with it"
    if action := remembered(upload, st.radio, label, options=list(actions), horizontal=True):
        actions[action]()


def open_saved() -> None:
    take_file("A guesser's zip", "saved", making.open_saved, type="zip")


with page("Your data", "Your own dialects"):
    lead(
        "Upload labelled lines, train in about a minute, then type into your guesser and explore "
        "its results. Or upload any texts, and see how much of each dialect they hold."
    )
    note(
        "Your files and guessers stay in this server's memory, never on its disk, and only this "
        f"browser can reach them. They outlast a reload, and go {duration(limits().keep_seconds)} "
        "after you close the last tab, or sooner if they lie unused while the server is full."
    )
    if st.get_option("browser.gatherUsageStats"):
        note("This host sends Streamlit usage statistics, which hold none of your text or files.")
    with st.container():  # always there, so that the tabs below keep their place
        shelf()
    tabs = url.tabs("tab", TABS)
    for tab, content in zip(tabs, (train, use_text, open_saved), strict=True):
        with tab, problems():
            try:
                content()
            except Question as question:
                raise in_page_words(question) from None
