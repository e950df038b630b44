"""Rows into stretches: runs of the file, or periods of time."""

import numpy as np
import pandas as pd

from knn_core.arrays import Floats, Ints

STRETCHES = 20
_PARTS = 5
_FEWEST_TO_JUDGE = 25


def runs_of_rows(strata: Ints, count: int = STRETCHES) -> Ints:
    """(rows,) each row's run, from 0. In a file sorted by class, a run takes its part of every class."""
    if not is_sorted_by_class(strata):
        return np.arange(len(strata)) * count // len(strata)
    return rank_in_class(strata) * count // np.bincount(strata)[strata]


def periods(times: Floats, count: int = STRETCHES) -> Ints:
    """(rows,) each row's period, rising with time. Equal times share one; an unknown time counts as the earliest."""
    _, moment, sizes = np.unique(np.nan_to_num(times, nan=-np.inf), return_inverse=True, return_counts=True)
    return ((np.cumsum(sizes) - (sizes + 1) // 2) * count // len(times))[moment]


def rank_in_class(strata: Ints) -> Ints:
    """(rows,) how many earlier rows have the same class."""
    return pd.Series(strata).groupby(strata).cumcount().to_numpy()


def is_sorted_by_class(strata: Ints) -> bool:
    """Whether the classes are all but absent from much of the file, so that plain runs would starve them."""
    sizes = np.bincount(strata)
    part = np.arange(len(strata)) * _PARTS // len(strata)
    counts = np.bincount(strata * _PARTS + part, minlength=len(sizes) * _PARTS).reshape(-1, _PARTS)
    judged = sizes >= min(_FEWEST_TO_JUDGE, sizes.max() / 2)
    return bool((counts < 0.2 * sizes[:, None] / _PARTS)[judged].mean() >= 0.3)
