"""The one evaluation path: fit on a fold's rows, search once, tally for every k."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import add
from typing import TypeVar

import numpy as np

from knn_core import ks
from knn_core.arrays import Floats, Targets
from knn_core.data.rows import Rows
from knn_core.engine import pool
from knn_core.engine.search import Neighbors
from knn_core.errors import KnnError
from knn_core.evaluation.uncertainty import scores_without_each
from knn_core.lazy import cached_property
from knn_core.model import fit_model
from knn_core.spec import ModelSpec
from knn_core.splits import Fold
from knn_core.tasks import Measure, Task, task_of
from knn_core.tasks.tallies import Tallies

Result = TypeVar("Result")

_MOST_NEIGHBORS = 100_000_000  # 1.6 GB
_PATIENCE = 25


@dataclass(frozen=True, eq=False)
class Trial:
    """A fold's neighbours. Any rule of the vote, and any targets, can be tallied on them."""

    fold: Fold
    neighbors: Neighbors

    def tally(self, task: Task, measure: Measure, y: Targets, training_y: Targets | None = None) -> Tallies:
        targets = (y if training_y is None else training_y)[self.fold.fit]
        return task.tally_every_k(self.neighbors, targets, y[self.fold.score], measure)


def run_trial(data: Rows, spec: ModelSpec, fold: Fold, k_max: int, *, leak: bool = False) -> Trial:
    if len(fold.score) * k_max > _MOST_NEIGHBORS:
        raise KnnError(f"{k_max} neighbours for each of {len(fold.score):,} rows is too many to hold. Lower k.")
    model = fit_model(data, spec, fold.fit, leak=leak)
    return Trial(fold, model.neighbors(model.points_of(fold.score), k_max))


def run_trials(data: Rows, spec: ModelSpec, folds: Sequence[Fold], k_max: int) -> tuple[Trial, ...]:
    k_max = capped_k(k_max, folds)
    return tuple(each_fold(data, folds, lambda fold: run_trial(data, spec, fold, k_max), learns=spec.learns))


def each_fold(
    data: Rows, folds: Sequence[Fold], job: Callable[[Fold], Result], *, passes: int = 1, learns: bool = False
) -> list[Result]:
    """`passes` counts the job's searches; `learns` says that it also fits one of scikit-learn's slow models."""
    fit, scored = len(folds[-1].fit), len(folds[-1].score)
    cost = passes * (scored + 100) * fit * (data.X.shape[1] + 6)
    # Those use one core, so such folds run side by side unless their searches would keep a Stop waiting for seconds.
    return pool.run_each(job, folds, cost=max(cost / _PATIENCE, pool.WORTH_A_THREAD) if learns else cost)


def capped_k(k_max: int, folds: Sequence[Fold]) -> int:
    """k can be no larger than the smallest set of rows that is fitted on."""
    return ks.capped(k_max, min(len(fold.fit) for fold in folds))


@dataclass(frozen=True, eq=False)
class FoldTallies:
    """The tallies of each fold; leave-one-out's single rows are gathered into as many batches."""

    batches: tuple[Tallies, ...]
    singly: bool

    @cached_property
    def total(self) -> Tallies:
        return reduce(add, self.batches)

    def mean(self, measure: Measure) -> Floats:
        """(ks,) the mean over the folds. Where a fold is too small to have a score, all rows are scored together."""
        if self.are_pooled(measure):
            return measure.score(self.total)
        return self.by_fold(measure).mean(axis=0)

    def by_fold(self, measure: Measure) -> Floats:
        """(batches, ks). A fold too small to have a score is judged by what it adds to the others'."""
        if (count := len(self.batches)) == 1 or self._are_sound(measure):
            return np.array([measure.score(batch) for batch in self.batches])
        return count * measure.score(self.total) - (count - 1) * scores_without_each(self.batches, measure)

    def are_pooled(self, measure: Measure) -> bool:
        return self.singly or not self._are_sound(measure)

    def _are_sound(self, measure: Measure) -> bool:
        return all(map(measure.is_sound_on, self.batches))


def gather(folds: Sequence[Fold], tallies: Sequence[Tallies]) -> FoldTallies:
    by_batch = groupby(zip(folds, tallies, strict=True), key=lambda pair: pair[0].batch)
    batches = tuple(reduce(add, (tally for _, tally in pairs)) for _, pairs in by_batch)
    return FoldTallies(batches, len(batches) < len(folds))


def cross_validate(
    data: Rows, spec: ModelSpec, folds: Sequence[Fold], k_max: int, measure: Measure, *, leak: bool = False
) -> FoldTallies:
    """Each fold's neighbours are tallied and let go, so memory holds few folds at a time."""
    k_max, task = capped_k(k_max, folds), task_of(data, spec)

    def tally(fold: Fold) -> Tallies:
        return run_trial(data, spec, fold, k_max, leak=leak).tally(task, measure, data.y)

    return gather(folds, each_fold(data, folds, tally, learns=spec.learns))
