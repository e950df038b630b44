"""The search over scalings, metrics, weightings and k."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, frozen
from knn_core.data.rows import Rows
from knn_core.engine.search import nearest
from knn_core.evaluation.trials import Trial, capped_k, each_fold, gather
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
            (spec.scaling, spec.metric, spec.learn, spec.weights, k, value)
            for spec, scores in zip(self.specs, self.scores, strict=True)
            for k, value in enumerate(scores, 1)
        ]
        return pd.DataFrame(rows, columns=["scaling", "metric", "learn", "weights", "k", "score"])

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
    return score_setups(split_rows(data, plan), plain_setups(data, spec), k_max, task_of(data).measure(measure))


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
    split = split_rows(data, replace(plan, scheme="kfold"))
    return score_the_picking(split, split.plan, plain_setups(data, spec), k_max, task_of(data).measure(measure))


def plain_setups(data: Rows, spec: ModelSpec) -> list[ModelSpec]:
    # Scaling leaves categories alone, so without a number feature there is one scaling to try.
    scalings = SCALINGS if None in data.categories else (spec.scaling,)
    return [replace(spec, scaling=s, metric=m, weights=w) for s, m, w in product(scalings, GRID_METRICS, WEIGHTS)]


def score_setups(split: Split, specs: Sequence[ModelSpec], k_max: int, measure: Measure) -> SetupGrid:
    """Set-ups that stand together and share a space share its fit; those that share a metric too, its search."""
    data, k_max = split.data, capped_k(k_max, split.folds)
    spaces = [(space, list(alike)) for space, alike in groupby(specs, key=_space_of)]

    def tally_all(fold: Fold) -> list[Tallies]:
        tallies = []
        for space, alike in progress.steps(spaces):
            model = fit_model(data, space, fold.fit)
            points = model.points_of(fold.score)
            for metric, votes in groupby(alike, key=lambda spec: replace(model.space, spec=spec).metric):
                trial = Trial(fold, nearest(model.train, points, k_max, metric))
                tallies += [trial.tally(task_of(data, spec), measure, data.y) for spec in votes]
        return tallies

    by_fold = each_fold(data, split.folds, tally_all, passes=len(specs), learns=any(spec.learns for spec in specs))
    scores = [gather(split.folds, tallies).mean(measure) for tallies in zip(*by_fold, strict=True)]
    return SetupGrid(tuple(specs), frozen(np.array(scores)), measure)


def score_the_picking(
    split: Split, inner: SplitPlan, specs: Sequence[ModelSpec], k_max: int, measure: Measure
) -> float:
    """Each fold is scored by the set-up that wins on the other folds' rows, cross-validated by the `inner` plan."""

    def tally(fold: Fold) -> Tallies:
        winner, k, _ = score_setups(replace(split.inside(fold), plan=inner), specs, k_max, measure).ranking[0]
        model = fit_model(split.data, winner, fold.fit)
        return model.task.tally(model.predict(model.points_of(fold.score), k), split.data.y[fold.score])

    return float(
        gather(split.folds, each_fold(split.data, split.folds, tally, passes=len(specs), learns=True)).mean(measure)[0]
    )


def _space_of(spec: ModelSpec) -> ModelSpec:
    return replace(spec.for_search, metric="gower" if spec.metric == "gower" else "euclidean")
