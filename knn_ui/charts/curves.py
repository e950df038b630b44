"""Charts of a score along a range."""

import plotly.graph_objects as go

from knn_core import Comparison
from knn_core.evaluation.features import KeepCurve
from knn_ui.charts.figure import band, curve, figure, named_axis, upright
from knn_ui.charts.palette import MAIN, QUIET, RIVAL

K_AXIS = {"title": "Neighbours, k"}


def pair_curves(pair: Comparison, names: tuple[str, str]) -> go.Figure:
    traces = []
    for name, sweep, colour, dash in zip(
        names, (pair.first, pair.second), (MAIN, RIVAL), ("solid", "dash"), strict=True
    ):
        traces += [
            band(name, sweep.ks, sweep.scores, sweep.spread, colour, sweep.measure.bounds) | {"showlegend": False}
        ]
        traces += [curve(name, sweep.ks, sweep.scores, colour, dash=dash)]
    y = {"title": f"{pair.first.measure.label}, cross-validated"}
    return figure(traces, K_AXIS, y, hovermode="x unified", **upright(pair.k, f" k = {pair.k}"))


def keep_curve(kept: KeepCurve, score_title: str) -> go.Figure:
    table, places = kept.to_frame(), list(range(len(kept.counts)))
    traces = [
        band("Spread over folds", places, table.score, table.spread, MAIN, kept.everything.measure.bounds),
        curve("With that many", places, table.score, MAIN, mode="lines+markers"),
        curve("With all features", places, [kept.everything.score_at(kept.k)] * len(places), QUIET, dash="dash"),
    ]
    title = "Features kept" if kept.reduce == "select" else "Principal components kept"
    return figure(traces, named_axis([str(n) for n in kept.counts], title=title), {"title": score_title})
