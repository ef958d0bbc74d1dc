"""Charts of lines and points, drawn by Plotly."""

import html
from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from .look import MUTED

Series = dict[str, Any]
Spec = dict[str, Any]
_PERCENT = "%{x}: %{y:.1%}"
# For a chart that follows a slider: to find margins itself, Plotly draws everything twice.
_FIXED_MARGINS = {"l": 62, "r": 14, "t": 8, "b": 48, "pad": 2, "autoexpand": False}


def line(
    name: str, x: Iterable[Any], y: Iterable[Any], colour: str, dash: str = "solid", **more: Any
) -> Series:
    """Plotly reads markup in names, so they are escaped; hover templates are constant."""
    return {
        "type": "scatter",
        "mode": "lines",
        "name": html.escape(name, quote=False),
        "x": list(x),
        "y": list(y),
        "line": {"color": colour, "dash": dash, "width": 2.5 if dash == "solid" else 1.8},
        "hovertemplate": _PERCENT,
        "hoverlabel": {"namelength": -1},
        **more,
    }


def dotted(
    name: str, x: Iterable[Any], y: Iterable[Any], colour: str, dash: str = "solid", **more: Any
) -> Series:
    return line(name, x, y, colour, dash, mode="lines+markers", marker={"size": 7}, **more)


def points(
    name: str,
    x: Iterable[Any],
    y: Iterable[Any],
    colour: str,
    symbol: str = "circle",
    size: int = 10,
    **more: Any,
) -> Series:
    mode = "markers+text" if "text" in more else "markers"
    marker: Spec = {"color": colour, "symbol": symbol, "size": size}
    if symbol.endswith("-open"):
        marker["line"] = {"width": 2}
    return line(
        name, x, y, colour, mode=mode, marker=marker, **{"textposition": "top center", **more}
    )


def level(name: str, x: Sequence[float], share: float, dash: str = "dot") -> Series:
    """A horizontal reference line."""
    return line(name, [min(x), max(x)], [share, share], MUTED, dash, hovertemplate="%{y:.1%}")


def legend(series: Iterable[Series]) -> None:
    """Wraps as text does. On a phone, Plotly's own has a line for each name, out of the chart."""
    entries = []
    for each in series:
        if each.get("showlegend", True) and "line" in each:
            shape = each["line"]["dash"] if "lines" in each["mode"] else each["marker"]["symbol"]
            mark = f'<i class="{shape}" style="color: {each["line"]["color"]}"></i>'
            entries.append(f"<span>{mark}{each['name']}</span>")
    if entries:
        st.html(f'<div class="eg-legend">{"".join(entries)}</div>')


def plot(
    series: list[Series],
    key: str,
    x_title: str,
    y_title: str,
    *,
    height: int = 420,
    x: Spec | None = None,
    y: Spec | None = None,
    strip: str = "",
    with_legend: bool = True,
    has_slider: bool = False,
    alt: str = "",
) -> None:
    """``strip`` titles a low panel of counts under the chart, for series on the axis ``y2``."""
    if with_legend:
        legend(series)
    layout: Spec = {
        "height": height,
        "margin": _FIXED_MARGINS if has_slider else {"l": 0, "r": 6, "t": 6, "b": 0, "pad": 2},
        "showlegend": False,
        "xaxis": _axis(x_title) | (x or {}),
        "yaxis": _axis(y_title) | {"tickformat": ".0%"} | (y or {}),
        "hovermode": "closest",
    }
    if strip:  # a second chart would take as long again to redraw
        layout["yaxis"]["domain"] = [0.27, 1]
        layout["yaxis2"] = _axis(strip) | {"domain": [0, 0.2], "tickformat": "~s"}
        layout["xaxis"]["anchor"] = "y2"
    if has_slider:
        for axis in layout.keys() & {"xaxis", "yaxis", "yaxis2"}:
            layout[axis]["automargin"] = False
    figure = {"data": series, "layout": layout}
    st.plotly_chart(
        figure, key=key, config={"displayModeBar": False}, alt=alt or f"{y_title}, by {x_title}"
    )


def _axis(title: str) -> Spec:
    return {"title": {"text": title, "standoff": 11}, "fixedrange": True}
