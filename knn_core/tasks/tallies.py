"""All that any score needs, for k = 1, 2, ... Tallies of separate queries add up."""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Counts:
    right: Ints  # (ks, classes) queries of the class that were predicted as it
    predicted: Ints  # (ks, classes)
    actual: Ints  # (classes,)
    tied: Ints  # (ks,)
    interest: int
    # A ranking has no summary that adds up, so AUC keeps each query's share of the class of interest.
    shares: Floats | None = None  # (queries, ks)
    is_of_interest: Bools | None = None  # (queries,)

    @property
    def n(self) -> int:
        return int(self.actual.sum())

    @property
    def varies(self) -> bool:
        return int(np.count_nonzero(self.actual)) > 1

    def __add__(self, other: "Counts") -> "Counts":
        sums = (getattr(self, name) + getattr(other, name) for name in ("right", "predicted", "actual", "tied"))
        right, predicted, actual, tied = sums
        ranked = ("shares", "is_of_interest") if self.shares is not None else ()
        rankings = (np.concatenate([getattr(self, name), getattr(other, name)]) for name in ranked)
        return Counts(right, predicted, actual, tied, self.interest, *rankings)


@dataclass(frozen=True, eq=False)
class Errors:
    absolute: Floats  # (ks,) Σ|e|
    squared: Floats  # (ks,) Σe²
    n: int
    total: float  # Σy, with y centred so that its squares lose no precision
    total_squares: float  # Σy²

    @property
    def scatter(self) -> float:
        """The targets' sum of squares about their own mean."""
        return self.total_squares - self.total**2 / self.n

    @property
    def varies(self) -> bool:
        return self.scatter > 1e-12 * self.total_squares

    @property
    def tied(self) -> Ints:
        return np.zeros(len(self.squared), np.int64)

    def __add__(self, other: "Errors") -> "Errors":
        return Errors(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


Tallies = Counts | Errors
