"""Short stand-ins for wide rows, between which no Euclidean distance is greater than that between the rows.

A row's shadow is its place along a few principal axes, and then its height above them as one more coordinate.
Any axes at right angles give a true bound; good ones give a tight one.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats
from knn_core.engine import pool
from knn_core.engine.blas import one_blas_thread

_SAMPLE = 1024
_ROWS_AT_ONCE = 256  # their centred copy stays in the cache
_UNDERFLOW = 1e-150  # more than a height loses at the bottom of float64's range


class Projection(NamedTuple):
    centre: Floats  # (features,)
    axes: Floats  # (features, axes) orthonormal

    @one_blas_thread()
    def shadows(self, rows: Floats) -> Floats:
        """(rows, axes + 1)"""
        shadows = np.empty((len(rows), self.axes.shape[1] + 1))

        def fill(part: slice) -> None:
            for start in range(part.start, part.stop, _ROWS_AT_ONCE):
                some = slice(start, min(part.stop, start + _ROWS_AT_ONCE))
                centred = rows[some] - self.centre
                shadows[some, :-1] = along = centred @ self.axes
                shadows[some, -1] = np.sqrt(np.maximum(0, np.vecdot(centred, centred) - np.vecdot(along, along)))

        pool.run_blocks(fill, len(rows), cost=2 * self.axes.size)
        return shadows

    @property
    def error(self) -> float:
        """The most that rounding can move a shadow, as a share of its length.

        The height is the root of a difference, so it has the root of that difference's error.
        """
        return float(np.sqrt(16 * self.axes.size * 2.0**-53))

    def margins(self, shadows: Floats) -> Floats:
        """For each shadow, the most that rounding can add to its distance from another that is no longer."""
        return 2 * self.error * np.linalg.norm(shadows, axis=1) + _UNDERFLOW

    @one_blas_thread()
    def refined(self, rows: Floats, sample: int = _SAMPLE) -> "Projection":
        """With axes nearer to the principal ones, by one step of subspace iteration on a sample."""
        some = sample_of(rows, sample, seed=sample)

        def pull(part: slice) -> Floats:
            centred = some[part] - self.centre
            return centred.T @ (centred @ self.axes)

        pulled = np.sum(pool.run_blocks(pull, len(some), cost=4 * self.axes.size), axis=0)
        return Projection(self.centre, np.linalg.qr(pulled).Q)

    @one_blas_thread()
    def passing_share(self, rows: Floats, queries: Floats, k: int) -> float:
        """From samples, the share of the rows whose shadows lie within a query's k-th distance."""
        some, asked = sample_of(rows, _SAMPLE, seed=0), sample_of(queries, 32, seed=1)
        kth = np.sort(_distances(asked - self.centre, some - self.centre))[:, k * (len(some) - 1) // len(rows)]
        shadows = self.shadows(asked)
        return float(np.mean(kth + self.margins(shadows) >= _distances(shadows, self.shadows(some)).T))


@one_blas_thread()
def first_projection(rows: Floats, axes: int) -> Projection | None:
    """A quick one, good enough to judge by. None where the rows plainly spread over more directions than `axes`."""
    some = sample_of(rows, 96, seed=2)
    some -= some.mean(axis=0)
    some /= np.abs(some).max() or 1
    products = some @ some.T
    # Between rows that spread evenly over n directions, the mean squared cosine is 1 / n.
    if axes * np.mean(np.triu(products, 1) ** 2) * 2 <= np.mean(products.diagonal()) ** 2:
        return None
    centre = sample_of(rows, _SAMPLE, seed=_SAMPLE).mean(axis=0)
    return Projection(centre, np.random.default_rng(0).normal(size=(rows.shape[1], axes))).refined(rows)


def sample_of(rows: Floats, count: int, seed: int) -> Floats:
    return rows[np.random.default_rng(seed).choice(len(rows), min(count, len(rows)), replace=False)]


def _distances(a: Floats, b: Floats) -> Floats:
    return np.sqrt(np.maximum(0, np.vecdot(a, a)[:, None] + np.vecdot(b, b) - 2 * a @ b.T))
