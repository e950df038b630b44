"""Axes for scores and for counts that span many sizes."""

import html
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knn_core.tasks import Measure
from knn_ui.charts.figure import Trace, upright


def score_axis(measure: Measure, title: str) -> Trace:
    """`title` is plain text, since a measure can name a class."""
    title = html.escape(title, quote=False).replace("\n", "<br>")
    return {"title": title, "zeroline": False} | ({"tickformat": ".1~%"} if measure.as_percent else {})


def measure_axis(measure: Measure, rows: str) -> Trace:
    """Titled with the measure, its rows and its direction."""
    return score_axis(measure, f"{measure.label}, {rows}" + ("" if measure.higher_is_better else "\n(lower is better)"))


def log_axis(title: str, counts: ArrayLike, *, most_ticks: int = 10, reverse: bool = False) -> Trace:
    """With ticks at round counts. `reverse` labels each count n as 1/n, growing to the right."""
    low, high = np.min(counts), np.max(counts)
    for steps in ((1, 2, 5), (1, 3), (1,)):
        ticks = [tick for power in range(8) for step in steps if low <= (tick := step * 10**power) <= high]
        if len(ticks) <= most_ticks:
            break
    ticks, margin = ticks if len(ticks) > 1 else [int(low), int(high)], 0.02 * math.log10(high / low) + 0.005
    ends = [math.log10(low) - margin, math.log10(high) + margin]
    texts = [f"1/{tick:,}" if reverse and tick > 1 else f"{tick:,}" for tick in ticks]
    return {"title": title, "type": "log", "range": ends[:: -1 if reverse else 1], "tickvals": ticks, "ticktext": texts}


def upright_on_log(x: float, text: str) -> dict[str, Any]:
    """Plotly places a line by its value, but a label by the logarithm."""
    layout = upright(x, text)
    layout["annotations"][0]["x"] = math.log10(x)
    return layout
