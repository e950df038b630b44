"""Rows as the filter reads them: centred, scaled into float32's range, and padded to whole tiles."""

import math
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, kernel_input
from knn_core.engine import pool
from knn_core.engine.jit import kernel, summing_helper
from knn_core.engine.scores import TILE, shrinkage


class RoughRows(NamedTuple):
    """Training rows or queries."""

    exact: Floats  # (rows, features) float64
    rough: Floats  # (padded rows, features) float32
    lengths: Floats  # of the rough rows; squared for Euclidean


class RoughTrain:
    """Rough training rows, and the way to make queries match them. No value is further from zero than `largest`."""

    def __init__(self, train: Floats, p: float, largest: float) -> None:
        bits = int(40 if p == np.inf else min(40, 100 / p))  # so that their powers stay in range
        self.p = p
        self.limit = max(largest, 1e-290) * 2 ** (bits // 4)  # with room for queries that lie further out
        self.scale = 2.0 ** (bits - 2 - math.ceil(math.log2(self.limit)))
        # A middle value, unlike a mean, leaves ordinary rows near the origin whatever the outliers.
        sample = np.sort(train[:: max(1, len(train) // 15)], axis=0)
        self._centre = sample[len(sample) // 2].copy()
        self.rows = self.roughen(train)
        starts = self.rows.lengths * (shrinkage(train.shape[1]) if p == 2 else 0)
        starts[len(train) :] = np.inf  # so that padding never passes
        self.starts = starts.astype(np.float32)  # where each row's score begins

    def with_room_for(self, largest: float) -> "RoughTrain":
        """This, or a copy on a smaller scale if queries with so large a value would overflow."""
        return self if largest <= self.limit else RoughTrain(self.rows.exact, self.p, largest)

    def roughen(self, exact: Floats) -> RoughRows:
        padded = TILE * -(-len(exact) // TILE)
        rows = RoughRows(kernel_input(exact), np.empty((padded, exact.shape[1]), np.float32), np.zeros(padded))
        rows.rough[len(exact) :] = 0

        def fill(block: slice) -> None:
            _fill_rough(rows.exact[block], self._centre, self.scale, self.p, rows.rough[block], rows.lengths[block])

        pool.run_blocks(fill, len(exact), cost=20 * exact.shape[1])
        return rows


@kernel
def _fill_rough(exact: Floats, centre: Floats, scale: float, p: float, rough: Floats, lengths: Floats) -> None:
    for i in range(len(exact)):
        for j in range(len(centre)):
            rough[i, j] = (exact[i, j] - centre[j]) * scale
        lengths[i] = _length(rough[i], p == 2)


@summing_helper
def _length(row: Floats, squared: bool) -> float:
    """The squared Euclidean length, or else the Manhattan one, which bounds every other."""
    total = 0.0
    for j in range(len(row)):
        value = np.float64(row[j])
        total += value * value if squared else abs(value)
    return total
