"""How a target's amounts are spread."""

import numpy as np

from knn_core.arrays import Floats
from knn_ui.charts.figure import Figure, figure, listed
from knn_ui.charts.palette import MAIN
from knn_ui.wording.text import chart_names

_BARS = 30


def amount_histogram(amounts: Floats, name: str) -> Figure:
    """Whole numbers on a short scale get a bar each, so that no bar holds two where its neighbour holds one."""
    low, high = amounts.min(), amounts.max()
    is_short_scale = high - low <= 2 * _BARS and bool((amounts % 1 == 0).all())
    edges = np.arange(low - 0.5, high + 1) if is_short_scale else np.linspace(low, high, _BARS + 1)
    bars = {
        "type": "bar",
        "name": "Rows",
        "x": listed((edges[:-1] + edges[1:]) / 2),
        "y": listed(np.histogram(amounts, edges)[0]),
        "marker": {"color": MAIN},
        "hovertemplate": "%{y:,d} rows around %{x:,.4~g}<extra></extra>",
    }
    return figure([bars], {"title": chart_names([name], 40)[0]}, {"title": "Rows"}, height=270, bargap=0.06)
