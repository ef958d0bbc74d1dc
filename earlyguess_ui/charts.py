"""One look for all charts: Plotly for lines and points, Altair for grids, bars and intervals."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st
lazy import altair as alt

from .look import ACCENT, MUTED, PALETTE

Series = dict[str, Any]
Spec = dict[str, Any]
_PERCENT = "%{x}: %{y:.1%}"
# For a chart that follows a slider: to find margins itself, Plotly draws everything twice.
_FIXED_MARGINS = {"l": 62, "r": 14, "t": 8, "b": 48, "pad": 2, "autoexpand": False}
_CHARACTERS_ACROSS, _ROWS_WITH_NUMBERS = 30, 20  # what a heat map has room for on a phone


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


def heat_map(cells: pd.DataFrame, x_title: str, y_title: str, value_title: str) -> Spec:
    """From columns ``x``, ``y``, ``share``, ``text`` and ``shade`` (0 to 1), in their own order.

    A cell is outlined where a column ``marked`` is true.
    """
    rows = cells["y"].nunique()
    crowded = cells["x"].astype(str).drop_duplicates().str.len().sum() > _CHARACTERS_ACROSS
    tight: Spec = {"labelOverlap": False, "labelPadding": 4, "titlePadding": 6}
    across = alt.Axis(orient="top", labelAngle=-50 if crowded else 0, **tight)
    base = alt.Chart().encode(
        alt.X("x:O", sort=None, title=x_title, axis=across),
        alt.Y("y:O", sort=None, title=y_title, axis=alt.Axis(**tight)),
        tooltip=[
            alt.Tooltip("y:O", title=y_title),
            alt.Tooltip("x:O", title=x_title),
            alt.Tooltip("share:Q", title=value_title, format=".1%"),
        ],
    )
    scale = alt.Scale(domain=[0, 1], range=["#f1effe", "#3d33c2"], interpolate="rgb")
    layers = [base.mark_rect(cornerRadius=2).encode(alt.Color("shade:Q", scale=scale, legend=None))]
    if "marked" in cells:
        outline = base.mark_rect(filled=False, stroke=PALETTE[1], strokeWidth=3.5)
        layers.append(outline.transform_filter("datum.marked"))
    if rows <= _ROWS_WITH_NUMBERS:
        ink = alt.condition(alt.datum.shade > 0.62, alt.value("white"), alt.value("#14151d"))
        size = alt.ExprRef("clamp(bandwidth('x') / 2.3, 9, 12)")
        layers.append(base.mark_text(fontSize=size).encode(text="text:N", color=ink))
    height = (100 if crowded else 60) + rows * (44 if rows < 7 else 25)
    return _spec(alt.layer(*layers), cells, min(height, 900))


def dots(
    cells: pd.DataFrame,
    x_title: str,
    groups: Mapping[str, str],
    mark: tuple[str, float] | None = None,
) -> Spec:
    """A line for each ``row``, with a dot at ``share`` and a bar from ``low`` to ``high``.

    ``groups`` gives the colours of a column ``group``, and ``mark`` a named vertical line.
    """
    colours = alt.Scale(domain=list(groups), range=list(groups.values()))
    key = alt.Legend(orient="top", labelLimit=0) if len(groups) > 1 else None
    base = _rows_with_intervals().encode(
        alt.YOffset("group:N", sort=list(groups), scale=alt.Scale(padding=1)),
        alt.Color("group:N", scale=colours, title=None, legend=key),
    )
    across: Spec = {
        "title": x_title,
        "scale": alt.Scale(zero=False, padding=14),
        "axis": alt.Axis(format=".0%", tickMinStep=0.01, tickCount=6),
    }
    layers = [
        base.mark_rule(strokeWidth=2).encode(alt.X("low:Q", **across), alt.X2("high:Q")),
        base.mark_circle(size=90, opacity=1).encode(alt.X("share:Q", **across)),
    ]
    if mark:
        at = alt.Chart(alt.Data(values=[{"name": mark[0], "share": mark[1]}])).encode(x="share:Q")
        layers.append(at.mark_rule(strokeDash=[5, 4], strokeWidth=2, color=MUTED))
        layers.append(at.mark_text(y=0, dy=-8, fontSize=13, color=MUTED).encode(text="name:N"))
    drawn = cells[["row", "group", "share", "low", "high"]]
    return _spec(alt.layer(*layers), drawn, 130 + 38 * cells["row"].nunique())


def shares(cells: pd.DataFrame, x_title: str, colours: Mapping[str, str]) -> Spec:
    """A bar for each ``row`` up to its ``share``, with a whisker from ``low`` to ``high``."""
    base = _rows_with_intervals()
    across: Spec = {"title": x_title, "axis": alt.Axis(format=".0%", tickCount=5)}
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    chart = alt.layer(
        base.mark_bar(cornerRadiusEnd=3).encode(
            alt.X("share:Q", **across), alt.Color("row:N", scale=scale, legend=None)
        ),
        base.mark_rule(strokeWidth=2, color="currentColor").encode(
            alt.X("low:Q", **across), x2="high:Q"
        ),
        base.mark_text(align="left", dx=6, fontSize=13, color="currentColor").encode(
            alt.X("high:Q", **across), alt.Text("share:Q", format=".0%")
        ),
    )
    return _spec(chart, cells[["row", "share", "low", "high"]], 70 + 34 * len(cells))


def _rows_with_intervals() -> Any:
    return alt.Chart().encode(
        alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelLimit=160, labelOverlap=False)),
        tooltip=[
            alt.Tooltip("row:N", title="of"),
            *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("share", "low", "high")),
        ],
    )


def _spec(chart: Any, cells: pd.DataFrame, height: int) -> Spec:
    """The data is kept as a table, which is a fraction of the size of a record for each cell."""
    drawn = chart.properties(height=height, data={"name": "cells"})
    return drawn.to_dict(validate=False) | {"data": cells}


def bars(
    cells: pd.DataFrame,
    x_title: str,
    y_title: str,
    groups: dict[str, str] | None = None,
    height: int = 260,
) -> Spec:
    """From columns ``x`` and ``y``; ``groups`` gives the colours of a column ``group``."""
    chart = (
        alt.Chart()
        .mark_bar(color=ACCENT)
        .encode(
            alt.X("x:O", sort=None, title=x_title, axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            alt.Y("y:Q", title=y_title),
            tooltip=[
                alt.Tooltip("x:O", title=x_title),
                alt.Tooltip("y:Q", title=y_title, format=",.3~f"),
            ],
        )
    )
    if groups:
        scale = alt.Scale(domain=list(groups), range=list(groups.values()))
        colour = alt.Color("group:N", scale=scale, title=None, legend=alt.Legend(orient="top"))
        chart = chart.encode(colour, alt.XOffset("group:N", sort=list(groups)))
    return _spec(chart, cells, height)


def draw(spec: Spec, key: str, about: str) -> None:
    """An Altair chart from ``heat_map``, ``dots`` or ``bars``."""
    st.vega_lite_chart(spec=spec, key=key, width="stretch", alt=about)
