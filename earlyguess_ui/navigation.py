"""The row of links. One component, since the browser revisits every element at each key."""

from pathlib import Path

import streamlit as st

PAGES = {
    "Live": "app.py",
    "Overview": "pages/1_Overview.py",
    "Curves": "pages/2_Curves.py",
    "Rules": "pages/3_Rules.py",
    "Upper bound": "pages/4_Upper_bound.py",
    "Calibration": "pages/5_Calibration.py",
    "Texts": "pages/6_Texts.py",
    "N-grams": "pages/7_N-grams.py",
    "Surprise": "pages/8_Surprise_dialect.py",
    "Your data": "pages/9_Your_data.py",
}
_HTML = '<nav aria-label="Pages"><b>EarlyGuess</b></nav>'
_JS = Path(__file__).with_name("navigation.js").read_text("utf-8")
_CSS = """
nav { position: relative; display: flex; align-items: center; margin-right: 1.8rem; padding: 2px;
  overflow-x: auto; scrollbar-width: thin; white-space: nowrap; font-family: var(--st-font); }
b { margin-right: 0.7rem; font-size: 1.1rem; }
a { padding: 0.3rem 0.6rem; border-radius: 0.6rem; color: inherit; text-decoration: none; }
a:hover, a[aria-current] { background: var(--st-secondary-background-color); }
a[aria-current] { font-weight: 650; }
"""


def navigation(current: str) -> None:
    links = [(name, "./" + Path(path).stem.partition("_")[2]) for name, path in PAGES.items()]
    bar = st.components.v2.component("navigation", html=_HTML, css=_CSS, js=_JS)
    data = {"links": links, "current": current}
    chosen = bar(key=f"links-{current}", data=data, on_chosen_change=lambda: None).get("chosen")
    if isinstance(chosen, str) and chosen in PAGES:
        st.switch_page(PAGES[chosen])
