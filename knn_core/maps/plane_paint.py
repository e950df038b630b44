"""The full Euclidean model's exact map on a flat plane, at the cost of a two-dimensional one.

A row's squared distance to a spot on the plane is that to its shadow, plus its squared height above the plane:
three numbers a row, however many features there are. Tiles are quartered, each keeping only the rows that
can be among the k nearest somewhere inside it; a small tile is walked, re-sorting an almost sorted list.
"""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import pool
from knn_core.engine.distance import measure_lengths, offer
from knn_core.engine.jit import helper, kernel, subroutine
from knn_core.maps.cells import Poll
from knn_core.maps.plane_walk import Plane, Walker, new_walker, spot_of, walk

_SMALL_TILE = 14


class _Scratch(NamedTuple):
    tiles: Ints  # a stack of (left, right, bottom, top, depth)
    rivals: Ints  # (depths, rows) the rows still in the running at each depth
    counts: Ints
    squares: Floats  # (rows,)
    near_rows: Ints  # (k,)
    near: Floats  # (k,)
    walker: Walker


def paint_plane(
    train: Floats, labels: Ints, corners: Floats, ks: Ints, new_poll: Callable[[], Poll], cells: Ints
) -> None:
    """`corners` holds the points under the bottom-left, bottom-right and top-left pixels."""
    size, rows, k = len(cells), len(train), int(ks[-1])
    directions, steps = np.linalg.qr((corners[1:] - corners[0]).T / (size - 1))
    flat = np.zeros((2, 2))
    flat[:, : len(steps)] = steps.T
    plane = Plane(_shadows(train, corners[0], directions), kernel_input(labels, np.int64), flat, ks)

    def paint(tile: tuple[tuple[int, int], ...]) -> None:
        depths = size.bit_length() + 1
        poll = new_poll()
        scratch = _Scratch(
            tiles=np.empty((4 * depths, 5), np.int64),
            rivals=np.empty((depths, rows), np.uint32),
            counts=np.empty(depths, np.int64),
            squares=np.empty(rows),
            near_rows=np.empty(k, np.uint32),
            near=np.empty(k),
            walker=new_walker(rows, ks, poll, cells.dtype),
        )
        scratch.tiles[0], scratch.rivals[0], scratch.counts[0] = (
            (*tile[0], *tile[1], 0),
            np.arange(rows),
            rows,
        )
        _paint(plane, scratch, poll, cells)

    edges = np.unique(np.linspace(0, size, 5).astype(int)).tolist()
    pool.run_each(paint, list(product(pairwise(edges), repeat=2)), cost=min(size**2 * k * 8, pool.LONGEST_TASK))


def _shadows(train: Floats, origin: Floats, directions: Floats) -> Floats:
    shadows = np.zeros((len(train), 3))
    for start in range(0, len(train), 20_000):
        rest, part = train[start : start + 20_000] - origin, shadows[start : start + 20_000]
        for axis, direction in enumerate(directions.T):
            part[:, axis] = np.einsum("ij,j->i", rest, direction)  # unlike BLAS, equal for equal rows
            rest -= part[:, axis, None] * direction
        heights = np.empty(len(rest))
        measure_lengths(rest, np.zeros(rest.shape[1]), heights)
        part[:, 2] = heights**2
    return shadows


@kernel
def _paint(plane: Plane, s: _Scratch, poll: Poll, cells: Ints) -> None:
    waiting = 1
    while waiting:
        waiting -= 1
        tile = s.tiles[waiting]
        left, right, bottom, top, depth = tile[0], tile[1], tile[2], tile[3], tile[4]
        one_label = _keep_rivals(plane, s, left, right, bottom, top, depth)
        if one_label or max(right - left, top - bottom) <= _SMALL_TILE:
            rows = s.rivals[depth + 1, : s.counts[depth + 1]]
            walk(plane, rows, s.walker, poll, cells, left, right, bottom, top, one_label)
            continue
        middle_x, middle_y = (left + right) // 2, (bottom + top) // 2
        for x0, x1 in ((left, middle_x), (middle_x, right)):
            for y0, y1 in ((bottom, middle_y), (middle_y, top)):
                tile = s.tiles[waiting]
                tile[0], tile[1], tile[2], tile[3], tile[4] = x0, x1, y0, y1, depth + 1
                waiting += 1


@helper
def _swing(steps: Floats, dx: float, dy: float, width: int, height: int) -> float:
    """How far two rows' squared distances can drift apart within a tile, if their shadows are (dx, dy) apart."""
    return width * abs(dx * steps[0, 0] + dy * steps[0, 1]) + height * abs(dx * steps[1, 0] + dy * steps[1, 1])


@subroutine
def _keep_rivals(plane: Plane, s: _Scratch, left: int, right: int, bottom: int, top: int, depth: int) -> bool:
    """Thin the parent's rows down to this tile's, nearest first. Returns whether all share one label."""
    shadows, rows, kept, k = plane.shadows, s.rivals[depth], s.rivals[depth + 1], len(s.near)
    x, y = spot_of(plane.steps, (left + right - 1) / 2, (bottom + top - 1) / 2)
    filled = 0
    for i in range(s.counts[depth]):
        row = rows[i]
        s.squares[i] = (shadows[row, 0] - x) ** 2 + (shadows[row, 1] - y) ** 2 + shadows[row, 2]
        if filled < k or s.squares[i] < s.near[k - 1]:
            filled = offer(s.near_rows, s.near, filled, i, s.squares[i])
    # Differences of squared distances are linear on the plane; measured from amid the nearest, they are small.
    x = y = bound = 0.0
    for rank in range(k):
        kept[rank] = rows[s.near_rows[rank]]
        x, y = x + shadows[kept[rank], 0] / k, y + shadows[kept[rank], 1] / k
        s.squares[s.near_rows[rank]] = np.nan  # kept already
    width, height = right - left - 1, top - bottom - 1
    for rank in range(k):
        dx, dy = shadows[kept[rank], 0] - x, shadows[kept[rank], 1] - y
        bound = max(bound, (s.near[rank] + _swing(plane.steps, dx, dy, width, height)) * (1 + 1e-9))
    count = k
    for i in range(s.counts[depth]):
        dx, dy = shadows[rows[i], 0] - x, shadows[rows[i], 1] - y
        if s.squares[i] - _swing(plane.steps, dx, dy, width, height) <= bound:
            kept[count] = rows[i]
            count += 1
    s.counts[depth + 1] = count
    while count > 1 and plane.labels[kept[count - 1]] == plane.labels[kept[0]]:
        count -= 1
    return count == 1
