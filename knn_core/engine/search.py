"""Exact nearest neighbours: the public face of the search, which checks the input."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen, kernel_input
from knn_core.engine import pool
from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.coded_search import CodedSearcher
from knn_core.engine.distance import measure_lengths
from knn_core.engine.jit import kernel
from knn_core.engine.searcher import Searcher
from knn_core.errors import KnnError, require_choice

_LARGEST_VALUE = 1e300
_CELLS_AT_ONCE = 2_000_000  # of coded queries, when they are laid out
# The Minkowski power of each metric, where it is not p. Cosine is Euclidean on the unit sphere.
_POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf, "minkowski": None, "cosine": 2.0}


@dataclass(frozen=True, eq=False, repr=False)
class Neighbors:
    """Nearest first, and the earlier training row first among equals; so every prefix is an answer."""

    indices: Ints  # (queries, k) training rows
    distances: Floats  # (queries, k)

    def first(self, k: int) -> "Neighbors":
        return Neighbors(self.indices[:, :k], self.distances[:, :k])

    def to_frame(self) -> pd.DataFrame:
        query, rank = np.indices(self.indices.shape).reshape(2, -1)
        found = {"row": self.indices.ravel(), "distance": self.distances.ravel()}
        return pd.DataFrame({"query": query, "rank": rank + 1, **found})

    def __repr__(self) -> str:
        return "Neighbors({} queries, k={})".format(*self.indices.shape)


def nearest(
    train: ArrayLike, queries: ArrayLike, k: int = 5, metric: str = "euclidean", *, p: float = 3.0
) -> Neighbors:
    """Find the k training rows nearest to each query, exactly.

    Parameters
    ----------
    train, queries : array-like of shape (rows, features)
        Numbers, with no gaps.
    k : int
        From 1 to the number of training rows.
    metric : {"euclidean", "manhattan", "chebyshev", "minkowski", "cosine"}
    p : float
        The Minkowski power, 1 or more. Other metrics ignore it.

    Returns
    -------
    Neighbors
        `indices` and `distances`, both (queries, k): nearest first, and the earlier row first among equals.

    Examples
    --------
    >>> found = nearest([[0, 0], [3, 4], [6, 8]], [[6, 8]], k=2)
    >>> found.indices.tolist(), found.distances.tolist()
    ([[2, 1]], [[0.0, 5.0]])
    """
    return Index(train, metric, p=p).search(queries, k)


class Index:
    """Training rows, made ready to be searched again and again.

    What speeds a search up is built when it first pays, and kept. Threads may share an index, and a pickle leaves
    those parts out. The rows are not copied, so they must not change afterwards.

    Parameters
    ----------
    train, metric, p
        As for `nearest`.

    Examples
    --------
    >>> index = Index([[0, 0], [3, 4], [6, 8]], "manhattan")
    >>> index.search([[3, 3]], k=1).distances.tolist()
    [[1.0]]
    """

    def __init__(self, train: ArrayLike, metric: str = "euclidean", *, p: float = 3.0) -> None:
        require_choice("metric", metric, tuple(_POWERS))
        if not p >= 1:
            raise KnnError(f"The Minkowski power p must be 1 or more, not {p}.")
        coded = train if isinstance(train, CodedRows) and not train.has_unseen else None
        rows = _as_table(train if coded is None else coded.values, "training rows")
        largest, power = _largest_in(rows, "training rows"), _POWERS[metric] or float(p)
        self._shape, self._is_cosine = rows.shape if coded is None else coded.shape, metric == "cosine"
        self._has_zero_row = self._is_cosine and not rows.any(axis=1).all()
        if self._is_cosine:
            rows, largest = _on_unit_sphere(rows, self._has_zero_row), 1.0
        self._searcher = (
            Searcher(rows, power, largest) if coded is None else CodedSearcher(replace(coded, values=rows), power)
        )

    def __len__(self) -> int:
        return self._shape[0]

    def prepare(self, k: int) -> None:
        """Build now what makes many small searches for k neighbours quick, though no single one would pay for it."""
        k = min(k, len(self)) if isinstance(k, int | np.integer) else k
        require_k(k, len(self))
        self._searcher.prepare(k)

    def search(self, queries: ArrayLike, k: int, *, in_any_order: bool = False) -> Neighbors:
        """The k rows nearest to each of the queries, (queries, features), as `nearest` gives them.

        `in_any_order` gives the same rows sooner, but some lists come unsorted and with NaN for their distances.
        """
        if isinstance(queries, CodedRows) and len(queries):
            return self._search_in_parts(queries, k)
        asked = _as_table(queries, "queries")
        largest = _largest_in(asked, "queries")
        if asked.shape[1] != self._shape[1]:
            raise KnnError(f"The training rows have {self._shape[1]} features but the queries {asked.shape[1]}.")
        require_k(k, len(self))
        if self._is_cosine:
            indices, distances = self._search_by_angle(asked, k)
        else:
            indices, distances = self._searcher.search(asked, k, largest, in_any_order)
        return Neighbors(frozen(indices), frozen(distances))

    def _search_in_parts(self, queries: CodedRows, k: int) -> Neighbors:
        require_k(k, len(self))
        indices, distances = np.empty((len(queries), k), np.int64), np.empty((len(queries), k))
        at_once = 1 + _CELLS_AT_ONCE // queries.shape[1]
        for start in progress.steps(range(0, len(queries), at_once)):
            part = slice(start, start + at_once)
            found = self.search(queries[part], k)
            indices[part], distances[part] = found.indices, found.distances
        return Neighbors(frozen(indices), frozen(distances))

    def _search_by_angle(self, queries: Floats, k: int) -> tuple[Ints, Floats]:
        # A query of zeros stands at right angles to everything, so the first rows win.
        indices, distances = np.tile(np.arange(k), (len(queries), 1)), np.ones((len(queries), k))
        has_direction = queries.any(axis=1)
        points = _on_unit_sphere(queries[has_direction], self._has_zero_row)
        indices[has_direction], chords = self._searcher.search(points, k, 1.0)
        distances[has_direction] = chords**2 / 2
        return indices, distances


def without_self(neighbors: Neighbors, own_rows: Ints) -> Neighbors:
    """Drop each query's own row from its list, or else the last, leaving k - 1."""
    dropped = neighbors.indices == own_rows[:, None]
    dropped[:, -1] |= ~dropped.any(axis=1)
    shape = len(dropped), dropped.shape[1] - 1
    return Neighbors(neighbors.indices[~dropped].reshape(shape), neighbors.distances[~dropped].reshape(shape))


