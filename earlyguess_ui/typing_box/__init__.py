"""The components that own an input and draw its answer: the live box, and the conversation's."""

from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from ..limits import TYPED_CHARACTERS
from ..wording import TOO_LONG

_KEY = "typing_box"


def _joined(*names: str) -> str:
    """An inline component is one module, so its files are joined and need no build step."""
    return "\n".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _box(panel: str, style: str, script: str) -> dict[str, str]:
    return {
        "html": _joined("box.html").replace("<!-- panel -->", _joined(panel)),
        "css": _joined("box.css", style),
        "js": "\n".join([_joined("frame.js", "link.js", "input.js"), script]),
    }


_WIRE = _joined("wire.js")
_MAPS = f"const MAPS = {_joined('maps.json')};\n"
_LIVE = _box("live.html", "live.css", _MAPS + _joined("live.js", "chart.js", "map.js"))
_TURNS = _box("turns.html", "turns.css", _joined("turns.js"))


class Typed(NamedTuple):
    text: str = ""
    settled: int = 0  # characters before the word that is still being typed
    serial: str = ""  # echoed back, so that the browser knows which key an answer is to
    ended: bool = False  # the person has paused, or pressed Enter
    is_too_long: bool = False  # and so the text is left unread


def last_typed() -> Typed:
    """It comes from a browser, so nothing about it is taken on trust."""
    match (st.session_state.get(_KEY) or {}).get("typed"):
        case {"text": str(text), "settled": int(settled), "serial": str(serial), **rest}:
            if len(text) > TYPED_CHARACTERS:
                return Typed(serial=serial[:40], is_too_long=True)
            return Typed(text, max(settled, 0), serial[:40], rest.get("ended") is True)
    return Typed()


def typing_box(setup: dict[str, Any]) -> None:
    """The box, which draws whatever ``send_view`` sends. Keep it outside the fragment."""
    _mount("typing_box", _LIVE, setup)


def conversation_box(setup: dict[str, Any]) -> None:
    """As ``typing_box``, for a transcript."""
    _mount("conversation_box", _TURNS, setup)


def still_box(view: dict[str, Any]) -> None:
    """Draw a view of a text that cannot be edited."""
    _mount("still_box", _LIVE, {"still": view})


def _as_json(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Streamlit searches a bare dictionary for tables, and imports pandas to do it."""
    return [data]


def _mount(name: str, parts: dict[str, Any], setup: dict[str, Any]) -> None:
    data = {"examples": [], **setup, "name": name, "limit": TYPED_CHARACTERS}
    st.components.v2.component(name, **parts)(key=f"eg-{name}", data=_as_json(data))


def send_view(view: dict[str, Any], typed: Typed) -> str | None:
    """The answer to ``typed``. Returns a family, if the visitor asked to switch to one."""
    data = view | {"serial": typed.serial} | (TOO_LONG._asdict() if typed.is_too_long else {})
    wire = st.components.v2.component("typing_wire", js=_WIRE)
    events: dict[str, Any] = {"on_typed_change": lambda: None, "on_switch_change": lambda: None}
    result = wire(key=_KEY, data=_as_json(data), **events)
    wanted = result.get("switch")
    return wanted if isinstance(wanted, str) else None
