"""From a visitor's spreadsheet to their own live guesser."""

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from earlyguess_core.errors import EarlyGuessError
from earlyguess_core.guesser.guesser import Guesser
from earlyguess_core.guesser.tabular import with_guesses
from earlyguess_core.tables import Table, as_file
from earlyguess_ui import catalogue, jobs
from earlyguess_ui.layout import lead, note, page, plain, problems, progress_bar
from earlyguess_ui.limits import limits
from earlyguess_ui.live import record
from earlyguess_ui.navigation import PAGES
from earlyguess_ui.uploads import pick_column, read_guesser, upload_table

GOALS = {"max_change": "Limit changed answers", "mean_words": "Read a set number of words"}


def keep(mine: catalogue.Own) -> None:
    st.session_state["own_guesser"] = mine
    st.rerun()


def run(action: str, guesser: Guesser | None = None, **arguments: Any) -> None:
    jobs.check_room(catalogue.own())
    with st.empty():
        try:
            mine = jobs.run_job(action, arguments, guesser, progress_bar())
        finally:
            st.empty()
    keep(mine)


def your_guesser(mine: catalogue.Own) -> None:
    guesser = mine.guesser
    st.subheader("Your guesser is ready", anchor=False)
    note(f"Its labels: {', '.join(guesser.labels)}. {record(guesser)} {guesser.promise or ''}")
    for warning in guesser.card.notes[:10]:
        st.warning(plain(warning))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Type into it", type="primary", icon=":material/keyboard:"):
            st.session_state["wanted_family"] = catalogue.OWN
            st.switch_page(PAGES["Live"])
        if mine.results and st.button("See its results", icon=":material/monitoring:"):
            st.switch_page(
                PAGES["Overview"], query_params={"corpus": catalogue.title(catalogue.OWN)}
            )
        st.download_button(
            "Download it",
            guesser.to_bytes,
            "guesser.zip",
            "application/zip",
            on_click="ignore",
            icon=":material/download:",
        )
        if st.button("Forget it", type="tertiary"):
            del st.session_state["own_guesser"]
            st.rerun()


def train() -> None:
    table = upload_table("A file with a text and a label in each row", "training")
    if table is None:
        return
    with st.container(horizontal=True):
        text = pick_column(table, "Text column", table.text_candidates(), "text")
        label = pick_column(
            table, "Label column", [] if text is None else table.label_candidates(text), "label"
        )
        group = pick_column(
            table, "Speaker or source column, to split by", [], "group", optional=True
        )
    if text is None or label is None:
        return
    texts, labels, groups = table.labelled_by(text, label, group)
    count = len(set(labels))
    if count > limits().labels:
        raise EarlyGuessError(
            f"That column has {count:,} different labels; the limit here is {limits().labels}."
        )
    if st.button(f"Train on {len(texts):,} texts in {count} labels", type="primary"):
        settings = {"max_ngrams": min(600_000, limits().ngram_cells // count)}
        name = Path(st.session_state["training"].name).stem
        run("train", texts=texts, labels=labels, groups=groups, name=name, settings=settings)


def guess(table: Table, text: int, guesser: Guesser) -> None:
    columns, rows, _ = with_guesses(table, text, guesser)
    preview = [[str(row[text])[:200], *row[-5:]] for row in rows[:5]]
    st.dataframe(pd.DataFrame(preview, columns=["text", *columns[-5:]]), hide_index=True)
    st.download_button(
        "Download all guesses",
        lambda: as_file(columns, rows),
        "guesses.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
    )


def calibrate(texts: list[str], guesser: Guesser) -> None:
    goal = st.radio("Goal", list(GOALS), format_func=GOALS.__getitem__, horizontal=True)
    if goal == "max_change":
        value = (
            st.slider(
                "Early answers that may differ from the whole text's (%)", 0.5, 20.0, 2.0, 0.5
            )
            / 100
        )
    else:
        value = st.slider("Words to read, on average", 1.5, 30.0, 4.0, 0.5)
    if st.button("Calibrate on this text", type="primary"):
        run("calibrate", guesser, texts=texts, **{goal: value})


def use_text() -> None:
    key = st.selectbox("Guesser", catalogue.guesser_keys(), format_func=catalogue.title, width=290)
    table = upload_table(
        "A table, or a .txt file with a text on each line", "unlabelled", plain_lines=True
    )
    if (
        table is None
        or (text := pick_column(table, "Column to read", table.text_candidates(), "read")) is None
    ):
        return
    guesser = catalogue.guesser(key)
    action = st.segmented_control("What to do with it", ("Guess", "Calibrate", "Adapt"))
    if action == "Guess":
        guess(table, text, guesser)
    elif action == "Calibrate":
        calibrate(table.column(text), guesser)
    elif action == "Adapt":
        note(
            "The guesser learns from its own most confident answers. It needs 1,000 texts or "
            "more, in a mix of dialects."
        )
        if st.button("Adapt to this text", type="primary"):
            run("adapt", guesser, texts=table.column(text))


def open_saved() -> None:
    upload = st.file_uploader("A guesser's zip", "zip", key="saved")
    if upload and st.button("Open it", type="primary"):
        jobs.check_room(catalogue.own())
        keep(jobs.hold(catalogue.Own(read_guesser(upload.getvalue()))))


with page("Your data", "Your own dialects"):
    lead(
        "Upload labelled lines, train in about a minute, then type into your guesser and explore "
        "its results."
    )
    note(
        "Your files and your guesser stay in this server's memory, for you alone, and are gone "
        "two minutes after you leave. Reloading the page counts as leaving, so download your "
        "guesser."
    )
    with st.container():  # always there, so that the tabs below keep their place
        if mine := catalogue.own():
            with st.container(border=True):
                your_guesser(mine)
    tabs = st.tabs(["Train a guesser", "Use unlabelled text", "Open a saved guesser"])
    for tab, content in zip(tabs, (train, use_text, open_saved), strict=True):
        with tab, problems():
            content()
