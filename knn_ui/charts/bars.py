"""Horizontal bars, for classes and for features."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from knn_ui.charts.figure import Trace, figure, listed, named_axis
from knn_ui.palette import MAIN, RIVAL, class_styles, glyph
from knn_ui.text import chart_text

MOST_FEATURES = 15


def class_bars(classes: Sequence[str], values: pd.Series, title: str, form: str) -> go.Figure:
    """`values` is indexed by class code; `form` is a d3 number format."""
    every = class_styles(classes)
    styles = [every[code] for code in values.index]
    trace = _bars(title, values, [style["colour"] for style in styles], form)
    return _chart([trace], [f"{chart_text(style['name'], 28)} {glyph(style)}" for style in styles], title, form)


def share_bars(table: pd.DataFrame, most: int = 6) -> go.Figure:
    top = table.head(most)
    return _chart([_bars("Share", top.share, MAIN, ".0%")], _names(top), "Share of the distance", ".0%")


def scaling_bars(table: pd.DataFrame) -> go.Figure:
    top = table.head(MOST_FEATURES)
    traces = [_bars("Raw", top.raw_share, RIVAL, ".0%"), _bars("Scaled", top.scaled_share, MAIN, ".0%")]
    spans = [
        "" if pd.isna(low) else f" ({low:,.6g} to {high:,.6g})"
        for low, high in zip(top.lowest, top.highest, strict=True)
    ]
    names = [name + span for name, span in zip(_names(top), spans, strict=True)]
    return _chart(traces, names, "Share of the distance between rows", ".0%")


def importance_bars(table: pd.DataFrame, score_title: str) -> go.Figure:
    top = table.head(MOST_FEATURES)
    trace = _bars("Drop", top["drop"], MAIN, ".3f") | {"texttemplate": None}
    trace["error_x"] = {"array": listed(top.spread), "color": "#8a8fa0", "thickness": 1.2}
    return _chart([trace], _names(top), f"{score_title} lost when shuffled (± spread over folds)", ".2f")


def _names(table: pd.DataFrame) -> list[str]:
    return [chart_text(name, 30) for name in table.feature]


def _bars(name: str, values: ArrayLike, colour: Any, form: str) -> Trace:
    x, label = listed(values), f"%{{x:{form}}}"
    shape = {"type": "bar", "orientation": "h", "name": name, "x": x, "y": list(range(len(x)))}
    return shape | {
        "marker": {"color": colour},
        "texttemplate": label,
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": label,
    }


def _chart(traces: list[Trace], names: list[str], title: str, form: str) -> go.Figure:
    height = 75 + max(2, len(names)) * (10 + 14 * len(traces)) + 25 * (len(traces) - 1)
    margin = {"l": 10, "r": 50, "t": 5, "b": 10}
    y = named_axis(names, autorange="reversed", showgrid=False)
    return figure(traces, {"title": title, "tickformat": form}, y, height=height, margin=margin)
