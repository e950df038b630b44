"""The search over scalings, metrics, weightings and k."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, frozen
from knn_core.data.rows import Rows
from knn_core.engine.search import nearest
from knn_core.evaluation.trials import Trial, capped_k, cross_validate, each_fold, gather
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import SCALINGS, WEIGHTS, Metric, ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, task_of
from knn_core.tasks.tallies import Tallies

GRID_K_MAX = 30  # short of the usual range, since every further candidate flatters the winner more
GRID_METRICS: tuple[Metric, ...] = ("euclidean", "manhattan", "chebyshev", "cosine")


@dataclass(frozen=True, eq=False, repr=False)
class SetupGrid(Record):
    specs: tuple[ModelSpec, ...]
    scores: Floats  # (specs, ks)
    measure: Measure

    @property
    def ranking(self) -> list[tuple[ModelSpec, int, float]]:
        """Each set-up with its best k and that score, best first; the plainer one first among equals."""
        places = self.measure.are_best(self.scores, axis=1).argmax(axis=1)
        bests = [
            (spec, int(i) + 1, float(row[i])) for spec, i, row in zip(self.specs, places, self.scores, strict=True)
        ]
        return sorted(bests, key=lambda best: -self.measure.merit(float(f"{best[2]:.12g}")))

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (spec.scaling, spec.metric, spec.weights, k, value)
            for spec, scores in zip(self.specs, self.scores, strict=True)
            for k, value in enumerate(scores, 1)
        ]
        return pd.DataFrame(rows, columns=["scaling", "metric", "weights", "k", "score"])

    def _summary(self) -> str:
        spec, k, value = self.ranking[0]
        return f"best: {spec.scaling}, {spec.metric}, {spec.weights}, k={k}, score={value:.4f}"


def setup_grid(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = GRID_K_MAX,
    *,
    measure: MeasureName | None = None,
) -> SetupGrid:
    """Scaling × metric × weighting × k by cross-validation. The top score flatters: see `nested_score`.

    Parameters
    ----------
    data, spec, plan, k_max, measure
        As in `sweep_k`.

    Returns
    -------
    SetupGrid
        With `scores` of shape (set-ups, ks), and their `ranking`.
    """
    return _grid(split_rows(data, plan), spec, k_max, task_of(data).measure(measure))


def nested_score(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = GRID_K_MAX,
    *,
    measure: MeasureName | None = None,
) -> float:
    """What picking the best set-up is really worth: the pick is made again inside each fold.

    Parameters
    ----------
    data, spec, plan, k_max, measure
        As in `sweep_k`.

    Returns
    -------
    float
    """
    split, judge = split_rows(data, replace(plan, scheme="kfold")), task_of(data).measure(measure)
    scores = []
    for fold in progress.steps(split.folds):
        winner, k, _ = _grid(split.inside(fold), spec, k_max, judge).ranking[0]
        scores.append(cross_validate(data, winner, [fold._replace(batch=0)], k, judge).mean(judge)[-1])
    return float(np.mean(scores))


def _grid(split: Split, spec: ModelSpec, k_max: int, measure: Measure) -> SetupGrid:
    data, k_max = split.data, capped_k(k_max, split.folds)
    # Scaling leaves categories alone, so without a number feature there is one scaling to try.
    scalings = SCALINGS if None in data.categories else (spec.scaling,)
    specs = [replace(spec, scaling=s, metric=m, weights=w) for s, m, w in product(scalings, GRID_METRICS, WEIGHTS)]
    tasks = [task_of(data, replace(spec, weights=weights)) for weights in WEIGHTS]

    def tally_all(fold: Fold) -> list[Tallies]:
        tallies = []
        for scaling in progress.steps(scalings):
            model = fit_model(data, replace(spec, scaling=scaling, metric="euclidean"), fold.fit)
            points = model.points_of(fold.score)
            for metric in progress.steps(GRID_METRICS):
                trial = Trial(fold, nearest(model.train, points, k_max, metric))
                tallies += [trial.tally(task, measure, data.y) for task in tasks]
        return tallies

    by_spec = zip(*each_fold(data, split.folds, tally_all, passes=len(specs)), strict=True)
    return SetupGrid(
        tuple(specs), frozen(np.array([gather(split.folds, each).mean(measure) for each in by_spec])), measure
    )
