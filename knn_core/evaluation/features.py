"""What each feature does: its share of the distance, its importance, and how many are worth keeping."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data import Dataset
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.sweep import Sweep, as_sweep
from knn_core.evaluation.trials import Trial, capped_k, cross_validate, each_fold, gather
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks.vote import Counts

MOST_SHUFFLES = 64


def distance_shares(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> pd.DataFrame:
    """Each feature's range, and its share of the distance between random training rows, raw and scaled."""
    train = split_rows(data, plan).train
    table = pd.DataFrame(data.X[train]).agg(["min", "max"]).T.set_axis(["lowest", "highest"], axis=1)
    table[[names is not None for names in data.categories]] = np.nan
    table.insert(0, "feature", data.features)
    a, b = np.random.default_rng(plan.seed).integers(len(train), size=(2, 2000))
    for column, scaling in (("raw_share", "none"), ("scaled_share", spec.scaling_when_on)):
        model = fit_model(data, replace(spec, scaling=scaling, reduce="none"), train)
        table[column] = model.distance_shares(model.train[a], model.train[b])
    return table.sort_values("raw_share", ascending=False, ignore_index=True)


def shuffles(seed: int, rows: int, repeats: int) -> Ints:
    """(repeats, rows) the orders in which a feature's values are handed round."""
    rng = np.random.default_rng(seed)
    return np.array([rng.permutation(rows) for _ in range(repeats)])


@dataclass(frozen=True, eq=False, repr=False)
class Importance(Record):
    features: tuple[str, ...]
    k: int
    drops: Floats  # (features, folds, ks)

    def at(self, k: int) -> "Importance":
        return replace(self, k=min(k, self.drops.shape[2]))

    def to_frame(self) -> pd.DataFrame:
        drops = self.drops[:, :, self.k - 1]
        table = pd.DataFrame({"feature": self.features, "drop": drops.mean(axis=1), "spread": drops.std(axis=1)})
        return table.sort_values("drop", ascending=False, ignore_index=True, kind="stable")

    def _summary(self) -> str:
        return f"k={self.k}, first: {self.to_frame().feature[0]!r}"


def permutation_importance(
    data: Dataset,
    spec: ModelSpec,
    plan: SplitPlan,
    k: int = 5,
    *,
    repeats: int = 3,
    measure: str = "accuracy",
) -> Importance:
    """How far the score falls when one feature is shuffled among each fold's scored rows.

    Past MOST_SHUFFLES features, one alone moves nothing, so runs of adjacent features are shuffled together.
    """
    # A single left-out row has no other to swap with.
    folds = split_rows(data, replace(plan, scheme="kfold") if plan.scheme == "loo" else plan).folds
    k, n_features = capped_k(k, folds), len(data.features)
    groups = np.array_split(np.arange(n_features), min(n_features, MOST_SHUFFLES))

    def count_all(fold: Fold) -> list[Counts]:
        model, X = fit_model(data, spec, fold.fit), data.X[fold.score]
        orders, copies = shuffles(plan.seed, len(X), repeats), Fold(fold.fit, np.tile(fold.score, repeats))
        return [
            Trial(copies, model.neighbors(model.points(_shuffled(X, group, orders)), k)).count(data, spec)
            for group in progress.steps(groups)
        ]

    intact = cross_validate(data, spec, folds, k).by_fold(measure)
    by_feature = zip(*each_fold(data, folds, count_all, passes=repeats * len(groups)), strict=True)
    drops = np.array([intact - gather(folds, counts).by_fold(measure) for counts in by_feature])
    names = (" … ".join(data.features[j] for j in sorted({group[0], group[-1]})) for group in groups)
    return Importance(tuple(names), k, frozen(drops))


def _shuffled(X: Floats, features: Ints, orders: Ints) -> Floats:
    copies = np.tile(X, (len(orders), 1))
    copies[:, features] = X[np.ix_(orders.ravel(), features)]
    return copies


@dataclass(frozen=True, eq=False, repr=False)
class KeepCurve(Record):
    """The score against how many features or components are kept."""

    reduce: str
    k: int
    counts: tuple[int, ...]
    sweeps: tuple[Sweep, ...]
    everything: Sweep

    def at(self, k: int) -> "KeepCurve":
        return replace(self, k=self.everything.capped(k))

    @property
    def scores(self) -> Floats:
        return np.array([sweep.score_at(self.k) for sweep in self.sweeps])

    @property
    def best_count(self) -> int:
        return self.counts[int(self.scores.round(12).argmax())]

    @property
    def best_against_all(self) -> Comparison:
        return Comparison(self.sweeps[self.counts.index(self.best_count)], self.everything, self.k)

    def to_frame(self) -> pd.DataFrame:
        spread = [sweep.spread[self.k - 1] for sweep in self.sweeps]
        return pd.DataFrame({"kept": self.counts, "score": self.scores, "spread": spread})

    def _summary(self) -> str:
        return f"{self.reduce}, k={self.k}, best_count={self.best_count}, score={self.scores.max():.4f}"


def keep_curve(
    data: Dataset,
    spec: ModelSpec,
    plan: SplitPlan,
    k: int = 5,
    *,
    reduce: str = "select",
    measure: str = "accuracy",
) -> KeepCurve:
    """Features are selected, or components fitted, afresh inside each fold."""
    split, most = split_rows(data, plan), len(data.features)
    counts = tuple(np.unique(np.geomspace(1, most, 12).round().astype(int)).tolist())
    specs = [*(replace(spec, reduce=reduce, keep=count) for count in counts), replace(spec, reduce="none")]
    sweeps = [as_sweep(cross_validate(data, each, split.folds, k), split, measure) for each in progress.steps(specs)]
    return KeepCurve(reduce, sweeps[-1].capped(k), counts, tuple(sweeps[:-1]), sweeps[-1])
