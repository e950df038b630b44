"""Exact search of coded rows, in one step a feature.

Each row starts as if it shared no category's column with the query. A list of the rows in each column then corrects
the few that do. Rows whose total is within reach get the exact distance, over just the columns that are filled.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import pool
from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.distance import distance, offer, term, widened_term
from knn_core.engine.jit import helper, kernel

_KEPT = 1 - 1e-9  # of a sum that terms will be taken from, so that rounding never overstates what is left
_LARGEST_SUM = 1e300


class _Train(NamedTuple):
    values: Floats  # (rows, features)
    columns: Ints
    numbers: Floats  # (numbers, rows)
    own_totals: Floats  # (rows,) the sum of the categories' terms, against a query of zeros
    starts: Ints  # (columns + 1,) where each column's list begins in the next two
    listed_rows: Ints
    listed_values: Floats


class _Room(NamedTuple):
    totals: Floats  # (rows,)
    places: Ints  # (columns,) where each column stands in the next two; -1 if the query leaves it empty
    query: Floats  # its filled columns, then zeros
    row: Floats  # one row's values in the same columns, then its others


class CodedSearcher:
    """For checked rows with no unseen value. Queries are plain arrays, and may blend a category's values."""

    def __init__(self, rows: CodedRows, p: float) -> None:
        numbers, values = np.hsplit(rows.values, [rows.n_numbers])
        columns = rows.columns[:, rows.n_numbers :].ravel()
        order = np.argsort(columns.astype(np.min_scalar_type(rows.shape[1])), kind="stable")  # short ones sort fastest
        with np.errstate(over="ignore"):
            own = np.zeros(len(rows)) if p == np.inf else (np.abs(values) ** p).sum(axis=1)
        self._p = p
        self._train = _Train(
            kernel_input(rows.values),
            kernel_input(rows.columns, np.int32),
            kernel_input(numbers.T),
            kernel_input(np.minimum(own * _KEPT, _LARGEST_SUM)),
            kernel_input(np.searchsorted(columns[order], np.arange(rows.shape[1] + 1)), np.int64),
            kernel_input(order // values.shape[1], np.int32),
            kernel_input(values.ravel()[order]),
        )

    def prepare(self, k: int) -> None:
        """There is nothing more to build."""

    def search(self, queries: Floats, k: int, largest: float, in_any_order: bool = False) -> tuple[Ints, Floats]:
        """Indices and distances, both (queries, k)."""
        indices, distances = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))
        (rows, features), width = self._train.values.shape, queries.shape[1]

        def search(part: slice) -> None:
            room = _Room(np.empty(rows), np.empty(width, np.int64), *np.empty((2, width + features)))
            _search_coded(self._train, kernel_input(queries[part]), self._p, room, indices[part], distances[part])

        pool.run_blocks(search, len(queries), cost=rows * (50 + 10 * len(self._train.numbers)))
        return indices, distances


@kernel
def _search_coded(train: _Train, queries: Floats, p: float, room: _Room, indices: Ints, distances: Floats) -> None:
    k, totals = indices.shape[1], room.totals
    for q in range(len(queries)):
        used, own_total = _take_query(queries[q], len(train.numbers), p, room)
        _add_up(train, queries[q], p, totals)
        filled, bound = 0, np.inf
        for row in range(len(totals)):
            if totals[row] > bound:  # never so for a total that overflow has made NaN
                continue
            filled = offer(indices[q], distances[q], filled, row, _distance_to(train, row, used, p, room))
            if filled == k:
                bound = widened_term(distances[q, k - 1], p) - own_total


@helper
def _take_query(query: Floats, n_numbers: int, p: float, room: _Room) -> tuple[int, float]:
    """Returns how many columns it fills, and the sum of its categories' terms against a row of zeros."""
    used, own_total = 0, 0.0
    for column in range(len(query)):
        room.places[column] = -1
        if column < n_numbers or query[column] != 0:
            room.places[column], room.query[used] = used, query[column]
            used += 1
            if column >= n_numbers and p != np.inf:
                own_total += term(query[column], p)
    for place in range(used, len(room.query)):
        room.query[place] = 0
    return used, min(own_total * _KEPT, _LARGEST_SUM)


@helper
def _add_up(train: _Train, query: Floats, p: float, totals: Floats) -> None:
    """Each row's sum of terms, less the query's own total. For Chebyshev, its largest difference in a number."""
    for row in range(len(totals)):
        totals[row] = train.own_totals[row]
    for column in range(len(query)):
        asked = query[column]
        if column < len(train.numbers):
            if p == 2:  # as constants, for loops without branches
                _add_terms(train.numbers[column], asked, 2.0, totals)
            elif p == 1:
                _add_terms(train.numbers[column], asked, 1.0, totals)
            else:
                _add_terms(train.numbers[column], asked, p, totals)
        elif asked != 0 and p != np.inf:
            own = term(asked, p)
            for i in range(train.starts[column], train.starts[column + 1]):
                value = train.listed_values[i]
                totals[train.listed_rows[i]] += term(value - asked, p) - term(value, p) - own


@helper
def _add_terms(numbers: Floats, asked: float, p: float, totals: Floats) -> None:
    for row in range(len(totals)):
        part = term(numbers[row] - asked, p)
        totals[row] = max(totals[row], part) if p == np.inf else totals[row] + part


@helper
def _distance_to(train: _Train, row: int, used: int, p: float, room: _Room) -> float:
    for place in range(used):
        room.row[place] = 0
    end = used
    for feature in range(train.values.shape[1]):
        place = room.places[train.columns[row, feature]]
        room.row[end if place < 0 else place] = train.values[row, feature]
        end += place < 0
    return distance(room.row[:end], room.query[:end], p)
