"""Heat maps."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from knn_core.arrays import Floats
from knn_core.evaluation.setups import SetupGrid
from knn_ui.charts.curves import K_AXIS
from knn_ui.charts.figure import Trace, dots, figure, listed, named_axis
from knn_ui.wording.sentences import short_model


def setup_grid(grid: SetupGrid, score_title: str) -> go.Figure:
    spec, k, _ = grid.ranking[0]
    # The colours are spent on the better part of the range, where the choice is made.
    floor = float(np.quantile(grid.scores, 0.3))
    title = f"{score_title} (darkest: {floor:.2f} or less)"
    scores = _scores(grid.scores, title, zmin=floor, zmax=float(grid.scores.max()))
    y = named_axis([short_model(each) for each in grid.specs], autorange="reversed", showgrid=False)
    traces = [scores, _stars("Best", [k], [grid.specs.index(spec)])]
    return figure(traces, K_AXIS, y, height=110 + 17 * len(grid.specs), showlegend=True)


def _scores(grid: Floats, title: str, **more: Any) -> Trace:
    bar = {"title": {"text": title, "side": "right"}, "thickness": 12}
    look = {
        "colorscale": "Viridis",
        "colorbar": bar,
        "ygap": 1,
        "hovertemplate": "k = %{x}: %{z:.4f}<extra></extra>",
    }
    return {"type": "heatmap", "z": listed(grid.round(4)), "x0": 1, "dx": 1} | look | more


def _stars(name: str, x: Any, y: Any) -> Trace:
    marker = {"symbol": "star", "size": 14, "color": "white", "line": {"color": "black", "width": 1}}
    return dots(name, x, y, "#ffffff") | {"marker": marker, "hoverinfo": "skip", "hovertemplate": None}
