"""Heat maps."""

from typing import Any

from knn_core.arrays import Floats
from knn_ui.charts.figure import Trace, dots, listed


def score_map(grid: Floats, title: str, **more: Any) -> Trace:
    bar = {"title": {"text": title, "side": "right"}, "thickness": 12}
    look = {
        "colorscale": "Viridis",
        "colorbar": bar,
        "ygap": 1,
        "hovertemplate": "k = %{x}: %{z:.4f}<extra></extra>",
    }
    return {"type": "heatmap", "z": listed(grid.round(4)), "x0": 1, "dx": 1} | look | more


def stars(name: str, x: Any, y: Any) -> Trace:
    marker = {"symbol": "star", "size": 14, "color": "white", "line": {"color": "black", "width": 1}}
    return dots(name, x, y, "#ffffff") | {"marker": marker, "hoverinfo": "skip", "hovertemplate": None}
