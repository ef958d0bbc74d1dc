"""Grids, bars and intervals, as plain Vega-Lite: importing Altair would take 25 MB."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from .charts import Spec
from .look import ACCENT, MUTED, PALETTE

_CHARACTERS_ACROSS, _ROWS_WITH_NUMBERS = 30, 20  # what a heat map has room for on a phone


def _ordered(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "ordinal", **more}


def _named(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "nominal", **more}


def _number(field: str, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", **more}


def _scale(colours: Mapping[str, str]) -> Spec:
    return {"domain": list(colours), "range": list(colours.values())}


def _layer(kind: str, encoding: Spec, **look: Any) -> Spec:
    return {"mark": {"type": kind, **look}, "encoding": encoding}


def heat_map(cells: pd.DataFrame, x_title: str, y_title: str, value_title: str) -> Spec:
    """From columns ``x``, ``y``, ``share``, ``text`` and ``shade`` (0 to 1), in their own order.

    A cell is outlined where a column ``marked`` is true.
    """
    rows = cells["y"].nunique()
    crowded = cells["x"].astype(str).drop_duplicates().str.len().sum() > _CHARACTERS_ACROSS
    tight = {"labelOverlap": False, "labelPadding": 4, "titlePadding": 6}
    across = {"orient": "top", "labelAngle": -50 if crowded else 0, **tight}
    base = {
        "x": _ordered("x", sort=None, title=x_title, axis=across),
        "y": _ordered("y", sort=None, title=y_title, axis=tight),
        "tooltip": [
            _ordered("y", title=y_title),
            _ordered("x", title=x_title),
            _number("share", title=value_title, format=".1%"),
        ],
    }
    scale = {"domain": [0, 1], "range": ["#f1effe", "#3d33c2"], "interpolate": "rgb"}
    shade = _number("shade", scale=scale, legend=None)
    layers = [_layer("rect", base | {"color": shade}, cornerRadius=2)]
    if "marked" in cells:
        outline = _layer("rect", base, filled=False, stroke=PALETTE[1], strokeWidth=3.5)
        layers.append(outline | {"transform": [{"filter": "datum.marked"}]})
    if rows <= _ROWS_WITH_NUMBERS:
        ink = {"condition": {"test": "datum.shade > 0.62", "value": "white"}, "value": "#14151d"}
        size = {"expr": "clamp(bandwidth('x') / 2.3, 9, 12)"}
        layers.append(_layer("text", base | {"text": _named("text"), "color": ink}, fontSize=size))
    height = (100 if crowded else 60) + rows * (44 if rows < 7 else 25)
    return {"layer": layers, "data": cells, "height": min(height, 900)}


def dots(
    cells: pd.DataFrame,
    x_title: str,
    groups: Mapping[str, str],
    mark: tuple[str, float] | None = None,
) -> Spec:
    """A line for each ``row``, with a dot at ``share`` and a bar from ``low`` to ``high``.

    ``groups`` gives the colours of a column ``group``, and ``mark`` a named vertical line.
    """
    key = {"orient": "top", "labelLimit": 0} if len(groups) > 1 else None
    base = _rows_with_intervals() | {
        "yOffset": _named("group", sort=list(groups), scale={"padding": 1}),
        "color": _named("group", scale=_scale(groups), title=None, legend=key),
    }
    across = {
        "title": x_title,
        "scale": {"zero": False, "padding": 14},
        "axis": {"format": ".0%", "tickMinStep": 0.01, "tickCount": 6},
    }
    interval = {"x": _number("low", **across), "x2": {"field": "high"}}
    layers = [
        _layer("rule", base | interval, strokeWidth=2),
        _layer("circle", base | {"x": _number("share", **across)}, size=90, opacity=1),
    ]
    if mark:
        name, share = mark
        at, own = {"x": _number("share")}, {"data": {"values": [{"name": name, "share": share}]}}
        layers += [
            own | _layer("rule", at, strokeDash=[5, 4], strokeWidth=2, color=MUTED),
            own
            | _layer("text", at | {"text": _named("name")}, y=0, dy=-8, fontSize=13, color=MUTED),
        ]
    drawn = cells[["row", "group", "share", "low", "high"]]
    return {"layer": layers, "data": drawn, "height": 130 + 38 * cells["row"].nunique()}


def shares(cells: pd.DataFrame, x_title: str, colours: Mapping[str, str]) -> Spec:
    """A bar for each ``row`` up to its ``share``, with a whisker from ``low`` to ``high``."""
    base, across = _rows_with_intervals(), {"format": ".0%", "tickCount": 5}

    def up_to(field: str, **more: Spec) -> Spec:
        return base | {"x": _number(field, title=x_title, axis=across), **more}

    bar = up_to("share", color=_named("row", scale=_scale(colours), legend=None))
    figure = up_to("high", text=_number("share", format=".0%"))
    layers = [
        _layer("bar", bar, cornerRadiusEnd=3),
        _layer("rule", up_to("low", x2={"field": "high"}), strokeWidth=2, color="currentColor"),
        _layer("text", figure, align="left", dx=6, fontSize=13, color="currentColor"),
    ]
    drawn = cells[["row", "share", "low", "high"]]
    return {"layer": layers, "data": drawn, "height": 70 + 34 * len(cells)}


def _rows_with_intervals() -> Spec:
    return {
        "y": _named("row", sort=None, title=None, axis={"labelLimit": 160, "labelOverlap": False}),
        "tooltip": [
            _named("row", title="of"),
            *(_number(name, format=".1%") for name in ("share", "low", "high")),
        ],
    }


def bars(
    cells: pd.DataFrame,
    x_title: str,
    y_title: str,
    groups: dict[str, str] | None = None,
    height: int = 260,
) -> Spec:
    """From columns ``x`` and ``y``; ``groups`` gives the colours of a column ``group``."""
    encoding: Spec = {
        "x": _ordered("x", sort=None, title=x_title, axis={"labelAngle": 0, "labelOverlap": True}),
        "y": _number("y", title=y_title),
        "tooltip": [_ordered("x", title=x_title), _number("y", title=y_title, format=",.3~f")],
    }
    if groups:
        key = {"orient": "top"}
        encoding["color"] = _named("group", scale=_scale(groups), title=None, legend=key)
        encoding["xOffset"] = _named("group", sort=list(groups))
    return _layer("bar", encoding, color=ACCENT) | {"data": cells, "height": height}


def draw(spec: Spec, key: str, about: str) -> None:
    """A chart from one of the functions here."""
    st.vega_lite_chart(spec=spec, key=key, width="stretch", alt=about)
