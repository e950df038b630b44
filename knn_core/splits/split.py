"""Which rows train, which test, and how the training rows fall into folds."""

import math
import weakref
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Bools, Ints, frozen
from knn_core.data.dependence import HeldOut
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.lazy import cached_property
from knn_core.phrases import counted
from knn_core.splits.plan import REPEATS, SplitPlan
from knn_core.splits.splitters import SPLITTERS, Splitter, first_rows

MOST_LEFT_OUT_SINGLY = 1000
_SCORED_WHOLE = 300  # a fold this small is never sampled, and keeps scikit-learn's order
_SLOW_TO_SPLIT = 2000
_last_split: weakref.WeakKeyDictionary[Rows, tuple[SplitPlan, tuple[Ints, ...]]] = weakref.WeakKeyDictionary()


class Fold(NamedTuple):
    """Rows of the dataset to fit on and to score. Folds of one batch are scored together."""

    fit: Ints  # in the order that breaks ties
    score: Ints  # of a large fold, any prefix is a fair sample
    batch: int = 0

    def thinned(self, n_fit: int, seed: int = 0) -> "Fold":
        """The same fold, fitted on a fair sample of `n_fit` of its rows. A larger sample holds every smaller one."""
        places = np.random.default_rng([seed, self.batch]).permutation(len(self.fit))[:n_fit]
        return self._replace(fit=self.fit[np.sort(places)])


@dataclass(frozen=True, eq=False)
class Split:
    """What `split_rows` decided. `train`, `test` and the folds hold positions of rows in `data`."""

    data: Rows
    plan: SplitPlan  # as carried out
    splitter: Splitter
    firsts: Ints  # (rows,) the first row of each row's group: what is dealt out whole
    train_units: Ints  # the groups that cross-validation deals, in the order in which it deals them
    train: Ints  # in the seeded shuffle that breaks ties; any prefix is a fair sample
    test: Ints  # likewise
    n_train_units: int  # before an estimate took its sample

    @property
    def by(self) -> HeldOut:
        """What is held out together: what "auto" came to."""
        return self.splitter.name

    @property
    def flatters(self) -> bool:
        """Whether rows that were found to depend on each other are shuffled apart."""
        return self.by == "rows" != self.data.dependence.by

    @property
    def reason(self) -> str:
        """What is held out and why, in plain text that may hold the user's own words."""
        found = self.data.dependence
        why = [found.reason, found.evidence] if self.by == found.by else [found.evidence] * self.flatters
        warning = "That flatters every score, as the rows are not independent." if self.flatters else ""
        held = self.splitter.describe(self.data)
        if self.data.tested is not None and self.plan.test_share:
            held = f"The test rows were chosen. For the folds, {held[0].lower()}{held[1:]}"
        return " ".join(filter(None, [held, warning, *why]))

    @cached_property
    def units(self) -> Ints | None:
        """(rows,) equal for rows that depend on each other; None where all are independent."""
        units = self.splitter.independent_units(self.firsts)
        return None if (units == np.arange(len(units))).all() else frozen(units)

    def count_units(self, rows: Ints) -> int:
        """How many independent units those rows hold."""
        return int(np.count_nonzero(np.bincount(rows if self.units is None else self.units[rows])))

    def count_cases(self, rows: Ints) -> int:
        """The same, except that a unit counts again wherever its target changes: a year is no single answer."""
        if self.units is None:
            return self.count_units(rows)
        rows = rows[np.lexsort((rows, self.units[rows]))]
        return 1 + int(np.count_nonzero((np.diff(self.units[rows]) != 0) | (np.diff(self.data.y[rows]) != 0)))

    @property
    def test_fold(self) -> Fold:
        """The training rows and the test rows."""
        if not len(self.test):
            raise KnnError("No rows are held out for the test. Raise the test share.")
        return Fold(self.train, self.test[: self.plan.max_scored])

    @cached_property
    def folds(self) -> tuple[Fold, ...]:
        """The folds of the training rows. They need not score every row: forward folds never score the earliest."""
        if len(self.train_units) < 2:
            raise KnnError(_too_few_to_train(self, len(self.train_units)))
        rounds = REPEATS if self.plan.scheme == "repeated" else 1
        dealt = [
            groups
            for turn in range(rounds)
            for groups in self.splitter.deal(self.data, self.firsts, self.train_units, self.plan, turn)
        ]
        if self.plan.scheme == "loo":
            return self._left_out_singly(dealt)
        limit = self.plan.max_scored and math.ceil(self.plan.max_scored * rounds / len(dealt))
        return tuple(self._fold(groups, batch, limit) for batch, groups in enumerate(dealt))

    def inside(self, fold: Fold) -> "Split":
        """A split of one fold's rows, for nested cross-validation."""
        groups = self.train_units[np.isin(self.train_units, self.firsts[fold.fit])]
        return replace(self, train_units=groups, train=fold.fit, test=fold.score)

    def compact(self) -> "Split":
        """The same split of a dataset without the rows that an estimate never touches."""
        test = self.test[: self.plan.max_scored]
        used = np.concatenate([self.train, test])
        kept = np.union1d(used, self.firsts[used])
        if len(kept) == self.data.n_rows:
            return self
        parts = self.firsts[kept], self.train_units, self.train, test
        firsts, train_units, train, test = (np.searchsorted(kept, rows) for rows in parts)
        return replace(self, data=self.data.take(kept), firsts=firsts, train_units=train_units, train=train, test=test)

    def _fold(self, groups: Ints, batch: int, limit: int | None = None) -> Fold:
        held = unseen = self._train_rows_in(groups)
        if self.splitter.forward:
            unseen = self._train_rows_in(self.train_units[np.isin(self.train_units, groups).argmax() :])
        scored = self.train[held]
        # Stratified folds take a run of each class, so in training order a fold can start with one class alone.
        if len(scored) > min(limit or _SCORED_WHOLE, _SCORED_WHOLE):
            scored = np.random.default_rng([self.plan.seed, batch]).permutation(scored)
        return Fold(frozen(self.train[~unseen]), frozen(scored[:limit]), batch)

    def _train_rows_in(self, groups: Ints) -> Bools:
        is_in = np.zeros(self.data.n_rows, bool)
        is_in[groups] = True
        return is_in[self.firsts[self.train]]

    def _left_out_singly(self, batches: list[Ints]) -> tuple[Fold, ...]:
        if self.n_train_units > MOST_LEFT_OUT_SINGLY:
            raise KnnError(
                f"Leave-one-out refits the model for every {self.splitter.unit}, so it takes at most "
                f"{MOST_LEFT_OUT_SINGLY:,} to train on; here there are {self.n_train_units:,}. Choose k-fold."
            )
        return tuple(self._fold(group, batch) for batch, groups in enumerate(batches) for group in groups[:, None])


