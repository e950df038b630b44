"""The pictures that only the lesson has."""

from collections.abc import Iterable
from html import escape
from typing import Literal

import numpy as np
import streamlit as st

from knn_core import Evaluation
from knn_core.evaluation import classes
from knn_ui.charts.axes import log_axis, score_axis
from knn_ui.charts.figure import curve, dots, figure, listed
from knn_ui.charts.k_curve import end_labels
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD
from knn_ui.parts import blocks
from knn_ui.session.lab import Lab

Line = Literal["training", "held out", "test"]
_MOST_ON_AN_EVEN_AXIS = 50


def show_figures(figures: Iterable[tuple[str, str]]) -> None:
    if tiles := "".join(f"<p><b>{escape(number)}</b>{escape(meaning)}</p>" for number, meaning in figures):
        st.html(f'<div class="knn-figures">{tiles}</div>')


def show_folds(folds: int, rows: str) -> None:
    """Which part is hidden in each round of cross-validation."""
    rounds = "".join(
        f"<div><span>Round {turn + 1}</span>"
        + "".join('<i class="held">hidden</i>' if part == turn else "<i>voters</i>" for part in range(folds))
        + "</div>"
        for turn in range(folds)
    )
    about = f"Cross-validation: the {rows} are cut into {folds} parts, and each part is hidden once"
    st.html(f'<figure class="knn-folds"><figcaption>{about}</figcaption>{rounds}</figure>')


def show_votes_won(result: Evaluation, *, mark_wrong: bool) -> None:
    """A square for each answer, grouped by its share of the vote."""
    groups = []
    for share, rows, right, _ in classes.by_share(result)[::-1].itertuples(index=False):
        wrong = (rows - right) * mark_wrong
        squares = '<i class="wrong">✕</i>' * wrong + "<i></i>" * (rows - wrong)
        told = f"<b>{share * result.k:.0f} of {result.k} votes</b> {rows} answers" + f", {wrong} wrong" * mark_wrong
        groups.append(f'<p>{told}</p><div aria-hidden="true">{squares}</div>')
    st.html(f'<div class="knn-tallies">{"".join(groups)}</div>')
    blocks.note(f"A square for each of the {result.total} test rows of one split.")


def show_junk_beside_features(lab: Lab, columns: int) -> None:
    """The table that k-NN sees: a stripe for each training row, sorted by class."""
    model = lab.model()
    real = np.asarray(model.train)[np.argsort(model.targets, kind="stable")]
    cells = np.hstack([real, np.random.default_rng(0).standard_normal((len(real), columns))])
    colours = {"colorscale": [[0, THIRD], [0.5, "#f4f3fd"], [1, MAIN]], "zmin": -2, "zmax": 2, "showscale": False}
    table = {"type": "heatmap", "z": listed(cells.round(1)), "hoverinfo": "skip"} | colours
    useful = real.shape[1]
    ticks = {"tickvals": [useful / 2, useful + columns / 2], "ticktext": [f"{useful} useful", f"{columns} random"]}
    frame = {"type": "rect", "x0": -0.5, "x1": useful - 0.5, "y0": 0, "y1": 1, "yref": "paper"}
    x, y = {"side": "top", "zeroline": False} | ticks, {"title": "Wines, sorted by kind", "showticklabels": False}
    chart = figure([table], x, y | {"zeroline": False}, height=500, shapes=[frame | {"line": {"color": RIVAL}}])
    blocks.chart(chart, "Useful and random columns")
    blocks.note("Each cell is one number: purple is high and green is low. The useful columns show the three kinds.")


def show_k_lines(lab: Lab, *lines: Line, height: int) -> None:
    """The score against k, with only the lines that the story has come to. The axes stay put as lines are added."""
    sweep, measure = lab.sweep(), lab.measure
    ks, best, is_wide = sweep.ks, sweep.best_k, len(sweep.ks) > _MOST_ON_AN_EVEN_AXIS
    traces, layout = [], {"annotations": end_labels() if is_wide and "held out" in lines else []}
    if "training" in lines:
        traces.append(curve("Training rows", ks, lab.training_sweep().scores[: len(ks)], QUIET))
    if "test" in lines:
        traces.append(curve("Test rows", ks, lab.test_sweep().scores[: len(ks)], RIVAL))
    if "held out" in lines:
        traces.append(curve("Cross-validation", ks, sweep.scores, MAIN))
        traces.append(dots("About as good as the best", sweep.plateau, sweep.scores[sweep.plateau - 1], MAIN, size=7))
        traces.append(dots(f"Best: k = {best}", [best], [sweep.best_score], MAIN, "star", 20))
    x = log_axis("Neighbours, k", ks) if is_wide else {"title": "Neighbours, k", "range": [0.5, len(ks) + 0.5]}
    y = score_axis(measure, measure.label) | {"range": [sweep.scores.min() - 0.01, 1.01]}
    blocks.chart(figure(traces, x, y, height=height, showlegend=True, **layout), "Score against k")
