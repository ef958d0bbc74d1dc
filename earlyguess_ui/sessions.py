"""Ties Streamlit's sessions, which a reload ends, to visitors; and frees both on our own clock."""

import asyncio
import gc
import re
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from . import visitors
from .limits import limits
from .visitors import Visitor

_JS = Path(__file__).with_name("sessions.js").read_text("utf-8")
_HELLO, _TOKEN = "eg-browser", "token"
# Time for a phone to reconnect. Past Streamlit's own 120 seconds, a session cannot be closed.
_RECONNECT_SECONDS = 100
_SWEEP_SECONDS = 2


@dataclass
class _Session:
    token: str | None
    connected: float


_sessions: dict[str, _Session] = {}


def visitor() -> Visitor:
    return visitors.find(st.session_state[_TOKEN])


def identify(*, has_typing: bool) -> None:
    """Learn which browser this is. Until it has answered, the rest of the page waits.

    Its secret comes over the websocket: a URL would be copied, and hosts filter cookies. Waiting
    would wipe typed text, so a page that ``has_typing`` always asks: the browser then has its
    answer ready to send if it must start a new session.
    """
    hello = (st.session_state.get(_HELLO) or {}).get("hello")
    token = _token(hello)
    data = {
        "known": bool(token),
        "held": bool(token and visitor().size),
        "ask": not token or (has_typing and not hello),
    }
    browser = st.components.v2.component("browser", js=_JS)
    token = _token(browser(key=_HELLO, data=data, on_hello_change=lambda: None).get("hello"))
    if (context := get_script_run_ctx()) and runtime.exists():
        _sessions[context.session_id] = _Session(token, time.monotonic())
        _start_sweeping()
    if not token:
        st.stop()


def _token(hello: object) -> str | None:
    if _TOKEN not in st.session_state:
        match hello:
            case {"token": str(token), "held": bool(held)} if re.fullmatch("[0-9a-f]{32}", token):
                st.session_state[_TOKEN] = token
                visitors.find(token, held=held)
            case _ if not st.context.url:  # no browser, so nothing to wait for
                st.session_state[_TOKEN] = secrets.token_hex(16)
    return st.session_state.get(_TOKEN)


def _event_loop() -> asyncio.AbstractEventLoop:
    """Sessions may be closed only on the server's event loop, and this is the one way to it."""
    return runtime.get_instance()._get_async_objs().eventloop


@st.cache_resource(show_spinner=False)
def _start_sweeping() -> None:
    loop = _event_loop()

    def again() -> None:
        loop.call_later(_SWEEP_SECONDS, again)
        _sweep(min(_RECONNECT_SECONDS, limits().keep_seconds))

    loop.call_soon_threadsafe(again)


def close_departed() -> None:
    """Now: each holds what its last page drew. A tab that comes back starts a new session."""

    async def sweep() -> None:
        _sweep(patience=0)

    if _sessions:
        asyncio.run_coroutine_threadsafe(sweep(), _event_loop()).result()


def _sweep(patience: float) -> None:
    """Streamlit frees a departed session, and what was typed in it, only when another departs."""
    server, now = runtime.get_instance(), time.monotonic()
    connected = set()
    for name, session in list(_sessions.items()):
        if server.is_active_session(name):
            session.connected = now
            connected.add(session.token)
        elif now - session.connected > patience:
            _close(server, name)
    if visitors.expire(connected):
        gc.collect()  # it stalls everyone's typing, so only when there is something to gain


def _close(server: runtime.Runtime, name: str) -> None:
    del _sessions[name]
    # Emptied first: Streamlit's loop holds on to the last session that it served.
    if found := server._session_mgr.get_session_info(name):
        found.session.session_state.clear()
        found.session._client_state.Clear()
    server.close_session(name)
    server.media_file_mgr.remove_orphaned_files()  # a download takes two passes to go