def split_rows(data: Rows, plan: SplitPlan = SplitPlan()) -> Split:
    """Part rows into training and test rows, and the training rows into folds.

    Parameters
    ----------
    data : a dataset. Test rows that were chosen with it are the test rows.
    plan : the share to test, the folds, the seed, and what is held out together.

    Returns
    -------
    A `Split`, with the positions `train` and `test`, the `folds`, and `by` and `reason`.

    Examples
    --------
    >>> import knn_core as knn
    >>> split = knn.split_rows(knn.load_sample("wine"))
    >>> split.by, len(split.train), len(split.test)
    ('rows', 124, 54)
    """
    splitter = SPLITTERS[data.dependence.by if plan.by == "auto" else plan.by]
    if splitter.forward:  # time has one order, so its folds can be neither repeated nor left out singly
        plan = replace(plan, scheme="kfold")
    whole = replace(plan, folds=2, scheme="kfold", max_train=None, max_scored=None)
    known, parts = _last_split.get(data, (None, ()))
    if known != whole:
        parts = tuple(map(frozen, _cut(data, splitter, whole)))
        if data.n_rows > _SLOW_TO_SPLIT and plan.test_share:
            _last_split[data] = whole, parts
    firsts, train_units, train, test = parts
    split = Split(data, plan, splitter, firsts, train_units, train, test, len(train_units))
    if len(train) < 2 < len(test):
        raise KnnError(_too_few_to_train(split, len(train)))
    if not plan.max_train:
        return split
    train = train[: plan.max_train]
    return replace(split, train=train, train_units=train_units[np.isin(train_units, firsts[train])])


def sample_for(data: Rows, plan: SplitPlan) -> Rows:
    """Just enough random rows for splits of the size that an estimate asks for."""
    if plan.max_train is None:
        return data
    count = math.ceil(plan.max_train / (1 - plan.test_share))
    return data.take(np.sort(np.random.default_rng(plan.seed).permutation(data.n_rows)[:count]))


def _cut(data: Rows, splitter: Splitter, plan: SplitPlan) -> tuple[Ints, Ints, Ints, Ints]:
    """The fields of a Split: firsts, train_units, train and test."""
    groups = splitter.groups(data, plan)
    firsts = np.arange(data.n_rows) if groups is None else first_rows(groups)
    if data.tested is not None and plan.test_share:
        is_test = data.tested
        train_units, _ = splitter.hold_out(data, firsts, np.unique(firsts[~is_test]), replace(plan, test_share=0))
    else:
        train_units, test_units = splitter.hold_out(data, firsts, np.flatnonzero(np.bincount(firsts)), plan)
        if groups is None:
            return firsts, train_units, train_units, test_units
        is_test = np.isin(firsts, test_units)
    shuffled = np.random.default_rng(plan.seed).permutation(data.n_rows)
    return firsts, train_units, shuffled[~is_test[shuffled]], shuffled[is_test[shuffled]]


def _too_few_to_train(split: Split, count: int) -> str:
    left = f"{counted(count, split.splitter.unit, split.splitter.units)} to train on, and cross-validation needs 2"
    if not len(split.test):
        return f"There is only {left}. Add more rows, or split in another way."
    if split.data.tested is not None:
        return f"The chosen test rows leave {left}. Choose fewer test rows."
    return f"A test share of {split.plan.test_share:.0%} leaves {left}. Lower the test share, or add more rows."
