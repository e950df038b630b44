"""What is held out together, and in which order. A group of rows goes by the position of its first row."""

import math
import threading
import warnings
from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit, train_test_split

from knn_core.arrays import Ints
from knn_core.data.dependence import HeldOut
from knn_core.data.identical import overwhelming
from knn_core.data.rows import Rows
from knn_core.data.stretches import STRETCHES, periods, runs_of_rows
from knn_core.errors import KnnError
from knn_core.phrases import quoted
from knn_core.splits.plan import REPEATS, SplitPlan

_warnings_lock = threading.Lock()


class Splitter(ABC):
    """One way to hold rows out."""

    name: HeldOut
    title: str
    unit: str  # what counts as one independent case
    units: str
    forward = False  # a fold is fitted only on the groups before it

    @abstractmethod
    def describe(self, data: Rows) -> str:
        """What is held out, as a sentence."""

    @abstractmethod
    def groups(self, data: Rows, plan: SplitPlan) -> Ints | None:
        """(rows,) equal for rows that are dealt out together; None where each row is dealt alone."""

    @abstractmethod
    def hold_out(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
        """`groups` parted into those to cross-validate on and those to test. Any left over only ever train."""

    @abstractmethod
    def deal(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan, turn: int) -> list[Ints]:
        """The groups that each fold scores, in one round of cross-validation."""

    def independent_units(self, firsts: Ints) -> Ints:
        """(rows,) equal for rows that depend on each other."""
        return firsts


class ByRows(Splitter):
    """A shuffle. With no identical rows and no single-row class, it is scikit-learn's `train_test_split`."""

    name: HeldOut = "rows"
    title, unit, units = "Shuffled rows", "distinct row", "distinct rows"

    def describe(self, data: Rows) -> str:
        return "Rows are held out at random."

    def groups(self, data: Rows, plan: SplitPlan) -> Ints | None:
        return _copies(data, plan)

    def hold_out(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
        groups = groups[~overwhelming(firsts)[groups]]
        if plan.test_share == 0 or len(groups) < 2:
            return np.random.default_rng(plan.seed).permutation(groups), groups[:0]
        labels = _classes(data)
        by_class = plan.stratify and bool(data.classes)
        alone = np.bincount(labels[groups])[labels[groups]] == 1  # it must train, or it could never be predicted
        if not by_class or (~alone).sum() < 2:
            alone[:] = False
        shared = groups[~alone]
        tested = min(math.ceil(plan.test_share * len(shared)), len(shared) - 1)
        sizes = np.bincount(labels[shared])
        sizes = sizes[sizes > 0]
        stratify = by_class and sizes.min() > 1 and len(sizes) <= min(tested, len(shared) - tested)
        train, test = train_test_split(
            shared, test_size=tested, random_state=plan.seed, stratify=labels[shared] if stratify else None
        )
        return np.concatenate([train, groups[alone]]), test

    def deal(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan, turn: int) -> list[Ints]:
        labels = _classes(data)[groups]
        count = min(plan.folds, len(labels))
        stratify = plan.stratify and bool(data.classes) and np.bincount(labels).max() >= count
        shuffle = {"shuffle": True, "random_state": plan.seed + turn} if turn else {}
        dealer = (StratifiedKFold if stratify else KFold)(count, **shuffle)
        with _warnings_lock, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class")  # the check-up names those
            return [groups[places] for _, places in dealer.split(labels, labels)]


class BySubjects(Splitter):
    """A shuffle of whole subjects."""

    name: HeldOut = "subjects"
    title, unit, units = "Whole subjects", "subject", "subjects"

    def describe(self, data: Rows) -> str:
        return f"All rows with the same {quoted(data.subject or 'subject')} are held out together."

    def groups(self, data: Rows, plan: SplitPlan) -> Ints:
        if data.subjects is None:
            raise KnnError("No column is marked as the subject. Name the subject column, or split in another way.")
        copies = _copies(data, plan)
        return data.subjects if copies is None else _joined(data.subjects, copies)

    def hold_out(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
        lined_up = self._lined_up(data, firsts, groups, plan)
        tested = min(math.ceil(plan.test_share * len(groups)), len(groups) - 1)
        is_test = np.zeros(len(groups), bool)
        if tested:
            is_test[((np.arange(tested) + 0.5) * len(groups) / tested).astype(np.int64)] = True
        return lined_up[~is_test], lined_up[is_test]

    def deal(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan, turn: int) -> list[Ints]:
        count = min(plan.folds, len(groups))
        hands = np.arange(len(groups)) // count  # each fold gets one subject of every hand, and they are alike
        dealt = groups[np.lexsort((np.random.default_rng([plan.seed, turn + 1]).random(len(groups)), hands))]
        return [dealt[fold::count] for fold in range(count)]

    def _lined_up(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> Ints:
        """By class, then roughly by size, so that subjects taken at even steps are like the whole.

        scikit-learn's StratifiedGroupKFold does as much, but in a loop that takes minutes for many subjects.
        """
        classes = _classes(data)
        has_one_class = plan.stratify and np.mean(classes == classes[firsts]) > 0.9
        sizes = np.bincount(firsts)[groups] * np.random.default_rng(plan.seed).uniform(1, 3, len(groups))
        return groups[np.lexsort((sizes, classes[groups] * has_one_class))]


class ByBlocks(Splitter):
    """Runs of consecutive rows. The test and each fold take neighbouring runs, so few rows stand at an edge."""

    name: HeldOut = "blocks"
    title, unit, units = "Stretches of rows", "stretch of rows", "stretches of rows"

    def describe(self, data: Rows) -> str:
        return "Stretches of consecutive rows are held out together."

    def groups(self, data: Rows, plan: SplitPlan) -> Ints:
        copies = _copies(data, plan)
        if copies is None:
            return runs_of_rows(_classes(data))
        originals, copy_of = np.unique(first_rows(copies), return_inverse=True)
        return runs_of_rows(_classes(data)[originals])[copy_of]

    def hold_out(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
        start = np.random.default_rng(plan.seed).integers(len(groups))
        return _cut_off_last(np.roll(groups, start), firsts, plan.test_share)

    def deal(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan, turn: int) -> list[Ints]:
        count = min(plan.folds, len(groups))
        return np.array_split(np.roll(groups, math.ceil(turn * len(groups) / count / REPEATS)), count)


class ByTime(Splitter):
    """The past trains and the future is scored. With no time column, the file's order is the time."""

    name: HeldOut = "time"
    title, unit, units = "The latest rows", "period", "periods"
    forward = True

    def describe(self, data: Rows) -> str:
        order = quoted(data.time) if data.time else "the order of the file"
        return f"Earlier rows train and later rows are scored, going by {order}."

    def groups(self, data: Rows, plan: SplitPlan) -> Ints:
        return periods(self._times(data, plan))

    def hold_out(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan) -> tuple[Ints, Ints]:
        times = np.nan_to_num(self._times(data, plan)[groups], nan=-np.inf)
        return _cut_off_last(groups[np.argsort(times)], firsts, plan.test_share)

    def deal(self, data: Rows, firsts: Ints, groups: Ints, plan: SplitPlan, turn: int) -> list[Ints]:
        count = min(plan.folds, len(groups) - 1)
        return [groups[places] for _, places in TimeSeriesSplit(count).split(groups)] if count > 1 else [groups[1:]]

    def independent_units(self, firsts: Ints) -> Ints:
        """A long period, such as one year of five, holds several runs of rows."""
        runs = pd.Series(firsts).groupby(firsts).cumcount().to_numpy()
        sizes = np.bincount(firsts)[firsts]
        return first_rows(firsts * STRETCHES + runs * np.maximum(1, sizes * STRETCHES // len(firsts)) // sizes)

    def _times(self, data: Rows, plan: SplitPlan) -> np.ndarray:
        if data.times is not None:
            return data.times
        copies = _copies(data, plan)
        return (np.arange(data.n_rows) if copies is None else first_rows(copies)).astype(np.float64)


SPLITTERS: dict[str, Splitter] = {each.name: each for each in (ByRows(), BySubjects(), ByBlocks(), ByTime())}


def first_rows(groups: Ints) -> Ints:
    """(rows,) the position of the first row of each row's group."""
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[group]


def _copies(data: Rows, plan: SplitPlan) -> Ints | None:
    return data.groups if plan.group_identical else None


def _classes(data: Rows) -> Ints:
    return data.y if data.classes else np.zeros(data.n_rows, np.int64)


def _joined(subjects: Ints, copies: Ints) -> Ints:
    """Subjects that share a row become one, unless so many would that the rows must be equal by chance."""
    size = int(subjects.max()) + 1
    links = coo_array((np.ones(len(subjects), bool), (subjects, subjects[first_rows(copies)])), shape=(size, size))
    joined: Ints = connected_components(links, directed=False)[1][subjects]
    return joined if np.bincount(joined).max() <= 4 * np.bincount(subjects).max() < 2 * len(subjects) else subjects


def _cut_off_last(groups: Ints, firsts: Ints, share: float) -> tuple[Ints, Ints]:
    """Cut where the last groups come nearest to that share of the rows."""
    if share == 0 or len(groups) < 2:
        return groups, groups[:0]
    rows_up_to = np.cumsum(np.bincount(firsts)[groups])
    cut = int(np.abs(rows_up_to[:-1] - (1 - share) * rows_up_to[-1]).argmin()) + 1
    return groups[:cut], groups[cut:]
