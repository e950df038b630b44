"""Charts that set one model beside another."""

import numpy as np
import pandas as pd

from knn_core import Comparison
from knn_core.evaluation.features import KeepCurve
from knn_core.evaluation.recommend import Recommendation
from knn_core.evaluation.setups import SetupGrid
from knn_core.tasks import Measure
from knn_ui.charts.axes import measure_axis
from knn_ui.charts.bars import bar_chart, bars
from knn_ui.charts.figure import K_AXIS, Figure, band, curve, dots, figure, listed, named_axis, upright
from knn_ui.charts.grids import score_map, stars
from knn_ui.charts.palette import MAIN, QUIET, RIVAL
from knn_ui.wording.sentences import short_model
from knn_ui.wording.text import chart_names, chart_text

MOST_FEATURES = 15
_KINDS = {
    "raw": "Raw features",
    "scaled": "Scaled features",
    "gower": "Gower's distance",
    "weights": "Learned feature weights",
    "nca": "Learned by NCA",
}


def pair_curves(pair: Comparison, names: tuple[str, str]) -> Figure:
    traces, looks = [], ((pair.first, MAIN, "solid"), (pair.second, RIVAL, "dash"))
    for name, (sweep, colour, dash) in zip(names, looks, strict=True):
        traces += [
            band(name, sweep.ks, sweep.scores, sweep.spread, colour, sweep.measure.bounds) | {"showlegend": False}
        ]
        traces += [curve(name, sweep.ks, sweep.scores, colour, dash=dash)]
    y = measure_axis(pair.first.measure, "cross-validated")
    return figure(traces, K_AXIS, y, hovermode="x unified", **upright(pair.k, f" k = {pair.k}"))


def best_of_each_kind(best: Recommendation, *, on_sample: bool) -> Figure:
    kinds, measure = best.best_of_each_kind(), best.grid.measure
    scores = [score for _, _, score in kinds.values()]
    trace = dots("Its best set-up", scores, range(len(scores)), MAIN) | {
        "mode": "markers+text",
        "text": [f"  {measure.format(score)}" for score in scores],
        "textposition": "middle right",
        "cliponaxis": False,
        "marker": {"size": 14, "color": [MAIN] + [QUIET] * (len(scores) - 1)},
        "customdata": [f"{short_model(spec)}, k = {k}" for spec, k, _ in kinds.values()],
        "hovertemplate": "%{customdata}: %{x:.4f}<extra></extra>",
    }
    y = named_axis([_KINDS[kind] for kind in kinds], range=[len(scores) - 0.5, -0.5], showgrid=True)
    margin = {"l": 10, "r": 60, "t": 26, "b": 10}
    x = measure_axis(measure, "cross-validated" + " on the sample" * on_sample)
    return figure([trace], x, y, height=100 + 36 * len(scores), margin=margin)


def setup_grid(grid: SetupGrid) -> Figure:
    spec, k, best = grid.ranking[0]
    # The colours are spent on the better part of the range, where the choice is made.
    floor = grid.measure.merit(float(np.quantile(grid.measure.merit(grid.scores), 0.3)))
    title = f"{chart_text(grid.measure.label)} (darkest: {grid.measure.format(floor)} or worse)"
    scores = score_map(grid.scores, grid.measure, title, zmin=min(floor, best), zmax=max(floor, best))
    y = named_axis(
        [short_model(each) for each in grid.specs], autorange="reversed", showgrid=False, tickfont={"size": 12}
    )
    traces = [scores, stars("Best", [k], [grid.specs.index(spec)])]
    return figure(traces, K_AXIS, y, height=110 + 17 * len(grid.specs), showlegend=True)


def learned_weights(table: pd.DataFrame) -> Figure:
    top, title = table.head(MOST_FEATURES), "How far each feature is stretched,<br>against the most"
    return bar_chart(bars("Weight", top.weight, MAIN, ".0%"), chart_names(top.feature.tolist(), 40), title, ".0%")


def importance_bars(table: pd.DataFrame, measure: Measure) -> Figure:
    top, form = table.head(MOST_FEATURES), ".1%" if measure.as_percent else ",.3~r"
    trace = bars("Cost", top["drop"], MAIN, form) | {"texttemplate": None}
    trace["error_x"] = {"array": listed(top.spread), "color": QUIET, "thickness": 1.2}
    title = f"How much worse {chart_text(measure.title)} gets<br>(± spread over folds)"
    return bar_chart(trace, chart_names(top.feature.tolist(), 40), title, form)


def keep_curve(kept: KeepCurve) -> Figure:
    table, places, measure = kept.to_frame(), list(range(len(kept.counts))), kept.everything.measure
    traces = [
        band("Spread over folds", places, table.score, table.spread, MAIN, measure.bounds),
        curve("With that many", places, table.score, MAIN, mode="lines+markers"),
        curve("With all features", places, [kept.everything.score_at(kept.k)] * len(places), QUIET, dash="dash"),
    ]
    title = "Features kept" if kept.reduce == "select" else "Principal components kept"
    return figure(
        traces, named_axis([str(n) for n in kept.counts], title=title), measure_axis(measure, "cross-validated")
    )
