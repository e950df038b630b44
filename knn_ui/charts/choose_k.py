"""Charts of bias and variance, of more data, and of split luck."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knn_core.evaluation.bias import BiasVariance
from knn_core.evaluation.growth import LearningCurve
from knn_core.evaluation.luck import SplitLuck
from knn_core.tasks import Measure
from knn_ui.charts.axes import log_axis, score_axis, upright_on_log
from knn_ui.charts.figure import Figure, curve, dots, figure
from knn_ui.charts.k_curve import end_labels
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD, TRUE


def error_parts(parts: BiasVariance, k: int, title: str) -> Figure:
    ks = parts.ks
    spaced = np.unique(np.geomspace(1, len(ks), 16).round().astype(int))
    traces = [
        curve("Sum of the three", ks, parts.total, MAIN),
        dots("Measured error", spaced, parts.error[spaced - 1], MAIN, "circle-open", 9),
        curve("Variance", ks, parts.variance, RIVAL),
        curve("Bias²", ks, parts.bias2, THIRD),
        curve("Noise", ks, np.full(len(ks), parts.noise), TRUE, dash="dash"),
    ]
    layout = upright_on_log(k, f" k = {k}")
    layout["annotations"] = [layout["annotations"][0] | {"y": 1, "yanchor": "top"}, *end_labels()]
    y = {"title": title, "rangemode": "tozero"}
    return figure(traces, log_axis("Neighbours, k", ks), y, height=380, hovermode="x unified", **layout)


def growth(found: LearningCurve, k: int, title: str, limits: Mapping[str, float]) -> Figure:
    """`limits` are drawn as level lines, the best first."""
    sizes, marked = found.sizes, {"mode": "lines+markers"}
    best = {"customdata": found.best_ks.tolist(), "hovertemplate": "%{y:.4f} at k = %{customdata}"}
    traces = [
        curve("Best k", sizes, found.best_scores, MAIN, **marked) | best,
        *(
            curve(f"k = {each}", sizes, found.scores_at(each), colour, **marked)
            for each, colour in ({k: THIRD} | {1: RIVAL}).items()
        ),
        *(
            curve(name, sizes[[0, -1]], [score] * 2, colour, dash="dash")
            for (name, score), colour in zip(limits.items(), (TRUE, RIVAL, QUIET), strict=False)
        ),
    ]
    x = log_axis("Training rows", sizes, most_ticks=7)
    return figure(traces, x, score_axis(found.measure, title), height=370, hovermode="x unified")


def prediction_time(table: pd.DataFrame) -> Figure:
    traces = [
        curve(name, table.training_rows, times, colour, mode="lines+markers") | {"hovertemplate": "%{y:.2f}"}
        for name, times, colour in (
            ("A look at every row", table.every_row_microseconds, RIVAL),
            ("This app's search", table.search_microseconds, MAIN),
        )
    ]
    x, y = ({"title": title, "rangemode": "tozero"} for title in ("Training rows", "Microseconds for one prediction"))
    return figure(traces, x, y, height=370, hovermode="x unified")


def luck_dots(luck: SplitLuck, measure: Measure, rows: str) -> Figure:
    trace = dots("One shuffle", luck.best_ks, luck.test_scores, MAIN, size=12) | {"opacity": 0.6}
    x = {"title": "The k that cross-validation chose", "rangemode": "tozero"} | (
        {"dtick": 1} if luck.best_ks.max() < 8 else {}
    )
    return figure([trace], x, score_axis(measure, f"{measure.label} on the {rows}"))
