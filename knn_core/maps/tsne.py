"""t-SNE on our own neighbours, with the all-pairs force in SIMD lanes.

Unlike scikit-learn's, it reports progress and can be stopped.
"""

import numpy as np
from scipy.sparse import csr_array

from knn_core import progress
from knn_core.arrays import Floats, Ints
from knn_core.engine import pool
from knn_core.engine.jit import kernel, summing_helper
from knn_core.engine.search import Index, without_self
from knn_core.model import Model
from knn_core.spaces.reduce import fit_components

_PERPLEXITY = 12
_STEPS, _EXAGGERATED_STEPS = 260, 70


def embed(model: Model, rows: int) -> Floats:
    """(rows, 2) for the model's first training rows."""
    points = model.train[:rows]
    pulls = _affinities(model.index_of_first(rows), points)
    links = pulls.indptr.astype(np.int64), pulls.indices.astype(np.int64), pulls.data
    spots = _starting_spots(points)
    attraction, repulsion, speed = np.zeros((3, 2, rows), np.float32)
    closeness, gains = np.zeros(rows, np.float32), np.ones((2, rows), np.float32)

    def find_forces(block: slice) -> None:
        _forces(spots, *links, block.start, block.stop, attraction, repulsion, closeness)

    for step in progress.steps(range(_STEPS)):
        early = step < _EXAGGERATED_STEPS
        pool.run_blocks(find_forces, rows, cost=25 * rows)
        slope = (12 if early else 1) * attraction - repulsion / closeness.sum()
        gains = np.where(slope * speed < 0, gains + 0.2, gains * 0.8).clip(0.01)
        speed = (0.5 if early else 0.8) * speed - rows / (12 if early else 2) * gains * slope
        spots += speed
    return spots.T.astype(np.float64)


def _starting_spots(points: Floats) -> Floats:
    start = np.random.default_rng(0).normal(0, 0.01, (len(points), 2))  # parts identical rows
    scores = fit_components(points, 2).apply(points)
    start[:, : scores.shape[1]] += scores / (scores[:, 0].std() or 1)
    return np.ascontiguousarray(start.T * 1e-2, np.float32)


def _affinities(index: Index, points: Floats) -> csr_array:
    """Each row spreads its pull over its neighbours, as widely as the perplexity asks."""
    rows = len(points)
    k = min(3 * _PERPLEXITY, rows - 1)
    found = without_self(index.search(points, k + 1), np.arange(rows))
    squares = (found.distances / np.maximum(found.distances[:, -1:], 1e-300)) ** 2
    squares -= squares[:, :1]
    log_sharpness = np.zeros((rows, 1))
    for step in 8 / 2.0 ** np.arange(14):  # bisection
        shares = np.exp(-squares * np.exp(log_sharpness))
        shares /= shares.sum(axis=1, keepdims=True)
        entropy = -(shares * np.log(shares + 1e-300)).sum(axis=1, keepdims=True)
        log_sharpness += np.where(entropy > np.log(k / 3), step, -step)
    one_way = csr_array((shares.ravel(), found.indices.ravel(), np.arange(0, rows * k + 1, k)), (rows, rows))
    return ((one_way + one_way.T) / (2 * rows)).astype(np.float32)


@summing_helper
def _push(xs: Floats, ys: Floats, x: float, y: float) -> tuple[float, float, float]:
    one = np.float32(1)
    along_x = along_y = total = np.float32(0)
    for j in range(len(xs)):
        dx, dy = x - xs[j], y - ys[j]
        near = one / (one + dx * dx + dy * dy)
        along_x, along_y, total = along_x + near * near * dx, along_y + near * near * dy, total + near
    return float(along_x), float(along_y), float(total) - 1


@kernel
def _forces(
    spots: Floats,
    starts: Ints,
    others: Ints,
    pulls: Floats,
    first: int,
    stop: int,
    attraction: Floats,
    repulsion: Floats,
    closeness: Floats,
) -> None:
    xs, ys = spots[0], spots[1]
    for i in range(first, stop):
        repulsion[0, i], repulsion[1, i], closeness[i] = _push(xs, ys, xs[i], ys[i])
        along_x = along_y = 0.0
        for link in range(starts[i], starts[i + 1]):
            dx, dy = xs[i] - xs[others[link]], ys[i] - ys[others[link]]
            pull = pulls[link] / (1 + dx * dx + dy * dy)
            along_x, along_y = along_x + pull * dx, along_y + pull * dy
        attraction[0, i], attraction[1, i] = along_x, along_y
