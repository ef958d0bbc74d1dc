"""One rule for state: the URL is the view, so a link, a reload and Back all show the same.

Make every control that changes the view through this module, inside ``layout.page``::

    family = url.one(st.pills, "Family", "family", keys, format_func=title)  # ?family=aoc
    rule = url.one(row.selectbox, "When to stop", "rule", rules, default="learned")
    step = url.one(st.select_slider, "Care", "care", range(9), default=4, format_func=name)
    words = url.number(st.slider, "Read at least", "min", 1, 15, default=1)
    race = url.flag(st.toggle, "Race it", "race")
    others = url.several("Compare with", "with", names)
    if fold := url.fold("As a table", "table"): ...

    url.choose(family="aoc")  # as if the visitor had picked it, on this page
    navigation.go("Overview", corpus="ili")  # to another page

An option's code in the URL is ``str(option)``, so options are codes and ``format_func`` gives their
titles. Other keywords go to the widget. Give no ``key``, and keep no choice in the session's state.
Make every fragment with ``@layout.fragment`` or ``@url.fragment``.

Each choice is one step of the browser's history. A value that a choice leaves without meaning, such
as a scorer that the new corpus lacks, leaves the URL in that same step. One that comes in a link
gets a note, which ends with the control's ``hint``.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_Widget = Callable[..., Any]
_Codes = dict[str, list[str]]
_QUOTED_CHARACTERS = 24
_serials = count()


@dataclass
class _Mount:
    """One widget in the browser."""

    key: str
    start: Any  # tabs and expanders must be given this each time, or they lose what is in them
    held: Any  # its value when we last looked
    code: Callable[[Any], str]


@dataclass
class _View:
    page: str
    wanted: _Codes = field(default_factory=dict)
    shown: _Codes = field(default_factory=dict)  # the part of ``wanted`` that a control took
    # The URL that opened this view, and each one written since. A browser that has not caught up
    # sends an earlier one, and that must not undo a choice.
    trail: list[_Codes] = field(default_factory=list)
    is_chosen: bool = False  # False while the view is just what a link asked for
    undrawn: set[str] = field(default_factory=set)  # choices that no control has taken yet
    notes: list[str] = field(default_factory=list)
    mounts: dict[str, _Mount] = field(default_factory=dict)


def _view() -> _View:
    return st.session_state["view"]


def _in_url() -> _Codes:
    return {name: st.query_params.get_all(name) for name in st.query_params}


@contextmanager
def viewing(page: str) -> Iterator[list[str]]:
    """Around a whole page. By its end, the list has a note for each unknown value in the link."""
    if "view" not in st.session_state or _view().page != page:
        st.session_state["view"] = _View(page)
    view, link, context = _view(), _in_url(), get_script_run_ctx()
    if link not in view.trail or (context and context.is_history_navigation):
        view.wanted, view.trail, view.is_chosen = dict(link), [link], False
    _take_choices(view)
    view.shown, view.notes, view.undrawn = {}, [], set()
    yield view.notes
    _write()


def fragment[**Arguments](
    draw: Callable[Arguments, None], run_every: float | None = None
) -> Callable[Arguments, None]:
    """``st.fragment``, for a page that has controls, inside the fragment or beside it."""

    @wraps(draw)
    def draw_and_write(*arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        context = get_script_run_ctx()
        if not (context and context.fragment_ids_this_run):  # the whole page is being drawn
            return draw(*arguments, **options)
        _take_choices(_view())
        draw(*arguments, **options)
        if _view().undrawn:  # the browser sent a choice from outside along with this one's message
            st.rerun(scope="app")
        return _write()

    return st.fragment(draw_and_write, run_every=run_every)


def _take_choices(view: _View) -> None:
    """By looking at each widget. A callback is lost when the next message cuts its run short."""
    for name, mount in view.mounts.items():
        value = st.session_state.get(mount.key, mount.held)
        if value != mount.held:
            values = value if isinstance(value, list) else [value]
            _want(view, name, [mount.code(each) for each in values if each is not None])
            mount.held = value


def _want(view: _View, name: str, codes: list[str]) -> None:
    view.wanted[name], view.is_chosen = codes, True
    view.undrawn.add(name)


def _write() -> None:
    """Once every control has had its say, since each write is a step of the history."""
    view = _view()
    if not view.is_chosen:
        return
    view.wanted = dict(view.shown)
    # Both are asked: the browser may be behind, and a write that was cut short never reaches it.
    if view.shown == view.trail[-1] == _in_url():
        return
    view.trail = [*(link for link in view.trail if link != view.shown), dict(view.shown)]
    st.query_params.from_dict(view.shown)


def unwritten() -> dict[str, str] | None:
    """The URL's query, and the one that a choice will put there once the page is drawn."""
    view, link = _view(), _in_url()
    if not view.is_chosen or view.wanted == link:
        return None
    return {"from": urlencode(link, doseq=True), "to": urlencode(view.wanted, doseq=True)}


