"""Exact nearest neighbours: checks the input and picks the way to search."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from knn_core.arrays import Floats, Ints, frozen, kernel_input
from knn_core.engine.distance import measure_lengths
from knn_core.engine.scan import scan_search
from knn_core.engine.tree import tree_search
from knn_core.errors import KnnError
from knn_core.spec import ModelSpec

_LARGEST_VALUE = 1e300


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
    """The k training rows nearest to each query. Both arrays are (rows, features); `p` is Minkowski's."""
    power = ModelSpec(metric=metric, p=p).power
    rows, asked = _as_table(train, "training rows"), _as_table(queries, "queries")
    largest = max(_largest_in(rows, "training rows"), _largest_in(asked, "queries"))
    if rows.shape[1] != asked.shape[1]:
        raise KnnError(f"The training rows have {rows.shape[1]} features but the queries {asked.shape[1]}.")
    require_k(k, len(rows))
    if metric == "cosine":
        (rows, asked), largest = _on_unit_sphere(rows, asked), 1
    indices: Ints = np.empty((len(asked), k), np.int64)
    distances = np.empty((len(asked), k))
    if len(asked):
        kept = _without_spare_copies(rows, k) if len(asked) > 100 else None
        rows = rows if kept is None else rows[kept]
        if _tree_is_faster(len(rows), rows.shape[1], len(asked)):
            tree_search(rows, asked, power, indices, distances)
        else:
            scan_search(rows, asked, power, indices, distances, largest=largest)
        indices = indices if kept is None else kept[indices]
    return Neighbors(frozen(indices), frozen(distances**2 / 2 if metric == "cosine" else distances))


class Index:
    """Training rows, made ready to be searched again and again."""

    def __init__(self, train: ArrayLike, metric: str = "euclidean", *, p: float = 3.0) -> None:
        self._train, self._metric, self._p = train, metric, p

    def search(self, queries: ArrayLike, k: int) -> Neighbors:
        return nearest(self._train, queries, k, self._metric, p=self._p)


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
    largest = float(max(table.max(initial=0), -table.min(initial=0)))
    if not largest <= _LARGEST_VALUE:
        raise KnnError(f"The {what} hold a gap, or a value beyond ±{_LARGEST_VALUE:g}. Fill or remove it.")
    return largest


def _tree_is_faster(rows: int, features: int, queries: int) -> bool:
    return queries > 500 and features < 10 and rows > 250 * 3.3**features


def _on_unit_sphere(rows: Floats, queries: Floats) -> tuple[Floats, Floats]:
    """There, half the squared Euclidean distance is the cosine distance."""
    both = np.vstack([rows, queries])
    largest = np.abs(both).max(axis=1)
    both /= np.where(largest, largest, 1)[:, None]  # first, so that parallel rows become identical
    if not largest.all():  # a row of zeros stands at right angles to everything
        is_query = np.arange(len(both)) >= len(rows)
        both = np.column_stack([both, (largest == 0) & ~is_query, (largest == 0) & is_query])
    lengths = np.empty(len(both))
    measure_lengths(both, np.zeros(both.shape[1]), lengths)
    both /= lengths[:, None]
    return both[: len(rows)], both[len(rows) :]


def _without_spare_copies(rows: Floats, k: int) -> Ints | None:
    """The rows left when copies past the k-th, which can never be chosen, go; None if few would."""
    if len(rows) < 4000:
        return None
    mixer = np.sqrt(np.arange(2, rows.shape[1] + 2) * np.pi)
    sample = np.einsum("ij,j->i", rows[:: len(rows) // 500], mixer)
    if np.unique(sample, return_counts=True)[1].max() < 4:
        return None
    keys = np.einsum("ij,j->i", rows, mixer)
    order = np.argsort(keys, kind="stable")
    # Only a true copy continues a run, so rows that merely share a key are kept.
    starts_run = np.r_[True, (rows[order[1:]] != rows[order[:-1]]).any(axis=1)]
    places = np.arange(len(rows))
    return np.sort(order[places - np.maximum.accumulate(places * starts_run) < k])
