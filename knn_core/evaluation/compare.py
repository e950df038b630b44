"""Paired comparisons of two set-ups, and the search over many."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, frozen
from knn_core.data import Dataset
from knn_core.engine.search import nearest
from knn_core.evaluation.sweep import Sweep
from knn_core.evaluation.trials import Trial, capped_k, cross_validate, each_fold, gather
from knn_core.evaluation.uncertainty import noise_margin
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import SCALINGS, WEIGHTS, ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks.vote import Counts

GRID_METRICS = ("euclidean", "manhattan", "chebyshev", "cosine")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Record):
    """Two sweeps over the same folds, compared at one k, or each at its own."""

    first: Sweep
    second: Sweep
    k: int
    second_k: int | None = None

    @property
    def scores(self) -> tuple[float, float]:
        return self.first.score_at(self.k), self.second.score_at(self.second_k or self.k)

    @property
    def difference(self) -> float:
        return self.scores[0] - self.scores[1]

    @property
    def margin(self) -> float:
        """Differences smaller than this could be luck."""
        differences = self.first.fold_scores_at(self.k) - self.second.fold_scores_at(self.second_k or self.k)
        return noise_margin(differences, self.first.n_folds, self.first.rows_scored)

    @property
    def is_clear(self) -> bool:
        return abs(self.difference) > self.margin

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"k": self.first.ks, "first": self.first.scores, "second": self.second.scores})

    def _summary(self) -> str:
        return f"k={self.first.capped(self.k)}, difference={self.difference:+.4f} ± {self.margin:.4f}"


@dataclass(frozen=True, eq=False, repr=False)
class SetupGrid(Record):
    specs: tuple[ModelSpec, ...]
    scores: Floats  # (specs, ks)

    @property
    def ranking(self) -> list[tuple[ModelSpec, int, float]]:
        """Each set-up with its best k and that score, best first; the plainer one first among equals."""
        rounded = self.scores.round(12)
        order = np.argsort(-rounded.max(axis=1), kind="stable")
        return [(self.specs[i], int(rounded[i].argmax()) + 1, float(self.scores[i].max())) for i in order]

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
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = 30,
    *,
    measure: str = "accuracy",
) -> SetupGrid:
    """Scaling × metric × weighting × k by cross-validation. The top score flatters: see `nested_score`."""
    return _grid(split_rows(data, plan), spec, k_max, measure)


def nested_score(
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = 30,
    *,
    measure: str = "accuracy",
) -> float:
    """What picking the best set-up is really worth: the pick is made again inside each fold."""
    split = split_rows(data, replace(plan, scheme="kfold"))
    scores = []
    for fold in progress.steps(split.folds):
        winner, k, _ = _grid(split.inside(fold), spec, k_max, measure).ranking[0]
        scores.append(cross_validate(data, winner, [fold._replace(batch=0)], k).mean(measure)[-1])
    return float(np.mean(scores))


def _grid(split: Split, spec: ModelSpec, k_max: int, measure: str) -> SetupGrid:
    data, k_max = split.data, capped_k(k_max, split.folds)
    # Scaling leaves categories alone, so without a number feature there is one scaling to try.
    scalings = SCALINGS if None in data.categories else (spec.scaling,)
    specs = [replace(spec, scaling=s, metric=m, weights=w) for s, m, w in product(scalings, GRID_METRICS, WEIGHTS)]

    def count_all(fold: Fold) -> list[Counts]:
        counts = []
        for scaling in progress.steps(scalings):
            model = fit_model(data, replace(spec, scaling=scaling), fold.fit)
            points = model.points_of(fold.score)
            for metric in progress.steps(GRID_METRICS):
                trial = Trial(fold, nearest(model.train, points, k_max, metric))
                counts += [trial.count(data, replace(spec, weights=weights)) for weights in WEIGHTS]
        return counts

    by_spec = zip(*each_fold(data, split.folds, count_all, passes=len(specs)), strict=True)
    return SetupGrid(tuple(specs), frozen(np.array([gather(split.folds, each).mean(measure) for each in by_spec])))
