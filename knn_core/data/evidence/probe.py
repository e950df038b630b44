"""A small k-NN experiment: does the score fall when rows that belong together are held out together?"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core.arrays import Floats, Ints, Targets
from knn_core.columns.column import Column
from knn_core.data.identical import groups_to_hold, row_ids
from knn_core.engine.search import nearest
from knn_core.lazy import cached_property

FOLDS = 5
FEWEST_ROWS = 40
MOST_ROWS, MOST_CELLS = 2000, 600_000
RUN = 50  # rows that are sampled together, since a thin sample would part every row from its like
LEAST_EXCESS = 0.08  # of rows whose nearest neighbour belongs with them, beyond chance
LEAST_FALL = 0.02
KS = np.array([1, 3, 5, 9, 15, 25])


@dataclass(frozen=True)
class Fall:
    """The best cross-validated score with shuffled folds, and with folds that keep rows together."""

    measure: str
    shuffled: float
    held_out: float
    error: float  # the standard error of their difference
    n_rows: int

    def exceeds(self, least: float) -> bool:
        return self.shuffled - self.held_out > max(least, 2 * self.error)

    def sentence(self, unseen: str) -> str:
        return (
            f"Shuffled, this would score {self.shuffled:.2f}; on unseen {unseen} it scores {self.held_out:.2f} "
            f"({self.measure} in a quick check on {self.n_rows:,} rows)."
        )


@dataclass(frozen=True, eq=False)
class Probe:
    """Some distinct rows of a dataset, in the order that is under suspicion."""

    places: Ints  # in the dataset
    X: Floats
    is_category: np.ndarray  # (features,)
    y: Targets
    has_classes: bool

    @classmethod
    def of(cls, features: list[Column], target: Column, order: Ints | None = None) -> "Probe":
        """`order` is of all the rows; without one, it is the file's."""
        places = sampled_runs(len(target.values), len(features))
        places = places if order is None else order[places]
        X = np.column_stack([column.values[places] for column in features])
        if (copies := groups_to_hold(row_ids(X, []))) is not None:
            firsts = np.unique(copies, return_index=True)[1]
            places, X = places[firsts], X[firsts]
        y = target.values[places] if target.labels is None else target.values[places].astype(np.int64)
        is_category = np.array([column.labels is not None for column in features])
        return cls(places, X, is_category, y, target.labels is not None)

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def can_judge(self) -> bool:
        return self.n_rows >= FEWEST_ROWS and self.X.shape[1] > 0 and bool(np.ptp(self.y))

    @property
    def strata(self) -> Ints:
        return self.y if self.has_classes else np.zeros(self.n_rows, np.int64)

    def without(self, features: Ints) -> "Probe":
        return replace(self, X=np.delete(self.X, features, axis=1), is_category=np.delete(self.is_category, features))

    @cached_property
    def nearest_other(self) -> Ints:
        """(rows,) each row's nearest other row; among equals, any."""
        found = self._neighbours(self._shuffle, np.arange(self.n_rows), 2)
        return np.where(found[:, 0] == np.arange(self.n_rows), found[:, 1], found[:, 0])

    def fall(self, folds: Ints) -> Fall:
        """From shuffled folds to these: a fold's number for each row."""
        shuffled, held_out = self._merits(self._shuffle % FOLDS), self._merits(folds)
        measure = "R²" if not self.has_classes else "balanced accuracy" if self._is_lopsided else "accuracy"
        error = (shuffled - held_out).std() / np.sqrt(self.n_rows)
        return Fall(measure, float(shuffled.mean()), float(held_out.mean()), float(error), self.n_rows)

    @cached_property
    def _shuffle(self) -> Ints:
        return np.random.default_rng(0).permutation(self.n_rows)

    @property
    def _is_lopsided(self) -> bool:
        return bool(np.bincount(self.y).max() > 0.8 * self.n_rows)

    @cached_property
    def _points(self) -> Floats:
        """Scaled over all of the sample, which favours neither kind of fold."""
        numbers = self.X[:, ~self.is_category]
        known = np.maximum(1, (~np.isnan(numbers)).sum(axis=0))
        numbers = np.nan_to_num(numbers - np.nansum(numbers, axis=0) / known)
        numbers /= np.where(np.ptp(numbers, axis=0) > 0, np.ptp(numbers, axis=0), np.inf)
        numbers /= np.where(numbers.any(axis=0), numbers.std(axis=0), 1)
        codes = (pd.factorize(values, use_na_sentinel=False)[0] for values in self.X[:, self.is_category].T)
        return np.hstack([numbers, *(each[:, None] == np.arange(each.max() + 1) for each in codes)])

    def _neighbours(self, fit: Ints, scored: Ints, k: int) -> Ints:
        return fit[nearest(self._points[fit], self._points[scored], k).indices]

    def _merits(self, folds: Ints) -> Floats:
        """(rows,) what each row adds to the best k's score, so that their mean is that score."""
        ks = KS[self.n_rows - np.bincount(folds).max() >= KS]
        targets = np.empty((self.n_rows, ks[-1]), self.y.dtype)
        for fold in np.unique(folds):
            fit = self._shuffle[folds[self._shuffle] != fold]
            targets[folds == fold] = self.y[self._neighbours(fit, np.flatnonzero(folds == fold), ks[-1])]
        merits = np.array([self._merit(targets[:, :k]) for k in ks])
        return np.asarray(merits[merits.mean(axis=1).argmax()])

    def _merit(self, targets: Targets) -> Floats:
        if not self.has_classes:
            return np.asarray(1 - ((targets.mean(axis=1) - self.y) / self.y.std()) ** 2)
        sizes = np.bincount(self.y)
        cells = np.arange(self.n_rows)[:, None] * len(sizes) + targets
        votes = np.bincount(cells.ravel(), minlength=self.n_rows * len(sizes)).reshape(self.n_rows, -1)
        weights = self.n_rows / np.count_nonzero(sizes) / sizes[self.y] if self._is_lopsided else 1.0
        return np.asarray((votes.argmax(axis=1) == self.y) * weights)


def sampled_runs(n_rows: int, n_features: int) -> Ints:
    """Positions in runs that are spread evenly over the rows; all of them where they are few."""
    most = int(np.clip(MOST_CELLS // max(1, n_features), 10 * RUN, MOST_ROWS))
    if n_rows <= most:
        return np.arange(n_rows)
    return (np.linspace(0, n_rows - RUN, most // RUN).astype(np.int64)[:, None] + np.arange(RUN)).ravel()


def beyond_chance(share: float, chance: float, n_rows: int, least: float = LEAST_EXCESS) -> bool:
    """Whether so many more rows than by chance have a nearest neighbour that belongs with them."""
    return share - chance > max(least, 5 * np.sqrt(chance * (1 - chance) / n_rows))
