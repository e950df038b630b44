"""Scores against k."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xxhash

from knn_core import ks
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.evaluation.trials import FoldTallies, cross_validate
from knn_core.lazy import cached_property
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import REPEATS, Fold, Split, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, Task, task_of

OFTEN_TIED = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Record):
    """A score for each k from 1 up.

    Attributes
    ----------
    ks, scores, spread : arrays of shape (ks,)
    best_k : int
        The smallest k with the best score, in the measure's direction.
    plateau : array
        Every k within one standard error of the best.
    """

    folds: FoldTallies
    task: Task
    measure: Measure
    rounds: int  # how often each row was scored
    cases: int  # of those scored: how many can be right or wrong apart from each other
    fingerprint: str  # of the rows in each fold and their targets; equal ones can be compared fold by fold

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
        return self.score_at(self.best_k)

    @property
    def tied_best(self) -> Ints:
        return self.ks[self.measure.are_best(self.scores)]

    @property
    def best_k(self) -> int:
        return int(self.tied_best[0])

    @property
    def worst_k(self) -> int:
        return int(self.ks[self.measure.merit(self.scores).argmin()])

    @property
    def n_folds(self) -> int:
        return len(self.folds.batches) // self.rounds

    @property
    def plateau(self) -> Ints:
        at_best = self.fold_scores_at(self.best_k)
        error = at_best.std(ddof=1) / math.sqrt(self.n_folds) if len(at_best) > 1 else 0
        return self.ks[abs(self.scores - self.best_score) <= error + 1e-12 * abs(self.best_score)]

    @property
    def rows_scored(self) -> int:
        return self.folds.total.n // self.rounds

    @property
    def tie_shares(self) -> Floats:
        return self.folds.total.tied / self.folds.total.n

    @property
    def often_tied(self) -> Ints:
        return self.ks[self.tie_shares >= OFTEN_TIED]

    def capped(self, k: int) -> int:
        """k, or the largest k that was searched."""
        return ks.capped(k, len(self.scores))

    def score_at(self, k: int) -> float:
        """The score at a k that was searched."""
        return float(self.scores[ks.searched(k, len(self.scores)) - 1])

    def fold_scores_at(self, k: int) -> Floats:
        """(folds,) the scores at a k that was searched."""
        return self.fold_scores[:, ks.searched(k, len(self.scores)) - 1]

    def measured_by(self, measure: MeasureName) -> "Sweep":
        """The same predictions under another measure; nothing is searched again."""
        return replace(self, measure=self.task.measure(measure))

    def to_frame(self) -> pd.DataFrame:
        """A row for each k."""
        columns = {self.measure.name: self.scores, "spread": self.spread}
        ties = {"tied_votes": self.tie_shares} if self.task.votes else {}
        return pd.DataFrame({"k": self.ks, **columns, **ties, "on_plateau": np.isin(self.ks, self.plateau)})

    def _summary(self) -> str:
        return f"k=1..{len(self.scores)}, best_k={self.best_k}, {self.measure.name}={self.best_score:.4f}"


def sweep_k(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = K_MAX,
    *,
    measure: MeasureName | None = None,
    leak: bool = False,
) -> Sweep:
    """The cross-validated score for every k, from one search. It never sees the test rows.

    Parameters
    ----------
    data : Dataset
    spec : ModelSpec
    plan : SplitPlan
    k_max : int
        The largest k. It is capped at the size of the smallest training fold.
    measure : str, optional
        For classes "accuracy" (the default), "balanced_accuracy", "macro_f1", "precision", "recall", "f1" or "auc";
        for an amount "rmse" (the default), "mae" or "r2".
    leak : bool
        Fit the scaler before the split, to show what that mistake does.

    Returns
    -------
    Sweep

    Examples
    --------
    >>> import knn_core as knn
    >>> knn.sweep_k(knn.load_sample("diabetes"))
    Sweep(k=1..50, best_k=12, rmse=56.2472)
    """
    split = split_rows(data, plan)
    return sweep_folds(split, split.folds, spec, k_max, measure, leak=leak)


def sweep_training_rows(
    data: Rows, spec: ModelSpec, plan: SplitPlan, k_max: int = K_MAX, *, measure: MeasureName | None = None
) -> Sweep:
    """The score on the very rows that the model holds, each counting as its own neighbour."""
    split = split_rows(data, plan)
    return sweep_folds(split, [Fold(split.train, split.train[: plan.max_scored])], spec, k_max, measure)


def sweep_folds(
    split: Split, folds: Sequence[Fold], spec: ModelSpec, k_max: int, measure: str | None, *, leak: bool = False
) -> Sweep:
    task = task_of(split.data, spec)
    tallies = cross_validate(split.data, spec, folds, k_max, task.measure(measure), leak=leak)
    return as_sweep(tallies, split, folds, task, measure)


def as_sweep(tallies: FoldTallies, split: Split, folds: Sequence[Fold], task: Task, measure: str | None) -> Sweep:
    rows = np.concatenate([fold.score for fold in folds])
    parts = split.data.lines[rows], split.data.y[rows], np.array([len(fold.score) for fold in folds])
    fingerprint = xxhash.xxh3_64_hexdigest(b"".join(part.tobytes() for part in parts))
    return Sweep(tallies, task, task.measure(measure), rounds_of(split, folds), split.count_cases(rows), fingerprint)


def rounds_of(split: Split, folds: Sequence[Fold]) -> int:
    return REPEATS if split.plan.scheme == "repeated" and len(folds) > 1 else 1
