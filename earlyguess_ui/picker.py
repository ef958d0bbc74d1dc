"""Choosing the guesser to type into. The papers' own wait below the box until one is chosen."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from . import catalogue, url
from .families import PAPERS, SHIPPED
from .layout import PRIVATE_GUESSERS, plain


def pick_guesser() -> str:
    return url.one(
        _pills,
        "Language family",
        "family",
        catalogue.guesser_keys(),
        catalogue.default_key(),
        format_func=_title,
        hint=PRIVATE_GUESSERS,
        label_visibility="collapsed",
    )


def _pills(label: str, options: Sequence[str], default: str, **more: Any) -> None:
    offered = [key for key in options if key not in PAPERS or key == default]
    st.pills(label, offered, default=default, **more)


def offer_the_papers() -> None:
    if key := st.menu_button("The papers' own guessers", list(PAPERS), format_func=_title):
        url.choose(family=key)


def _title(key: str) -> str:
    return plain(SHIPPED[key].title if key in SHIPPED else catalogue.title(key))
