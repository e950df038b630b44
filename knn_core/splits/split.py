"""Which rows train, which test, and how the training rows fall into folds."""

import math
import threading
import warnings
import weakref
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from knn_core.arrays import Ints, frozen
from knn_core.data.rows import Rows
from knn_core.errors import KnnError, require_choice

SCHEMES = ("kfold", "repeated", "loo")
REPEATS = 5
MOST_ROWS_LEFT_OUT_SINGLY = 1000
_warnings_lock = threading.Lock()
_SLOW_TO_SPLIT = 50_000
_last_split: weakref.WeakKeyDictionary[Rows, tuple["SplitPlan", tuple[Ints, ...]]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class SplitPlan:
    test_share: float = 0.3
    folds: int = 5
    seed: int = 0
    scheme: str = "kfold"  # or k-fold REPEATS times over, or leave-one-out
    stratify: bool = True
    group_identical: bool = True  # keep identical rows on one side of every split
    max_train: int | None = None  # for an estimate: use only this many training rows
    max_scored: int | None = None  # for an estimate: score only this many held-out rows

    def __post_init__(self) -> None:
        require_choice("scheme", self.scheme, SCHEMES)
        if not 0 <= self.test_share < 1:
            raise KnnError(f"The test share must be at least 0 and below 1, not {self.test_share}.")
        if self.folds < 2:
            raise KnnError(f"Cross-validation needs 2 folds or more, not {self.folds}.")
        if not 0 <= self.seed < 2**31:
            raise KnnError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {self.seed}.")


class Fold(NamedTuple):
    """Rows of the dataset to fit on and to score. Folds of one batch are scored together."""

    fit: Ints
    score: Ints
    batch: int = 0


@dataclass(frozen=True, eq=False)
class Split:
    data: Rows
    plan: SplitPlan
    units: Ints  # (rows,) the first row of each row's group: what is dealt out whole
    train_units: Ints
    train: Ints  # in the seeded shuffle that breaks ties
    test: Ints
    by: str = "rows"

    @property
    def test_fold(self) -> Fold:
        if not len(self.test):
            raise KnnError("No rows are held out for the test. Raise the test share.")
        return Fold(self.train, self.test[: self.plan.max_scored])

    @cached_property
    def folds(self) -> tuple[Fold, ...]:
        if len(self.train_units) < 2:
            raise KnnError("Cross-validation needs at least 2 different training rows. Add more rows.")
        rounds = REPEATS if self.plan.scheme == "repeated" else 1
        held_out = [units for turn in range(rounds) for units in self._deal(turn)]
        if self.plan.scheme == "loo":
            return self._left_out_singly(held_out)
        limit = self.plan.max_scored and math.ceil(self.plan.max_scored * rounds / len(held_out))
        return tuple(self._fold(units, batch, limit) for batch, units in enumerate(held_out))

    def inside(self, fold: Fold) -> "Split":
        """A split of one fold's rows, for nested cross-validation."""
        units = self.train_units[np.isin(self.train_units, self.units[fold.fit])]
        return replace(self, train_units=units, train=fold.fit, test=fold.score)

    def compact(self) -> "Split":
        """The same split of a dataset without the rows that an estimate never touches."""
        test = self.test[: self.plan.max_scored]
        used = np.concatenate([self.train, test])
        kept = np.union1d(used, self.units[used])
        if len(kept) == self.data.n_rows:
            return self
        parts = self.units[kept], self.train_units, self.train, test
        return Split(self.data.take(kept), self.plan, *(np.searchsorted(kept, rows) for rows in parts))

    def _deal(self, turn: int) -> list[Ints]:
        labels = _strata(self.data)[self.train_units]
        count = min(self.plan.folds, len(labels))
        stratify = self.plan.stratify and bool(self.data.classes) and np.bincount(labels).max() >= count
        shuffle = {"shuffle": True, "random_state": self.plan.seed + turn} if turn else {}
        dealer = (StratifiedKFold if stratify else KFold)(count, **shuffle)
        with _warnings_lock, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")  # the check-up names those
            return [self.train_units[places] for _, places in dealer.split(labels, labels)]

    def _fold(self, units: Ints, batch: int, limit: int | None = None) -> Fold:
        is_held = np.zeros(self.data.n_rows, bool)
        is_held[units] = True
        held = is_held[self.units[self.train]]
        return Fold(frozen(self.train[~held]), frozen(self.train[held][:limit]), batch)

    def _left_out_singly(self, batches: list[Ints]) -> tuple[Fold, ...]:
        if len(self.train_units) > MOST_ROWS_LEFT_OUT_SINGLY:
            raise KnnError(
                f"Leave-one-out refits the model for every row, so it takes at most {MOST_ROWS_LEFT_OUT_SINGLY:,} "
                f"training rows; here there are {len(self.train_units):,}. Choose k-fold."
            )
        return tuple(self._fold(unit, batch) for batch, units in enumerate(batches) for unit in units)


def split_rows(data: Rows, plan: SplitPlan = SplitPlan()) -> Split:
    """With no identical rows and no single-row class, this is scikit-learn's `train_test_split`."""
    whole = replace(
        plan, stratify=plan.stratify and bool(data.classes), folds=2, scheme="kfold", max_train=None, max_scored=None
    )
    known, parts = _last_split.get(data, (None, ()))
    if known != whole:
        parts = tuple(map(frozen, _shuffle_and_cut(data, whole)))
        if data.n_rows > _SLOW_TO_SPLIT and plan.test_share:
            _last_split[data] = whole, parts
    units, train_units, train, test = parts
    if plan.max_train:
        train = train[: plan.max_train]
        train_units = train_units[np.isin(train_units, units[train])]
    return Split(data, plan, units, train_units, train, test)


def sample_for(data: Rows, plan: SplitPlan) -> Rows:
    """Just enough random rows for splits of the size that an estimate asks for."""
    if plan.max_train is None:
        return data
    count = math.ceil(plan.max_train / (1 - plan.test_share))
    return data.take(np.sort(np.random.default_rng(plan.seed).permutation(data.n_rows)[:count]))


def _shuffle_and_cut(data: Rows, plan: SplitPlan) -> tuple[Ints, Ints, Ints, Ints]:
    """The fields of a Split: units, train_units, train and test."""
    if data.groups is None or not plan.group_identical:
        train, test = _hold_out(_strata(data), np.arange(data.n_rows), plan)
        return np.arange(data.n_rows), train, train, test
    _, firsts, group = np.unique(data.groups, return_index=True, return_inverse=True)
    train_units, test_units = _hold_out(_strata(data), np.sort(firsts), plan)
    shuffled = np.random.default_rng(plan.seed).permutation(data.n_rows)
    is_test = np.isin(firsts[group[shuffled]], test_units)
    return firsts[group], train_units, shuffled[~is_test], shuffled[is_test]


def _hold_out(labels: Ints, units: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
    if plan.test_share == 0 or len(units) < 2:
        return np.random.default_rng(plan.seed).permutation(units), units[:0]
    counts = np.bincount(labels[units])
    alone = counts[labels[units]] == 1  # a class's only row must train, or it could never be predicted
    if not plan.stratify or (~alone).sum() < 2:
        alone[:] = False
    shared = units[~alone]
    tested = min(math.ceil(plan.test_share * len(shared)), len(shared) - 1)
    sizes = np.bincount(labels[shared])
    sizes = sizes[sizes > 0]
    stratify = plan.stratify and sizes.min() > 1 and len(sizes) <= min(tested, len(shared) - tested)
    train, test = train_test_split(
        shared, test_size=tested, random_state=plan.seed, stratify=labels[shared] if stratify else None
    )
    return np.concatenate([train, units[alone]]), test


def _strata(data: Rows) -> Ints:
    return data.y if data.classes else np.zeros(data.n_rows, np.int64)