def require_k(k: int, rows: int) -> None:
    if not isinstance(k, int | np.integer) or not 1 <= k <= rows:
        raise KnnError(f"k must be a whole number from 1 to {rows:,}, the number of training rows, not {k}.")


def _as_table(values: ArrayLike, what: str) -> Floats:
    try:
        array = kernel_input(values)
    except (TypeError, ValueError) as error:
        raise KnnError(f"The {what} must be a table of numbers: {error}") from error
    if array.ndim != 2 or not array.shape[1]:
        raise KnnError(f"The {what} must have the shape (rows, features), not {array.shape}.")
    return array


def _largest_in(table: Floats, what: str) -> float:
    values = table.reshape(-1).view(np.int64)
    bits = max(pool.run_blocks(lambda part: _largest_bits(values[part]), len(values), cost=10))
    largest = float(np.int64(bits).view(np.float64))
    if not largest <= _LARGEST_VALUE:
        raise KnnError(f"The {what} hold a gap, or a value beyond ±{_LARGEST_VALUE:g}. Fill or remove it.")
    return largest


@kernel
def _largest_bits(values: Ints) -> int:
    """Without their signs, floats are in the order of their bits, and a gap comes last."""
    largest = 0
    for i in range(len(values)):
        largest = max(largest, values[i] & 0x7FFF_FFFF_FFFF_FFFF)
    return largest


def _on_unit_sphere(rows: Floats, with_spare_column: bool) -> Floats:
    """There, half the squared Euclidean distance is the cosine distance.

    Rows of zeros need the spare column: they point along it, at right angles to all others.
    """
    points = np.zeros((len(rows), rows.shape[1] + with_spare_column))
    largest = np.abs(rows).max(axis=1)
    # Dividing by the largest value first makes parallel rows identical.
    np.divide(rows, np.where(largest, largest, 1)[:, None], out=points[:, : rows.shape[1]])
    points[largest == 0, -1] = 1
    lengths = np.empty(len(points))
    measure_lengths(points, np.zeros(points.shape[1]), lengths)
    points /= lengths[:, None]
    return points
