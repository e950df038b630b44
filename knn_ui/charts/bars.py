"""Horizontal bars, for classes and for features."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from knn_ui.charts.figure import Figure, Trace, figure, listed, named_axis
from knn_ui.charts.palette import class_styles, glyph
from knn_ui.wording.text import chart_names


def class_bars(classes: Sequence[str], values: pd.Series, title: str, form: str) -> Figure:
    """`values` is indexed by class code; `form` is a d3 number format."""
    every, names = class_styles(classes), chart_names(classes, 28)
    styles = [every[code] for code in values.index]
    trace = bars(title, values, [style["colour"] for style in styles], form)
    return bar_chart(trace, [f"{names[code]} {glyph(every[code])}" for code in values.index], title, form)


def bars(name: str, values: ArrayLike, colour: Any, form: str) -> Trace:
    x, label = listed(values), f"%{{x:{form}}}"
    shape = {"type": "bar", "orientation": "h", "name": name, "x": x, "y": list(range(len(x)))}
    return shape | {
        "marker": {"color": colour},
        "texttemplate": label,
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": label,
    }


def bar_chart(trace: Trace, names: list[str], title: str, form: str) -> Figure:
    height = 100 + max(2, len(names)) * 24
    margin = {"l": 10, "r": 50, "t": 26, "b": 10}
    y = named_axis(names, autorange="reversed", showgrid=False)
    return figure([trace], {"title": title, "tickformat": form}, y, height=height, margin=margin)
