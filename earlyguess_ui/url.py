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
A fragment that holds a control must be a ``@layout.fragment``.

Each choice is one step of the browser's history. A value that a choice leaves without meaning, such
as a scorer that the new corpus lacks, leaves the URL in that same step. One that comes in a link
gets a note, which ends with the control's ``hint``.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from typing import Any, NamedTuple, NoReturn, ParamSpec, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_Option = TypeVar("_Option")
_Arguments = ParamSpec("_Arguments")
_Widget = Callable[..., Any]
_Codes = dict[str, list[str]]
_QUOTED_CHARACTERS = 24
_serials = count()


class _Mount(NamedTuple):
    key: str
    start: Any  # tabs and expanders must be given this each time, or they lose what is in them


@dataclass
class _View:
    page: str
    wanted: _Codes = field(default_factory=dict)
    shown: _Codes = field(default_factory=dict)  # the part of ``wanted`` that a control took
    chosen_at: _Codes | None = None  # the URL before the latest choice
    whole_page: bool = False  # False while a fragment runs alone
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
    view, context = _view(), get_script_run_ctx()
    # Until our write reaches it, a browser still sends the URL from before the choice.
    if view.chosen_at != _in_url() or (context and context.is_history_navigation):
        view.wanted, view.chosen_at = _in_url(), None
    view.shown, view.notes, view.whole_page = {}, [], True
    try:
        yield view.notes
    finally:
        view.whole_page = False
    _write(view)


def fragment(draw: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    """``st.fragment``, for a part of a page that holds a control."""

    @wraps(draw)
    def draw_and_write(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> None:
        draw(*arguments, **options)
        if not _view().whole_page:
            _write(_view())

    return st.fragment(draw_and_write)


def _write(view: _View) -> None:
    """Once every control has had its say, since each write is a step of the history."""
    if view.chosen_at is not None:
        st.query_params.from_dict(view.shown)
        view.wanted = dict(view.shown)


def _want(name: str, values: Iterable[object]) -> None:
    view = _view()
    view.wanted[name], view.chosen_at = list(map(str, values)), _in_url()


def choose(**options: object) -> NoReturn:
    """Set controls of this page, by their names in the URL, and draw it again."""
    for name, option in options.items():
        _want(name, [option])
    st.rerun(scope="app")


def _read(name: str, find: Callable[[str], _Option | None], hint: str) -> list[_Option]:
    """The options that the view wants for this control, of those that ``find`` knows."""
    view = _view()
    found = {code: find(code) for code in view.wanted.get(name, [])}
    known = {code: option for code, option in found.items() if option is not None}
    view.shown.pop(name, None)
    if known:
        view.shown[name] = list(known)
    unknown = ", ".join(code for code in found if code not in known)
    if unknown and view.chosen_at is None:
        quoted = (
            unknown if len(unknown) <= _QUOTED_CHARACTERS else unknown[:_QUOTED_CHARACTERS] + "…"
        )
        view.notes.append(
            f"This link's {name}, “{quoted}”, is not on this page, so it is passed over. {hint}"
        )
    return list(known.values())


def _mount(name: str, now: object) -> _Mount:
    """A widget that holds another value than the view, as after Back, is mounted anew."""
    view, state = _view(), st.session_state
    mount = view.mounts.get(name)
    if not mount or mount.key not in state or state[mount.key] != now:
        mount = view.mounts[name] = _Mount(f"url-{name}-{next(_serials)}", now)
    return mount


def _draw(
    widget: _Widget,
    label: object,
    name: str,
    mount: _Mount,
    code: Callable[[Any], str] = str,
    **options: Any,
) -> Any:
    def changed() -> None:
        value = [] if st.session_state[mount.key] is None else st.session_state[mount.key]
        _want(name, map(code, value if isinstance(value, list) else [value]))

    return widget(label, key=mount.key, on_change=changed, **options)


def _by_code(options: Iterable[_Option]) -> Callable[[str], _Option | None]:
    return {str(option): option for option in options}.get


def one(
    widget: _Widget,
    label: str,
    name: str,
    options: Iterable[_Option],
    default: _Option | None = None,
    *,
    hint: str = "",
    **more: Any,
) -> _Option:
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
    _draw(widget, label, name, _mount(name, now), options=offered, **more)
    return now


def several(label: str, name: str, options: Iterable[_Option], **more: Any) -> list[_Option]:
    """A multiselect, empty at first."""
    offered = list(options)
    now = _read(name, _by_code(offered), "")
    _draw(st.multiselect, label, name, _mount(name, now), options=offered, default=now, **more)
    return now


def number(
    widget: _Widget, label: str, name: str, least: int, most: int, default: int, **more: Any
) -> int:
    """A slider or number_input of whole numbers."""

    def find(code: str) -> int | None:
        is_number = code.isdecimal() and len(code) <= len(str(most))
        return int(code) if is_number and least <= int(code) <= most else None

    now = [default, *_read(name, find, f"It goes from {least:,} to {most:,}.")][-1]
    _draw(
        widget, label, name, _mount(name, now), min_value=least, max_value=most, value=now, **more
    )
    return now


def _is_on(name: str) -> bool:
    return any(_read(name, lambda code: {"true": True, "false": False}.get(code.lower()), ""))


def flag(widget: _Widget, label: str, name: str, **more: Any) -> bool:
    """A toggle or checkbox, off at first."""
    now = _is_on(name)
    _draw(widget, label, name, _mount(name, now), value=now, **more)
    return now


def fold(label: str, name: str) -> Any:
    """An expander if it is open, and else None: what nobody looks at is not worked out."""
    now = _is_on(name)
    mount = _mount(name, now)
    expander = _draw(st.expander, label, name, mount, expanded=mount.start)
    return expander if now else None


def tabs(name: str, titles: Mapping[str, str]) -> Sequence[Any]:
    """Tabs, from their titles by code."""
    codes = {title: code for code, title in titles.items()}
    now = [next(iter(codes)), *_read(name, titles.get, "")][-1]
    mount = _mount(name, now)
    return _draw(st.tabs, list(codes), name, mount, codes.__getitem__, default=mount.start)
