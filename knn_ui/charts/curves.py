"""Charts of a score along a range."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from knn_core import Comparison, NoiseCurve, Sweep
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.features import KeepCurve
from knn_core.evaluation.luck import SplitLuck
from knn_core.evaluation.sweep import OFTEN_TIED
from knn_ui.charts.figure import band, curve, dots, figure, named_axis, upright
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD

K_AXIS = {"title": "Neighbours, k"}
K_CURVE_KEY = f"★ best · ● plateau · ✕ {OFTEN_TIED:.0%} or more of the votes tie · band: the spread over folds"
LEVEL_TITLES = {
    "junk_columns": "Junk columns added",
    "label_flips": "Share of training labels flipped",
    "target_noise": "Noise on the training targets, in standard deviations",
    "outliers": "Share of training targets thrown far off",
    "feature_jitter": "Noise added, in standard deviations",
    "missing_cells": "Share of cells blanked",
}


def k_curve(sweep: Sweep, training: Sweep, rivals: Baselines, k: int, test: Sweep | None = None) -> go.Figure:
    unlisted = {"showlegend": False}  # a long legend would squeeze the plot, so K_CURVE_KEY names these

    def marks(name: str, ks: object, symbol: str, size: int, colour: str = MAIN) -> dict[str, object]:
        chosen = pd.Series(sweep.scores, sweep.ks)[ks]
        return (
            dots(name, chosen.index, chosen, colour, symbol, size)
            | {"hoverinfo": "skip", "hovertemplate": None}
            | unlisted
        )

    ends, majority = [1, int(sweep.ks[-1])], rivals.majority()
    # A baseline far below would flatten the curve, so there it is only named.
    in_sight = majority > sweep.scores.min() - 0.15
    traces = [
        band("Spread over folds", sweep.ks, sweep.scores, sweep.spread, MAIN, sweep.measure.bounds) | unlisted,
        curve("Cross-validation", sweep.ks, sweep.scores, MAIN),
        curve("Training rows", training.ks, training.scores, QUIET),
        *([curve("Test rows", test.ks, test.scores, RIVAL)] if test else []),
        curve("Logistic regression", ends, [rivals.linear()] * 2, THIRD, dash="dash"),
        curve(
            f"Majority ({majority:.2f}{'' if in_sight else ', below'})",
            ends,
            [majority if in_sight else float("nan")] * 2,
            QUIET,
            dash="dot",
        ),
        marks("Plateau", sweep.plateau, "circle", 7),
        marks("Best", sweep.tied_best, "star", 13),
        marks("Votes often tie", sweep.often_tied, "x-thin-open", 11, RIVAL),
    ]
    y = {"title": sweep.measure.label}
    return figure(traces, K_AXIS, y, height=350, hovermode="x unified", **upright(k, f" k = {k}"))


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


def noise_curves(curves: Mapping[str, NoiseCurve], score_title: str) -> go.Figure:
    traces = []
    for (name, each), dash in zip(curves.items(), ("solid", "dash"), strict=False):
        colour = THIRD if name.startswith("Logistic") else MAIN if dash == "solid" else RIVAL
        traces += [band(name, each.levels, each.mean, each.std, colour, each.measure.bounds) | {"showlegend": False}]
        traces += [curve(name, each.levels, each.mean, colour, dash=dash, mode="lines+markers")]
    x = {"title": LEVEL_TITLES[each.kind], "tickvals": list(each.levels)}
    return figure(traces, x, {"title": score_title}, hovermode="x unified", showlegend=True)


def contrast_curves(table: pd.DataFrame) -> go.Figure:
    traces = [curve("Nearest ÷ farthest", table.level, table.ratio, MAIN, mode="lines+markers")]
    x = {"title": LEVEL_TITLES["junk_columns"], "tickvals": table.level.tolist()}
    return figure(traces, x, {"title": "Nearest distance ÷ farthest", "range": [0, 1]}, showlegend=True)


def keep_curve(kept: KeepCurve, score_title: str) -> go.Figure:
    table, places = kept.to_frame(), list(range(len(kept.counts)))
    traces = [
        band("Spread over folds", places, table.score, table.spread, MAIN, kept.everything.measure.bounds),
        curve("With that many", places, table.score, MAIN, mode="lines+markers"),
        curve("With all features", places, [kept.everything.score_at(kept.k)] * len(places), QUIET, dash="dash"),
    ]
    title = "Features kept" if kept.reduce == "select" else "Principal components kept"
    return figure(traces, named_axis([str(n) for n in kept.counts], title=title), {"title": score_title})


def luck_dots(luck: SplitLuck, score_title: str) -> go.Figure:
    trace = dots("One seed", luck.best_ks, luck.test_scores, MAIN, size=12) | {"opacity": 0.6}
    return figure(
        [trace],
        {"title": "The k that cross-validation chose"},
        {"title": f"{score_title} on the test rows"},
        height=300,
    )


def time_curve(table: pd.DataFrame) -> go.Figure:
    trace = curve("Time", table.training_rows, table.microseconds_a_row, MAIN, mode="lines+markers")
    return figure(
        [trace],
        {"title": "Training rows", "rangemode": "tozero"},
        {"title": "Microseconds for one prediction", "rangemode": "tozero"},
    )
