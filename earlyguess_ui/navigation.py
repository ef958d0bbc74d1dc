"""The links between pages. One component, since the browser revisits every element at each key."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from . import url


class Page(NamedTuple):
    group: str
    path: str  # in the URL: its file's name in pages/, without the number
    shows_run: bool = False  # such pages hand the corpus and scorer on to each other


PAGES = {
    "Live": Page("Try it", ""),
    "Conversation": Page("Try it", "Conversation"),
    "Overview": Page("Results", "Overview", shows_run=True),
    "Curves": Page("Results", "Curves", shows_run=True),
    "Rules": Page("Results", "Rules", shows_run=True),
    "Upper bound": Page("Results", "Upper_bound", shows_run=True),
    "Calibration": Page("Results", "Calibration", shows_run=True),
    "Texts": Page("Results", "Texts", shows_run=True),
    "Turns": Page("Results", "Turns", shows_run=True),
    "N-grams": Page("Results", "N-grams"),
    "Surprise": Page("Results", "Surprise_dialect"),
    "Your data": Page("Your data", "Your_data"),
}
_HTML = (
    '<nav aria-label="Pages"><div class="groups"><b>EarlyGuess</b></div>'
    '<div class="pages"></div></nav>'
)
_JS = Path(__file__).with_name("navigation.js").read_text("utf-8")
_CSS = Path(__file__).with_name("navigation.css").read_text("utf-8")


def navigation(current: str) -> None:
    groups: dict[str, list[dict[str, object]]] = {}
    for name, page in PAGES.items():
        link = {"name": name, "path": f"./{page.path}", "showsRun": page.shows_run}
        groups.setdefault(page.group, []).append(link)
    data = {  # of tuples, since Streamlit imports pandas to look at a list
        "groups": tuple({"name": name, "pages": pages} for name, pages in groups.items()),
        "current": current,
        "showsRun": PAGES[current].shows_run,
        "run": ("corpus", "scorer"),
        "unwritten": url.unwritten(),
    }
    bar = st.components.v2.component("navigation", html=_HTML, css=_CSS, js=_JS)
    bar(key=f"links-{current}", data=data)


def go(page: str, **codes: str) -> None:
    """Send the browser to a view of a page, as a link would. The script runs on meanwhile."""
    address = f"./{PAGES[page].path}?{urlencode(codes)}".removesuffix("?")
    st.components.v2.component("go", js=_JS)(key="eg-go", data={"go": address})
