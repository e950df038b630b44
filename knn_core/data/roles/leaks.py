"""Columns that the target was made from. A merely strong feature has exceptions, or space between its classes."""

from itertools import pairwise

import numpy as np
import pandas as pd

from knn_core.arrays import Bools, Floats, Ints
from knn_core.columns.column import Column
from knn_core.data.roles.unfit import Unfit
from knn_core.phrases import named

FEWEST_ROWS = 20
FIRST_LOOK = 400  # rows; nearly every column shows an exception within them
NEARLY_ALL = 0.9
MOST_COMBINED = 4
MOST_SUMMED = 60  # columns among which a sum is looked for


def find_leaks(features: list[Column], target: Column) -> dict[str, Unfit]:
    """The features that merely restate the target. None is reported where they are all there is."""
    if len(target.values) < FEWEST_ROWS:
        return {}
    some = np.random.default_rng(0).choice(len(target.values), min(FIRST_LOOK, len(target.values)), replace=False)
    find = _of_amounts if target.labels is None else _of_classes
    whys = find(features, target.values, some)
    return {name: Unfit("leak", why) for name, why in whys.items()} if len(whys) < len(features) else {}


def _of_classes(features: list[Column], target: Floats, some: Ints) -> dict[str, str]:
    y = target.astype(np.int64)
    if len(y) - np.bincount(y).max() < FEWEST_ROWS / 3 or len(y) < 3 * (y.max() + 1):  # chance could do it
        return {}
    whys, fixed = {}, {}
    for column in features:
        if _is_fixed_by(y[some], column.values[some]) and _is_fixed_by(y, column.values):
            fixed[column.name] = _value_of_each(y, column.values)
        elif column.labels is None and _never_overlap(y[some], column.values[some]) and _is_cut(y, column.values):
            whys[column.name] = "is what the classes were cut from"
        elif column.n_gaps and _follows_the_class(y, np.isnan(column.values)):
            whys[column.name] = "is filled in for some classes and empty for the others"
    whys |= {name: "has one value for each class" for name, each in fixed.items() if len(set(each)) == len(each)}
    parts = {name: each for name, each in fixed.items() if name not in whys}
    if 1 < len(parts) <= MOST_COMBINED and len(set(zip(*parts.values(), strict=True))) == y.max() + 1:
        whys |= {name: f"spells out the class, with {named(sorted(set(parts) - {name}))}" for name in parts}
    return whys


def _follows_the_class(y: Ints, is_gap: Bools) -> bool:
    """Whether cells are filled, or empty, only in certain classes, and in nearly all of their rows."""
    for marked in (is_gap, ~is_gap):
        within = np.count_nonzero((np.bincount(y, weights=marked) > 0)[y])
        if min(within, len(y) - within) >= FEWEST_ROWS / 3 and marked.sum() >= NEARLY_ALL * within:
            return True
    return False


def _of_amounts(features: list[Column], y: Floats, some: Ints) -> dict[str, str]:
    whys, order = {}, some[np.argsort(y[some])]
    for column in features:
        if column.has_at_most(10):
            codes = pd.factorize(column.values[some], use_na_sentinel=False)[0]
            may_be = np.bincount(codes).max() < len(some) - FEWEST_ROWS / 3 and _never_overlap(codes, y[some])
            if may_be and _is_cut(pd.factorize(column.values, use_na_sentinel=False)[0], y):
                whys[column.name] = "is the target, cut into classes"
        elif column.labels is None and _keeps_order(column.values[order], y[order]):
            whys[column.name] = "is the target on another scale"
    return whys | _summands([c for c in features if c.name not in whys and c.labels is None], y, some)


def _summands(numbers: list[Column], y: Floats, some: Ints) -> dict[str, str]:
    """Columns whose plain sum or difference is the target, as parts are of a total."""
    if not 1 < len(numbers) <= min(MOST_SUMMED, len(some) / 3):
        return {}
    X = np.column_stack([column.values[some] for column in numbers])
    whole = ~np.isnan(X).any(axis=1)
    if whole.sum() < 3 * len(numbers):
        return {}
    signs = np.round(np.linalg.lstsq(X[whole], y[some][whole])[0])
    if np.abs(signs).max() != 1 or np.abs(X[whole] @ signs - y[some][whole]).max() > 1e-3 * y[some].std():
        return {}
    names = {column.name for column, sign in zip(numbers, signs, strict=True) if sign}
    return {name: f"adds up to the target, with {named(sorted(names - {name}))}" for name in names if len(names) > 1}


def _keeps_order(values: Floats, sorted_y: Floats) -> bool:
    known = ~np.isnan(values)
    steps = np.diff(values[known])[np.diff(sorted_y[known]) > 0]
    return bool(np.count_nonzero(steps) >= FEWEST_ROWS - 1 and ((steps >= 0).all() or (steps <= 0).all()))


def _value_of_each(y: Ints, values: Floats) -> Floats:
    each = np.zeros(y.max() + 1)
    each[y] = np.where(np.isnan(values), np.inf, values)
    return each


def _is_fixed_by(y: Ints, values: Floats) -> bool:
    filled = np.where(np.isnan(values), np.inf, values)
    return bool((_value_of_each(y, values)[y] == filled).all() and (filled != filled[0]).any())


def _ranges(y: Ints, values: Floats) -> tuple[Floats, Floats]:
    """Each class's least and greatest value, for the classes that have any, from the lowest class up."""
    low, high = np.full(y.max() + 1, np.inf), np.full(y.max() + 1, -np.inf)
    np.fmin.at(low, y, values)
    np.fmax.at(high, y, values)
    order = np.argsort(low)[: np.isfinite(low).sum()]
    return low[order], high[order]


def _never_overlap(y: Ints, values: Floats) -> bool:
    low, high = _ranges(y, values)
    return len(low) > 1 and bool((high[:-1] < low[1:]).all())


def _is_cut(y: Ints, values: Floats) -> bool:
    if np.isnan(values).mean() > 0.5 or not _never_overlap(y, values):
        return False
    distinct = np.unique(values[~np.isnan(values)])
    sides = np.split(distinct, np.searchsorted(distinct, _ranges(y, values)[0][1:]))
    return not any(_has_space(below, above) for below, above in pairwise(sides))


def _has_space(below: Floats, above: Floats) -> bool:
    """Whether two classes' distinct values lie apart, or thin out towards each other, as natural groups do."""
    gap, steps = above[0] - below[-1], np.concatenate([np.diff(below[-11:]), np.diff(above[:11])])
    if len(steps) < 8:  # a short scale, such as marks from 1 to 5
        return bool(len(steps) == 0 or gap > 1.5 * steps.max())
    usual = max(np.ptp(np.quantile(side, [0.25, 0.75])) / (len(side) / 2) for side in (below, above))
    reach = int(np.clip(min(len(below), len(above)) // 10, 4, 20))
    around = np.concatenate([below[-reach:], above[:reach]])
    return bool(gap > 8 * steps.mean() or np.diff(around).mean() > 3 * usual)
