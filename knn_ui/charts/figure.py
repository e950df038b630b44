"""The look that all charts share. Figures are plain dicts: Plotly's checks cost more than our searches."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

Trace = dict[str, Any]
Figure = dict[str, Any]  # its "data" and its "layout"
K_AXIS = {"title": "Neighbours, k"}


def config(name: str, picture_format: str = "png") -> dict[str, Any]:
    """The only tool is the camera, which saves the chart under that name."""
    picture = {"format": picture_format, "filename": "-".join(name.lower().split()), "scale": 2}
    tools = {"modeBarButtons": [["toImage"]], "toImageButtonOptions": picture, "displaylogo": False}
    return tools | {"showSendToCloud": False, "responsive": True}


def figure(traces: Sequence[Trace], x: Trace, y: Trace, *, height: int = 340, **layout: Any) -> Figure:
    """`x` and `y` describe the axes; their "title" is plain text."""
    axes = {
        name: {"automargin": True, "fixedrange": True, **axis, "title": {"text": axis.get("title", "")}}
        for name, axis in (("xaxis", x), ("yaxis", y))
    }
    shared = {
        "height": height,
        "autosize": True,
        "margin": {"l": 10, "r": 10, "t": 26, "b": 10},  # the camera stands in the top one
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0},
        "template": {"layout": {}},
    }
    return {"data": list(traces), "layout": shared | axes | layout}


def with_layout(chart: Figure, **layout: Any) -> Figure:
    return chart | {"layout": chart["layout"] | layout}


def to_json(chart: Figure) -> bytes:
    return msgspec.json.encode(chart, enc_hook=lambda array: array.tolist())


def to_plotly(described: bytes) -> go.Figure:
    return go.Figure(msgspec.json.decode(described), _validate=False)


def listed(values: ArrayLike) -> list[Any]:
    return list(np.asarray(values).tolist())


def curve(name: str, x: ArrayLike, y: ArrayLike, colour: str, *, dash: str = "solid", **more: Any) -> Trace:
    line = {"color": colour, "dash": dash, "width": 2.5 if dash == "solid" else 1.8}
    shared = {"type": "scatter", "mode": "lines", "name": name, "hovertemplate": "%{y:.4f}"}
    return shared | {"x": listed(x), "y": listed(y), "line": line} | more


def dots(name: str, x: ArrayLike, y: ArrayLike, colour: str, symbol: str = "circle", size: Any = 9) -> Trace:
    return curve(name, x, y, colour, mode="markers", marker={"color": colour, "symbol": symbol, "size": size})


def band(
    name: str, x: ArrayLike, middle: ArrayLike, spread: ArrayLike, colour: str, bounds: tuple[float, float]
) -> Trace:
    low, high = np.subtract(middle, spread).clip(*bounds), np.add(middle, spread).clip(*bounds)
    outline = listed(x) + listed(x)[::-1], listed(high) + listed(low)[::-1]
    return curve(
        name,
        *outline,
        colour,
        fill="toself",
        fillcolor=faded(colour),
        line={"width": 0},
        hoverinfo="skip",
        hovertemplate=None,
    )


def faded(colour: str, alpha: float = 0.16) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{alpha})"


def upright(x: float, text: str) -> Trace:
    """Layout keywords for a labelled vertical line."""
    line = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    label = {
        "x": x,
        "y": 0,
        "yref": "paper",
        "text": text,
        "showarrow": False,
        "xanchor": "left",
        "yanchor": "bottom",
    }
    return {"shapes": [line | {"line": {"color": "#8a8fa0", "width": 1}}], "annotations": [label]}


def named_axis(names: Sequence[str], **more: Any) -> Trace:
    """Positions 0, 1, ... with these labels; unlike a category axis, it never merges look-alike names."""
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": list(names),
        "zeroline": False,
    } | more
