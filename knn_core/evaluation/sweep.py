"""Scores against k."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data import Dataset
from knn_core.evaluation.trials import FoldCounts, cross_validate
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import REPEATS, Fold, Split, SplitPlan, sample_for, split_rows

_EQUAL = 1e-12  # means of the same fold scores in another order differ by rounding
OFTEN_TIED = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Record):
    folds: FoldCounts
    measure: str = "accuracy"
    rounds: int = 1  # how often each row was scored

    @cached_property
    def scores(self) -> Floats:
        return frozen(self.folds.mean(self.measure))

    @cached_property
    def fold_scores(self) -> Floats:
        """(folds, ks)"""
        return frozen(self.folds.by_fold(self.measure))

    @property
    def ks(self) -> Ints:
        return np.arange(1, len(self.scores) + 1)

    @property
    def spread(self) -> Floats:
        """The standard deviation over the folds. It is not a confidence interval."""
        return self.fold_scores.std(axis=0)

    @property
    def best_score(self) -> float:
        return float(self.scores.max())

    @property
    def tied_best(self) -> Ints:
        return self.ks[self.scores >= self.best_score - _EQUAL]

    @property
    def best_k(self) -> int:
        return int(self.tied_best[0])

    @property
    def worst_k(self) -> int:
        return int(self.ks[self.scores.argmin()])

    @property
    def n_folds(self) -> int:
        return len(self.fold_scores) // self.rounds

    @property
    def plateau(self) -> Ints:
        """Every k within one standard error of the best."""
        at_best = self.fold_scores[:, self.best_k - 1]
        error = at_best.std(ddof=1) / math.sqrt(self.n_folds) if len(at_best) > 1 else 0
        return self.ks[self.scores >= self.best_score - error - _EQUAL]

    @property
    def rows_scored(self) -> int:
        return int(self.folds.counts.actual.sum()) // self.rounds

    @property
    def row_worth(self) -> float:
        """What one more row right adds to the accuracy."""
        return 1 / self.rows_scored

    @property
    def tie_shares(self) -> Floats:
        return self.folds.counts.tied.sum(axis=0) / self.folds.counts.actual.sum()

    @property
    def often_tied(self) -> Ints:
        return self.ks[self.tie_shares >= OFTEN_TIED]

    def capped(self, k: int) -> int:
        """k, or the largest k that was searched. Scores "at k" are at this one."""
        return min(k, len(self.scores))

    def score_at(self, k: int) -> float:
        return float(self.scores[self.capped(k) - 1])

    def fold_scores_at(self, k: int) -> Floats:
        return self.fold_scores[:, self.capped(k) - 1]

    def measured_by(self, measure: str) -> "Sweep":
        """The same votes under another measure; nothing is searched again."""
        return replace(self, measure=measure)

    def to_frame(self) -> pd.DataFrame:
        columns = {self.measure: self.scores, "spread": self.spread, "tied_votes": self.tie_shares}
        return pd.DataFrame({"k": self.ks, **columns, "on_plateau": np.isin(self.ks, self.plateau)})

    def _summary(self) -> str:
        return f"k=1..{len(self.scores)}, best_k={self.best_k}, {self.measure}={self.best_score:.4f}"


def sweep_k(
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = 50,
    *,
    measure: str = "accuracy",
    leak: bool = False,
) -> Sweep:
    """The cross-validated score for k = 1..k_max, on the training rows alone.

    k stops at the size of the smallest training fold. `leak` fits the scaler before the split.
    """
    split = split_rows(data, plan)
    return as_sweep(cross_validate(data, spec, split.folds, k_max, leak=leak), split, measure)


def as_sweep(counts: FoldCounts, split: Split, measure: str = "accuracy") -> Sweep:
    return Sweep(counts, measure, REPEATS if split.plan.scheme == "repeated" else 1)


def sweep_training_rows(data: Dataset, spec: ModelSpec, plan: SplitPlan, k_max: int) -> Sweep:
    """The score on the very rows that the model holds, each counting as its own neighbour."""
    train = split_rows(data, plan).train
    return Sweep(cross_validate(data, spec, [Fold(train, train[: plan.max_scored])], k_max))


def sweep_test_rows(data: Dataset, spec: ModelSpec, plan: SplitPlan, k_max: int) -> Sweep:
    """The test score for every k: to look at after k is chosen, never to choose it."""
    return Sweep(cross_validate(data, spec, [split_rows(data, plan).test_fold], k_max))


@dataclass(frozen=True, eq=False, repr=False)
class SplitLuck(Record):
    seeds: Ints
    best_ks: Ints
    cv_scores: Floats
    test_scores: Floats  # at each seed's own best k
    test_scores_at_1: Floats

    def to_frame(self) -> pd.DataFrame:
        scores = {"cv": self.cv_scores, "test": self.test_scores, "test_at_k_1": self.test_scores_at_1}
        return pd.DataFrame({"seed": self.seeds, "best_k": self.best_ks, **scores})

    def _summary(self) -> str:
        return f"{len(self.seeds)} seeds, test {self.test_scores.min():.4f} to {self.test_scores.max():.4f}"


def split_luck(
    data: Dataset,
    spec: ModelSpec,
    plan: SplitPlan,
    k_max: int = 50,
    *,
    seeds: int = 30,
    measure: str = "accuracy",
) -> SplitLuck:
    """Choose k and test it, afresh for each of several seeds."""
    data, rows = sample_for(data, plan), []
    for seed in progress.steps([(plan.seed + turn) % 2**31 for turn in range(seeds)]):
        split = split_rows(data, replace(plan, seed=seed))
        sweep = as_sweep(cross_validate(data, spec, split.folds, k_max), split, measure)
        tested = cross_validate(data, spec, [split.test_fold], sweep.best_k).mean(measure)
        rows.append((seed, sweep.best_k, sweep.best_score, tested[-1], tested[0]))
    return SplitLuck(*(frozen(np.array(column)) for column in zip(*rows, strict=True)))
