"""Charts of noise and of dimensions."""

from collections.abc import Mapping

import numpy as np

from knn_core import NoiseCurve
from knn_core.evaluation.dimensions import BIN_EDGES, NEIGHBORHOOD, Curse, cube_edge
from knn_ui.charts.axes import log_axis, score_axis, upright_on_log
from knn_ui.charts.figure import K_AXIS, Figure, band, curve, dots, faded, figure, named_axis
from knn_ui.charts.grids import score_map, stars
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD
from knn_ui.wording.noise import KINDS
from knn_ui.wording.text import chart_text, counted

_SMALL = 320  # the height of a chart that stands beside two others


def noise_curves(curves: Mapping[str, NoiseCurve], score_title: str) -> Figure:
    traces = []
    for (name, each), colour, dash in zip(curves.items(), (MAIN, THIRD, RIVAL), ("solid", "dash", "dot"), strict=False):
        traces += [band(name, each.levels, each.mean, each.std, colour, each.measure.bounds) | {"showlegend": False}]
        traces += [curve(name, each.levels, each.mean, colour, dash=dash, mode="lines+markers")]
    x = {"title": KINDS[each.kind].level_title, "tickvals": list(each.levels), "ticktext": level_names(each)}
    return figure(traces, x, score_axis(each.measure, score_title), hovermode="x unified", showlegend=True)


def noise_grid(noise: NoiseCurve, score_title: str) -> Figure:
    scores = score_map(noise.grid, noise.measure, chart_text(score_title, 120))
    best = stars("Best k at each level", noise.best_ks, np.arange(len(noise.levels)))
    y = named_axis(level_names(noise), title=KINDS[noise.kind].level_title, showgrid=False)
    return figure([scores, best], K_AXIS, y, showlegend=True)


def level_names(noise: NoiseCurve) -> list[str]:
    return [KINDS[noise.kind].level_format.format(level) for level in noise.levels]


def distance_histograms(curse: Curse, at: int) -> Figure:
    """Beside that of the data without junk. The axes stay put as features are added."""
    middles, shares = (BIN_EDGES[1:] + BIN_EDGES[:-1]) / 2, curse.distances.histograms
    traces = [
        curve(counted(int(curse.features[each]), "feature"), middles, shares[each], colour)
        | {"fill": "tozeroy", "fillcolor": faded(colour, 0.3), "hovertemplate": "%{y:.1%}"}
        | {"line": {"color": colour, "width": 1.5, "shape": "hvh"}}
        for each, colour in ({0: QUIET} | {at: MAIN}).items()
    ]
    y = {"title": "Pairs of rows", "tickformat": ".0%", "range": [0, 1.05 * float(shares.max())]}
    return figure(traces, {"title": "Distance ÷ the mean distance"}, y, height=_SMALL, showlegend=True)


def cube_edges(curse: Curse, at: int) -> Figure:
    counts = np.unique(np.geomspace(1, max(curse.features[-1], 2), 60).round())
    traces = [
        curve(f"To hold {NEIGHBORHOOD:.0%} of the rows", counts, cube_edge(counts), MAIN),
        dots("Now", curse.features[[at]], curse.edges[[at]], MAIN, size=13) | {"showlegend": False},
    ]
    y = {"title": "The cube's edge", "tickformat": ".0%", "range": [0, 1.04]}
    return figure(traces, log_axis("Features", counts, most_ticks=6), y, height=_SMALL, showlegend=True)


def race(curse: Curse, at: int, linear: str) -> Figure:
    traces = [
        curve("k-NN, best k", curse.features, curse.knn, MAIN, mode="lines+markers"),
        curve(linear.capitalize(), curse.features, curse.linear, THIRD, dash="dash", mode="lines+markers"),
    ]
    x, y = log_axis("Features", curse.features, most_ticks=6), score_axis(curse.measure, curse.measure.label)
    return figure(traces, x, y, height=_SMALL, hovermode="x unified", **upright_on_log(int(curse.features[at]), ""))
