"""Charts of how good a model is, and where it goes wrong."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knn_core import Evaluation
from knn_core.evaluation import classes
from knn_core.evaluation.classes import CutoffCurve
from knn_core.evaluation.extrapolation import Extrapolation
from knn_core.tasks import Measure
from knn_ui.charts.axes import measure_axis
from knn_ui.charts.figure import Figure, Trace, curve, dots, faded, figure, listed, named_axis
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD
from knn_ui.wording.text import chart_names, chart_text

_MOST_NUMBERED_CLASSES = 14
_MOST_DOTS = 2000
_PERCENT = {"tickformat": ".0%", "range": [-0.04, 1.04]}


def scores_side_by_side(
    scores: Mapping[str, float], measure: Measure, rows: str, interval: tuple[float, float] | None = None
) -> Figure:
    """k-NN comes first and guessing last; the interval is its own."""
    values = list(scores.values())
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(values))),
        "marker": {"color": [MAIN, *[THIRD] * (len(values) - 2), QUIET][: len(values)]},
        "hovertemplate": "%{x:.4f}<extra></extra>",
        "width": 0.62,
    }
    traces: list[Trace] = [bars]
    if interval and np.isfinite(interval).all():
        ends = {"symbol": "line-ns-open", "size": 14, "color": RIVAL, "line": {"width": 2.5}}
        traces.append(
            curve("95% interval", interval, [0, 0], RIVAL, mode="lines+markers", marker=ends, hovertemplate="%{x:.4f}")
        )
    names = [f"{name}<br><b>{measure.format(value)}</b>" for name, value in scores.items()]
    x = measure_axis(measure, rows) | ({"range": [0, 1.01]} if measure.as_percent else {})
    x["title"] = str(x["title"]).replace(", ", ",<br>", 1)  # on a phone, the bars' names leave it half the width
    bars["showlegend"] = False
    y = named_axis(names, autorange="reversed", showgrid=False)
    return figure(traces, x, y, height=110 + 58 * len(values), showlegend=len(traces) > 1)


def confusion(result: Evaluation, *, height: int = 300) -> Figure:
    names, counts = chart_names(result.data.classes, 18), result.confusion
    trace = {
        "type": "heatmap",
        "z": listed(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)),  # so that a rare class shows too
        "text": [[f"{count:,}" for count in row] for row in counts],
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "#f4f3fd"], [1, MAIN]],
        "showscale": False,
        "texttemplate": "%{text}" if len(names) <= _MOST_NUMBERED_CLASSES else None,
        "hovertemplate": "%{text} rows: %{z:.1%} of the true class<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    y = named_axis(names, title="True class", autorange="reversed", showgrid=False)
    return figure([trace], named_axis(names, title="Predicted class"), y, height=max(height, 100 + 18 * len(names)))


def predicted_against_actual(result: Evaluation) -> Figure:
    ends = [float(result.truth.min()), float(result.truth.max())]
    traces = [
        _rows(result, result.truth, result.predictions),
        curve("A perfect prediction", ends, ends, QUIET, dash="dot"),
    ]
    target = chart_text(result.data.target, 30)
    return figure(traces, {"title": f"Actual {target}"}, {"title": f"Predicted {target}"})


def residuals(result: Evaluation, residual_range: tuple[float, float]) -> Figure:
    (low, high), ends = residual_range, [float(result.predictions.min()), float(result.predictions.max())]
    shade = {
        "fill": "toself",
        "fillcolor": faded(THIRD),
        "line": {"width": 0},
        "hoverinfo": "skip",
        "hovertemplate": None,
    }
    band = curve("Nine rows in ten", [*ends, *ends[::-1]], [low, low, high, high], THIRD) | shade
    x = {"title": f"Predicted {chart_text(result.data.target, 30)}"}
    return figure([band, _rows(result, result.predictions, result.residuals)], x, {"title": "Actual less predicted"})


def _rows(result: Evaluation, x: np.ndarray, y: np.ndarray) -> Trace:
    shown = np.random.default_rng(0).permutation(result.total)[:_MOST_DOTS]
    name = "A row" if len(shown) == result.total else f"A random {len(shown):,} rows"
    lines = {"customdata": listed(result.data.lines[result.rows[shown]]), "hovertemplate": "line %{customdata}"}
    return dots(name, x[shown], y[shown], MAIN, size=6) | {"opacity": 0.7} | lines


def beyond_the_data(found: Extrapolation, target: str, linear: str) -> Figure:
    seen = {"type": "rect", "x0": found.seen[0], "x1": found.seen[1], "y0": 0, "y1": 1, "yref": "paper"}
    look = {"fillcolor": faded(QUIET), "line": {"width": 0}, "layer": "below", "name": "Range of the training rows"}
    traces = [
        curve("k-NN", found.values, found.knn, MAIN),
        curve(linear, found.values, found.linear, THIRD, dash="dash"),
    ]
    x = {"title": f"{chart_text(found.feature, 40)}, for an otherwise typical row"}
    y = {"title": f"Predicted {chart_text(target, 30)}"}
    return figure(traces, x, y, height=300, hovermode="x unified", shapes=[seen | look | {"showlegend": True}])


def precision_and_recall(found: CutoffCurve, result: Evaluation) -> Figure:
    now = classes.of_interest(result)
    chance = curve("Guessing", [0, 1], [found.precision[-1]] * 2, QUIET, dash="dot")
    traces = [chance, _by_cutoff(found, found.recall, found.precision), _now(now.recall, now.precision)]
    return figure(
        traces, {"title": "Recall: the share found"} | _PERCENT, {"title": "Precision"} | _PERCENT, height=300
    )


def roc(found: CutoffCurve, result: Evaluation) -> Figure:
    now = classes.of_interest(result)
    traces = [
        curve("Guessing", [0, 1], [0, 1], QUIET, dash="dot") | {"showlegend": False},
        _by_cutoff(found, found.false_alarm_rate, found.recall) | {"name": f"ROC curve (AUC {found.auc:.3f})"},
        _now(now.false_alarm_rate, now.recall) | {"showlegend": False},
    ]
    return figure(traces, {"title": "Others wrongly flagged"} | _PERCENT, {"title": "Recall"} | _PERCENT, height=300)


def _by_cutoff(found: CutoffCurve, x: np.ndarray, y: np.ndarray) -> Trace:
    shown = np.unique(np.linspace(0, len(x) - 1, 400).astype(int))
    hover = {"customdata": listed(found.cutoffs[shown]), "hovertemplate": "cut-off %{customdata:.0%}<extra></extra>"}
    return curve("Each cut-off", x[shown], y[shown], MAIN) | hover


def _now(x: float, y: float) -> Trace:
    return dots("Now", [x], [y], RIVAL, size=14)


def vote_shares(table: pd.DataFrame) -> Figure:
    sizes = (10 + 26 * (table.rows / table.rows.max()) ** 0.5).tolist()
    seen = dots("Rows (larger: more)", table.vote_share, table.accuracy, MAIN, size=sizes)
    seen |= {"customdata": table.rows.tolist(), "hovertemplate": "%{y:.0%} of %{customdata} rows"}
    ideal = curve("If the share were a probability", [0, 1], [0, 1], QUIET, dash="dot")
    wide = _PERCENT | {"range": [-0.05, 1.1]}
    return figure([ideal, seen], {"title": "Vote share"} | wide, {"title": "How often it is right"} | wide, height=300)
