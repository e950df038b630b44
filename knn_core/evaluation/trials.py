"""The one evaluation path: fit on a fold's rows, search once, count for every k."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.data import Dataset
from knn_core.engine import pool
from knn_core.engine.search import Neighbors, require_k
from knn_core.errors import KnnError
from knn_core.evaluation.uncertainty import score
from knn_core.model import fit_model
from knn_core.spec import ModelSpec
from knn_core.splits import Fold
from knn_core.tasks.vote import Counts, count_every_k

Result = TypeVar("Result")

_MOST_NEIGHBOURS = 100_000_000  # 1.6 GB


@dataclass(frozen=True, eq=False)
class Trial:
    """A fold's neighbours. Any weighting, tie rule or set of labels can vote on them."""

    fold: Fold
    neighbors: Neighbors

    def count(self, data: Dataset, spec: ModelSpec, training_labels: Ints | None = None) -> Counts:
        labels = (data.y if training_labels is None else training_labels)[self.fold.fit]
        return count_every_k(self.neighbors, labels, data.y[self.fold.score], len(data.classes), spec)


def run_trial(data: Dataset, spec: ModelSpec, fold: Fold, k_max: int, *, leak: bool = False) -> Trial:
    if len(fold.score) * k_max > _MOST_NEIGHBOURS:
        raise KnnError(f"{k_max} neighbours for each of {len(fold.score):,} rows is too many to hold. Lower k.")
    model = fit_model(data, spec, fold.fit, leak=leak)
    return Trial(fold, model.neighbors(model.points_of(fold.score), k_max))


def each_fold(data: Dataset, folds: Sequence[Fold], task: Callable[[Fold], Result], *, passes: int = 1) -> list[Result]:
    fit, scored = len(folds[0].fit), len(folds[0].score)
    return pool.run_each(task, folds, cost=passes * (scored + 100) * fit * (data.X.shape[1] + 6))


def capped_k(k_max: int, folds: Sequence[Fold]) -> int:
    """k can be no larger than the smallest set of rows that is fitted on."""
    capped = min(k_max, *(len(fold.fit) for fold in folds))
    require_k(capped, len(folds[0].fit))
    return capped


@dataclass(frozen=True, eq=False)
class FoldCounts:
    """Counts with a leading axis of batches: the folds, or leave-one-out's rows gathered into folds."""

    counts: Counts
    pooled: bool  # a single row has no balanced accuracy, so leave-one-out scores all rows together

    @property
    def total(self) -> Counts:
        return Counts(*(part.sum(axis=0) for part in self.counts))

    def by_fold(self, measure: str) -> Floats:
        return score(self.counts, measure)

    def mean(self, measure: str) -> Floats:
        return score(self.total, measure) if self.pooled else self.by_fold(measure).mean(axis=0)


def gather(folds: Sequence[Fold], counts: Sequence[Counts]) -> FoldCounts:
    parts = [np.array(part) for part in zip(*counts, strict=True)]
    pooled = folds[-1].batch + 1 < len(folds)
    if pooled:
        starts = np.flatnonzero(np.diff([fold.batch for fold in folds], prepend=-1))
        parts = [np.add.reduceat(part, starts) for part in parts]
    return FoldCounts(Counts(*parts), pooled)


def cross_validate(
    data: Dataset, spec: ModelSpec, folds: Sequence[Fold], k_max: int, *, leak: bool = False
) -> FoldCounts:
    k_max = capped_k(k_max, folds)
    return gather(folds, each_fold(data, folds, lambda f: run_trial(data, spec, f, k_max, leak=leak).count(data, spec)))
