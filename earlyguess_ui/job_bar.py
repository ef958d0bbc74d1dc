"""The card at the foot of the window, on every page: a job's progress, and then how it ended."""

import html
from collections.abc import Callable
from functools import partial

import streamlit as st

from . import url
from .sessions import visitor
from .visitors import News

_POLL_SECONDS = 0.7


def job_bar(type_into: Callable[[str], None]) -> None:
    mine = visitor()
    if (job := mine.job) and not job.running:
        if job.error:
            mine.news = News(f"{job.title} stopped", job.error)
        mine.job = None
    # Always there, so that nothing below it is mounted anew when a job begins or ends.
    with st.container(key="eg-job"):
        if mine.job:
            _progress()
        elif mine.news:
            _news(mine.news, type_into)


@partial(url.fragment, run_every=_POLL_SECONDS)
def _progress() -> None:
    job = visitor().job
    if not job or not job.running:
        st.rerun(scope="app")
    with st.container(horizontal=True, vertical_alignment="center", key="eg-job-card"):
        bar = f'<progress value="{job.done:.2f}" aria-label="Progress"></progress>'
        st.html(_words(job.title, job.step) + bar)
        if st.button("Cancel", key="cancel-job"):
            job.cancel()
            visitor().news = News(f"{job.title} was cancelled")
            st.rerun(scope="app")


def _news(news: News, type_into: Callable[[str], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="eg-news-card"):
        st.html(f'<div role="alert">{_words(news.headline, news.detail)}</div>')
        if news.guesser and st.button("Try it", type="primary"):
            _dismiss()
            type_into(news.guesser)
        st.button("Close", key="close-news", on_click=_dismiss)


def _dismiss() -> None:
    visitor().news = None


def _words(headline: str, detail: str) -> str:
    return f'<b>{html.escape(headline)}</b><p class="eg-note">{html.escape(detail)}</p>'
