"""Heat maps."""

from typing import Any

from knn_core.arrays import Floats
from knn_core.tasks import Measure
from knn_ui.charts.figure import Trace, dots, listed


def score_map(grid: Floats, measure: Measure, title: str, **more: Any) -> Trace:
    """A column for each k. Brighter is better, whichever way the measure runs."""
    bar = {"title": {"text": title, "side": "right"}, "thickness": 12}
    look = {
        "colorscale": "Viridis",
        "reversescale": not measure.higher_is_better,
        "colorbar": bar | ({"tickformat": ".1~%"} if measure.as_percent else {}),
        "ygap": 1,
        "hovertemplate": "k = %{x}: %{z:.5~g}<extra></extra>",
    }
    return {"type": "heatmap", "z": listed(grid), "x0": 1, "dx": 1} | look | more


def stars(name: str, x: Any, y: Any) -> Trace:
    marker = {"symbol": "star", "size": 14, "color": "white", "line": {"color": "black", "width": 1}}
    return dots(name, x, y, "#ffffff") | {"marker": marker, "hoverinfo": "skip", "hovertemplate": None}