def choose(**options: object) -> NoReturn:
    """Set controls of this page, by their names in the URL, and draw it again."""
    for name, option in options.items():
        _want(_view(), name, [str(option)])
    st.rerun(scope="app")


def _read[Option](name: str, find: Callable[[str], Option | None], hint: str) -> list[Option]:
    """The options that the view wants for this control, of those that ``find`` knows."""
    view = _view()
    found = {code: find(code) for code in view.wanted.get(name, [])}
    known = {code: option for code, option in found.items() if option is not None}
    view.shown.pop(name, None)
    view.undrawn.discard(name)
    if known:
        view.shown[name] = list(known)
    unknown = ", ".join(code for code in found if code not in known)
    if unknown and not view.is_chosen:
        quoted = (
            unknown if len(unknown) <= _QUOTED_CHARACTERS else unknown[:_QUOTED_CHARACTERS] + "…"
        )
        view.notes.append(
            f"This link's {name}, “{quoted}”, is not on this page, so it is passed over. {hint}"
        )
    return list(known.values())


def _mount(name: str, now: object, code: Callable[[Any], str] = str) -> _Mount:
    """A widget that holds another value than the view, as after Back, is mounted anew."""
    mounts = _view().mounts
    mount = mounts.get(name)
    if not mount or mount.key not in st.session_state or mount.held != now:
        mount = mounts[name] = _Mount(f"url-{name}-{next(_serials)}", now, now, code)
    return mount


def _by_code[Option](options: Iterable[Option]) -> Callable[[str], Option | None]:
    return {str(option): option for option in options}.get


def one[Option](
    widget: _Widget,
    label: str,
    name: str,
    options: Iterable[Option],
    default: Option | None = None,
    *,
    hint: str = "",
    **more: Any,
) -> Option:
    """A selectbox, radio, select_slider, pills or segmented_control.

    The default, which is the first option unless given, should be the same for every visitor.
    """
    offered = list(options)
    usual = offered[0] if default is None else default
    now = [usual, *_read(name, _by_code(offered), hint)][-1]
    match widget.__name__:
        case "selectbox" | "radio":
            more["index"] = offered.index(now)
        case "select_slider":
            more["value"] = now
        case _:
            more |= {"default": now, "required": True}
    widget(label, key=_mount(name, now).key, options=offered, **more)
    return now


def several[Option](label: str, name: str, options: Iterable[Option], **more: Any) -> list[Option]:
    """A multiselect, empty at first."""
    offered = list(options)
    now = _read(name, _by_code(offered), "")
    st.multiselect(label, offered, now, key=_mount(name, now).key, **more)
    return now


def number(
    widget: _Widget, label: str, name: str, least: int, most: int, default: int, **more: Any
) -> int:
    """A slider or number_input of whole numbers."""

    def find(code: str) -> int | None:
        is_number = code.isdecimal() and len(code) <= len(str(most))
        return int(code) if is_number and least <= int(code) <= most else None

    now = [default, *_read(name, find, f"It goes from {least:,} to {most:,}.")][-1]
    widget(label, key=_mount(name, now).key, min_value=least, max_value=most, value=now, **more)
    return now


def _is_on(name: str) -> bool:
    return any(_read(name, lambda code: {"true": True, "false": False}.get(code.lower()), ""))


def flag(widget: _Widget, label: str, name: str, **more: Any) -> bool:
    """A toggle or checkbox, off at first."""
    now = _is_on(name)
    widget(label, key=_mount(name, now).key, value=now, **more)
    return now


def fold(label: str, name: str) -> Any:
    """An expander if it is open, and else None: what nobody looks at is not worked out."""
    now = _is_on(name)
    mount = _mount(name, now)
    expander = st.expander(label, mount.start, key=mount.key, on_change="rerun")
    return expander if now else None


def tabs(name: str, titles: Mapping[str, str]) -> Sequence[Any]:
    """Tabs, from their titles by code."""
    codes = {title: code for code, title in titles.items()}
    now = [next(iter(codes)), *_read(name, titles.get, "")][-1]
    mount = _mount(name, now, codes.__getitem__)
    return st.tabs(list(codes), default=mount.start, key=mount.key, on_change="rerun")
