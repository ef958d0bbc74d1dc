"""The frame of every page, and ways to show text that keep a user's text as text."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from earlyguess_core.base.progress import Progress
from earlyguess_core.errors import EarlyGuessError

from . import url
from .job_bar import job_bar
from .navigation import go, navigation
from .sessions import identify

PRIVATE_GUESSERS = (
    "A guesser that a visitor made is only in their own browser, for a while: share its "
    "downloaded zip instead."
)
_STYLE = f"<style>{Path(__file__).with_name('page.css').read_text('utf-8')}</style>"


@contextmanager
def page(name: str, title: str) -> Iterator[None]:
    """The navigation and title. A problem with the data ends the page with its message."""
    tab = "EarlyGuess" if name == "Live" else f"{name} · EarlyGuess"
    st.set_page_config(tab, "💬", layout="wide")
    st.html(_STYLE)
    with url.viewing(name) as unknown:
        navigation(name)
        identify(has_typing=name in ("Live", "Conversation"))
        job_bar((lambda key: url.choose(family=key)) if name == "Live" else type_into)
        st.title(title, anchor=False)
        notes = st.empty()
        with problems():
            yield
        if unknown:
            notes.info(plain(" ".join(unknown)))


def type_into(key: str) -> None:
    """Go to the live page, with this guesser chosen."""
    go("Live", family=key)


@contextmanager
def problems() -> Iterator[None]:
    """Show a problem with the data in place, and go on with the rest of the page."""
    try:
        yield
    except EarlyGuessError as error:
        st.error(plain(str(error)))


def fragment[**Arguments](draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """A part of a page that its own controls redraw alone.

    It shows its own problems, since Streamlit lets none out of a fragment.
    """
    return url.fragment(problems()(draw))


def plain(text: str) -> str:
    r"""Text for anything that reads Markdown.

    >>> print(plain("**hoi**"))
    \*\*hoi\*\*
    """
    # Links and :emoji: are found after escapes are undone; a word joiner breaks them unseen.
    unlinked = re.sub(r"(?i)(www(?=\.)|:(?=\S)|@)", "\\1\u2060", " ".join(text.split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked)


def lead(text: str) -> None:
    st.html(f'<p class="eg-lead">{html.escape(text)}</p>')


def note(text: str) -> None:
    st.html(f'<p class="eg-note">{html.escape(text)}</p>')


def text_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """For sentences, which ``st.dataframe`` cuts short and ``st.table`` reads as Markdown."""

    def row(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    st.html(f'<table class="eg-table">{row("th", headings)}{body}</table>')


def progress_bar() -> Progress:
    bar = st.progress(0.0, "Starting")

    def show(message: str, done: float) -> None:
        bar.progress(min(float(done), 1.0), plain(message))

    return show


def section(title: str, explanation: str = "") -> None:
    st.header(title, anchor=False)
    if explanation:
        note(explanation)
