"""Rows with the same features, which must stay on one side of every split."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knn_core.arrays import Bools, Floats, Ints

FEWEST_GROUPS = 100
OVERWHELMING_SHARE, OVERWHELMING_TIMES = 0.05, 20
TELLING_COLUMNS = 5  # a few measurements tell most rows apart, which spares looking at the others
CELLS_PER_BLOCK = 1 << 16


def row_ids(X: Floats, telling: Sequence[Floats]) -> Ints:
    """(rows,) equal for identical rows, numbered in order of first appearance. `telling` are columns of X."""
    if telling and _tell_rows_apart(telling[:TELLING_COLUMNS]):
        return np.arange(len(X))
    ids: Ints = pd.factorize(_row_hashes(X))[0]
    return ids


def groups_to_hold(ids: Ints) -> Ints | None:
    """None where no row repeats, or where a few patterns make up the data and so repeat by nature."""
    n_distinct = int(ids.max()) + 1
    collapsed = n_distinct < FEWEST_GROUPS and n_distinct < 0.8 * len(ids)
    return None if n_distinct == len(ids) or collapsed else ids


def overwhelming(ids: Ints) -> Bools:
    """(rows,) the copies of a row that repeats so often that scoring it would decide any score."""
    sizes = np.bincount(ids)
    return (sizes > max(OVERWHELMING_SHARE * len(ids), OVERWHELMING_TIMES * np.median(sizes[sizes > 0])))[ids]


def _tell_rows_apart(columns: Sequence[Floats]) -> bool:
    """Identical rows have the same weighted sum, so where all sums differ there are none."""
    sums = np.zeros(len(columns[0]))
    with np.errstate(all="ignore"):
        for column in columns:
            sums *= np.pi
            sums += column
    sums.sort()
    return bool((sums[1:] > sums[:-1]).all())  # a gap fails this too


def _row_hashes(X: Floats) -> Ints:
    """64 bits a row. A clash, once in ten million files of a million rows, only holds two rows together."""
    n_rows, n_columns = X.shape
    salts, weights = np.random.default_rng(0).integers(0, 2**64, (2, n_columns), dtype=np.uint64) | np.uint64(1)
    hashes = np.empty(n_rows, dtype=np.uint64)
    step = max(1, CELLS_PER_BLOCK // n_columns)
    for start in range(0, n_rows, step):
        block = X[start : start + step] + 0.0  # a copy, in which -0.0 is 0.0
        block[np.isnan(block)] = np.nan  # NaN has many bit patterns
        bits = block.view(np.uint64)
        bits ^= bits >> np.uint64(32)
        bits *= salts
        bits ^= bits >> np.uint64(29)
        hashes[start : start + step] = bits @ weights
    return hashes
