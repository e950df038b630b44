"""The score against k, from one neighbour to all of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knn_core import Sweep
from knn_core.arrays import Floats, Ints
from knn_core.evaluation.ends import WholeRange
from knn_core.evaluation.sweep import OFTEN_TIED
from knn_core.tasks import Measure
from knn_ui.charts.axes import log_axis, score_axis, upright_on_log
from knn_ui.charts.figure import Figure, Trace, band, curve, dots, figure
from knn_ui.charts.palette import MAIN, QUIET, RIVAL, THIRD, TRUE


@dataclass(frozen=True, eq=False)
class KCurves:
    sweep: Sweep  # over the ks among which the best is chosen
    whole: WholeRange
    training: Sweep
    linear: float
    test: Sweep | None = None
    fresh: Floats | None = None  # of simulated data
    bayes: float | None = None

    @property
    def key(self) -> str:
        """Names the marks, since a long legend would squeeze the plot."""
        marks = [
            "★ best",
            "● about as good",
            f"✕ {OFTEN_TIED:.0%} or more of the votes tie" if len(self.sweep.often_tied) else "",
            "band: one standard deviation over the folds",
            "dotted: estimated from a sample of the rows" if self.whole.ks[-1] > self.whole.exact_to else "",
        ]
        return " · ".join(filter(None, marks))

    def to_frame(self) -> pd.DataFrame:
        """A row for each k that was scored exactly."""
        exact = pd.DataFrame({self.sweep.measure.name: self.whole.scores[: self.whole.exact_to]})
        others = {"training_rows": self.training.scores, "test_rows": self.test and self.test.scores}
        columns = {
            name: pd.Series(each) for name, each in (others | {"fresh_rows": self.fresh}).items() if each is not None
        }
        return self.sweep.to_frame().reindex(exact.index).assign(k=exact.index + 1, **exact, **columns)


def k_curve(found: KCurves, k: int, *, as_error: bool = False) -> Figure:
    """`as_error` draws the error against 1/k, as textbooks do."""
    sweep, whole, measure = found.sweep, found.whole, found.sweep.measure
    unlisted, ends, exact = {"showlegend": False}, [1, int(whole.ks[-1])], whole.exact_to

    def shown(scores: ArrayLike) -> Floats:
        return measure.shortfall(np.asarray(scores, float)) if as_error else np.asarray(scores, float)

    def line(name: str, scores: Floats | None, colour: str) -> list[Trace]:
        return [] if scores is None else [curve(name, np.arange(len(scores)) + 1, shown(scores), colour)]

    def level(name: str, score: float | None, colour: str) -> list[Trace]:
        return [] if score is None else [curve(name, ends, shown([score] * 2), colour, dash="dash")]

    def marks(name: str, ks: Ints, symbol: str, size: int, colour: str = MAIN) -> Trace:
        trace = dots(name, ks, shown(sweep.scores[ks - 1]), colour, symbol, size)
        return trace | {"hoverinfo": "skip", "hovertemplate": None} | unlisted

    bounds = (0, abs(measure.worst - measure.perfect)) if as_error else measure.bounds
    traces = [
        band("Spread over folds", sweep.ks, shown(sweep.scores), sweep.spread, MAIN, bounds) | unlisted,
        *line("Cross-validation", whole.scores[:exact], MAIN),
        curve("Estimated", whole.ks[exact - 1 :], shown(whole.scores[exact - 1 :]), MAIN, dash="dot") | unlisted,
        *line("Training rows", found.training.scores, QUIET),
        *line("Test rows", found.test.scores if found.test else None, RIVAL),
        *line("Fresh rows", found.fresh, TRUE),
        *level("Bayes limit", found.bayes, TRUE),
        *level(sweep.task.rivals["linear"].capitalize(), found.linear, THIRD),
        marks("About as good", sweep.plateau, "circle", 6),
        marks("Votes often tie", sweep.often_tied, "x-thin-open", 10, RIVAL),
        marks("Best", sweep.tied_best[:1], "star", 17),
    ]
    if ends[1] == exact:
        traces = [trace for trace in traces if trace["name"] != "Estimated"]
    layout = upright_on_log(min(k, ends[1]), f" k = {min(k, ends[1])}")
    layout["annotations"] += end_labels(reverse=as_error)
    x = log_axis("1/k" if as_error else "Neighbours, k", ends, reverse=as_error)
    y = score_axis(measure, _error_title(measure) if as_error else measure.label)
    in_sight = _scores_in_sight(found)
    y["range"] = sorted((measure.merit(measure.perfect - in_sight) if as_error else in_sight).tolist())
    return figure(traces, x, y, height=350, hovermode="x unified", **layout)


def _scores_in_sight(found: KCurves) -> Floats:
    """The worst and the best on the axis. The far end may plunge out of sight, or it would flatten all the rest."""
    measure, sweep = found.sweep.measure, found.sweep
    lines = [found.training.scores, found.test.scores if found.test else None, found.fresh]
    known = [each for each in (*lines, found.whole.scores) if each is not None]
    levels = [found.linear] + ([] if found.bayes is None else [found.bayes])
    every = measure.merit(np.concatenate([*known, levels]))
    near = measure.merit(np.concatenate([*(each[: len(sweep.ks)] for each in known), levels]))
    worst = max(every.min(), near.min() - 0.5 * (every.max() - near.min()))
    margin = 0.06 * (every.max() - worst) or 0.01
    return measure.merit(np.array([worst - margin, every.max() + margin]))


def end_labels(*, reverse: bool = False) -> list[Trace]:
    """They stand at the two ends of the k axis, level with its title."""
    left, right = ("Underfit", "Overfit") if reverse else ("Overfit", "Underfit")
    place = {"xref": "paper", "yref": "paper", "y": 0, "yanchor": "top", "yshift": -26, "showarrow": False}
    return [
        place | {"x": 0, "xanchor": "left", "text": f"<b>← {left}</b>"},
        place | {"x": 1, "xanchor": "right", "text": f"<b>{right} →</b>"},
    ]


def _error_title(measure: Measure) -> str:
    return f"Error: 1 − {measure.title}" if measure.perfect else measure.label
