"""What each feature does: its share of the distance, its importance, and how many are worth keeping."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from knn_core import ks, progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.sweep import Sweep, sweep_folds
from knn_core.evaluation.trials import Trial, capped_k, cross_validate, each_fold, gather
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import K, ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks import MeasureName, task_of
from knn_core.tasks.tallies import Tallies

MOST_SHUFFLES = 64


def distance_shares(data: Rows, spec: ModelSpec, plan: SplitPlan) -> pd.DataFrame:
    """Each feature's range, and its share of the distance between random training rows, raw and scaled."""
    train = split_rows(data, plan).train
    table = pd.DataFrame(data.X[train]).agg(["min", "max"]).T.set_axis(["lowest", "highest"], axis=1)
    table[[names is not None for names in data.categories]] = np.nan
    table.insert(0, "feature", data.features)
    a, b = np.random.default_rng(plan.seed).integers(len(train), size=(2, 2000))
    plain = replace(spec, reduce="none", learn="none", metric="manhattan" if spec.metric == "gower" else spec.metric)
    for column, each in (
        ("raw_share", replace(plain, scaling="none")),
        ("scaled_share", replace(plain, scaling=spec.scaling_when_on)),
    ):
        model = fit_model(data, each, train)
        table[column] = model.space.distance_shares(model.train[a], model.train[b])
    return table.sort_values("raw_share", ascending=False, ignore_index=True)


def learned_weights(data: Rows, spec: ModelSpec, plan: SplitPlan) -> pd.DataFrame:
    """How much a learned distance stretches each feature, against the one that it stretches most."""
    space = fit_model(data, spec, split_rows(data, plan).train).space
    (names, sources), learned = replace(space, steps=space.steps[:-1]).parts, space.steps[-1]
    stretch = np.bincount(sources, learned.stretch, len(names)) / np.maximum(
        np.bincount(sources, minlength=len(names)), 1
    )
    table = pd.DataFrame({"feature": names, "weight": stretch / stretch.max()})
    return table[stretch > 0].sort_values("weight", ascending=False, ignore_index=True, kind="stable")


def best_features(data: Rows, spec: ModelSpec, plan: SplitPlan, count: int) -> list[str]:
    """Those that selection keeps, judged on all the training rows."""
    names, sources = fit_model(
        data, replace(spec, reduce="select", keep=count, learn="none"), split_rows(data, plan).train
    ).space.parts
    return [names[j] for j in np.unique(sources)]


def repeats_for(data: Rows) -> int:
    """The more rows are scored, the less one shuffle differs from the next."""
    return 3 if data.X.size <= 20_000 else 1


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
        return replace(self, k=ks.searched(k, self.drops.shape[2]))

    def to_frame(self) -> pd.DataFrame:
        drops = self.drops[:, :, self.k - 1]
        table = pd.DataFrame({"feature": self.features, "drop": drops.mean(axis=1), "spread": drops.std(axis=1)})
        return table.sort_values("drop", ascending=False, ignore_index=True, kind="stable")

    def _summary(self) -> str:
        return f"k={self.k}, first: {self.to_frame().feature[0]!r}"


def permutation_importance(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k: int = K,
    *,
    repeats: int = 3,
    measure: MeasureName | None = None,
) -> Importance:
    """How much worse the score gets when one feature is shuffled among each fold's scored rows.

    Past MOST_SHUFFLES features, one alone moves nothing, so runs of adjacent features are shuffled together.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`.
    k : int
    repeats : int
        How often each feature is shuffled.

    Returns
    -------
    Importance
        With `drops` of shape (features, folds, ks).
    """
    # A single left-out row has no other to swap with.
    folds = split_rows(data, replace(plan, scheme="kfold") if plan.scheme == "loo" else plan).folds
    k, n_features = capped_k(k, folds), len(data.features)
    groups = np.array_split(np.arange(n_features), min(n_features, MOST_SHUFFLES))
    task = task_of(data, spec)
    judge = task.measure(measure)

    def tally_all(fold: Fold) -> list[Tallies]:
        model, X = fit_model(data, spec, fold.fit), data.X[fold.score]
        orders, copies = shuffles(plan.seed, len(X), repeats), Fold(fold.fit, np.tile(fold.score, repeats))
        return [
            Trial(copies, model.neighbors(model.space.points(_shuffled(X, group, orders)), k)).tally(
                task, judge, data.y
            )
            for group in progress.steps(groups)
        ]

    intact = cross_validate(data, spec, folds, k, judge).by_fold(judge)
    by_feature = zip(*each_fold(data, folds, tally_all, passes=repeats * len(groups)), strict=True)
    drops = judge.merit(np.array([intact - gather(folds, tallies).by_fold(judge) for tallies in by_feature]))
    drops[np.abs(drops) < 1e-9 * np.abs(intact)] = 0  # the same errors, summed in another order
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
        return replace(self, k=ks.searched(k, len(self.everything.ks)))

    @property
    def scores(self) -> Floats:
        return np.array([sweep.score_at(self.k) for sweep in self.sweeps])

    @property
    def best_count(self) -> int:
        return self.counts[int(self.everything.measure.are_best(self.scores).argmax())]

    @property
    def best(self) -> Sweep:
        return self.sweeps[self.counts.index(self.best_count)]

    @property
    def best_keeps_all(self) -> bool:
        return self.best is self.everything

    @property
    def best_against_all(self) -> Comparison:
        return Comparison(self.best, self.everything, self.k)

    def to_frame(self) -> pd.DataFrame:
        spread = [sweep.spread[self.k - 1] for sweep in self.sweeps]
        return pd.DataFrame({"kept": self.counts, "score": self.scores, "spread": spread})

    def _summary(self) -> str:
        return f"{self.reduce}, k={self.k}, best_count={self.best_count}, score={self.best.score_at(self.k):.4f}"


def keep_curve(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k: int = K,
    *,
    reduce: Literal["select", "pca"] = "select",
    measure: MeasureName | None = None,
) -> KeepCurve:
    """The score against how many features or components are kept. They are chosen afresh inside each fold.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`.
    k : int
    reduce : "select" or "pca"

    Returns
    -------
    KeepCurve
        With `counts` and `scores` of the same length, and the `best_count`.
    """
    split, most = split_rows(data, plan), len(data.features)
    counts = tuple(np.unique(np.geomspace(1, most, 12).round().astype(int)).tolist())
    specs = [replace(spec, reduce=reduce, keep=count) for count in counts]
    if reduce == "pca":  # to select every feature is to keep them all, but components are other columns
        specs.append(replace(spec, reduce="none"))
    sweeps = [sweep_folds(split, split.folds, each, k, measure) for each in progress.steps(specs)]
    return KeepCurve(reduce, sweeps[-1].capped(k), counts, tuple(sweeps[: len(counts)]), sweeps[-1])
