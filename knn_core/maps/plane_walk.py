"""Paints one small tile of a plane. From pixel to pixel few neighbours swap places, so little is redone."""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.jit import helper, subroutine
from knn_core.maps.cells import Poll, cell_of_counts, fill_cells

_MOST_CLASSES_COUNTED = 16


class Plane(NamedTuple):
    shadows: Floats  # (rows, 3) x, y and squared height; pixel (0, 0) is the origin
    labels: Ints
    steps: Floats  # (2, 2) one pixel right, and one pixel up
    ks: Ints


class Walker(NamedTuple):
    """Indices are unsigned, which spares Numba its check for negative ones."""

    local: Floats  # (4, rows) the tile's shadows, and their squared distances to the pixel
    labels: Ints
    order: Ints  # places in `local`; the first k are the neighbours, nearest first
    near: Floats  # (k,) their squared distances
    cells: Ints  # (ks + 1,) the pixel's; the last is a bin for values of k that are not painted
    places: Ints  # (k,) where each k goes in `cells`
    # A swap changes the class counts of one k alone. Where those decide the vote, only that k is redone.
    by_counts: bool
    counts: Ints  # (k, classes)


def new_walker(rows: int, ks: Ints, poll: Poll, dtype: np.dtype) -> Walker:
    k, classes = int(ks[-1]), len(poll.ballot.tally)
    places = np.full(k, len(ks), np.uint32)
    places[ks - 1] = np.arange(len(ks))
    by_counts = poll.ballot.goes_by_counts and not len(poll.amounts) and classes <= _MOST_CLASSES_COUNTED
    labels, order = np.empty((2, rows), np.uint32)
    cells, counts = np.empty(len(ks) + 1, dtype), np.empty((k, classes), np.int32)
    return Walker(np.empty((4, rows)), labels, order, np.empty(k), cells, places, by_counts, counts)


@helper
def spot_of(steps: Floats, column: float, row: float) -> tuple[float, float]:
    return column * steps[0, 0] + row * steps[1, 0], column * steps[0, 1] + row * steps[1, 1]


@subroutine
def walk(
    plane: Plane,
    rows: Ints,
    w: Walker,
    poll: Poll,
    cells: Ints,
    left: int,
    right: int,
    bottom: int,
    top: int,
    one_label: bool,
) -> None:
    """`rows` are all that can be neighbours in the tile."""
    xs, ys, heights, squares = w.local[0], w.local[1], w.local[2], w.local[3]
    for i in range(len(rows)):
        xs[i], ys[i], heights[i] = plane.shadows[rows[i], 0], plane.shadows[rows[i], 1], plane.shadows[rows[i], 2]
        w.labels[i], w.order[i] = plane.labels[rows[i]], i
    first = True
    for row in range(bottom, top):
        for turn in range(right - left):
            column = right - 1 - turn if (row - bottom) % 2 else left + turn  # back and forth: steps stay short
            if first or not one_label:
                x, y = spot_of(plane.steps, column, row)
                for i in range(len(rows)):
                    squares[i] = (xs[i] - x) ** 2 + (ys[i] - y) ** 2 + heights[i]
                changed = _resort(w, rows, w.by_counts and not first)
                if first or poll.ballot.weighted or (changed and not w.by_counts):
                    _poll_afresh(w, poll, plane.ks)
                first = False
            here = cells[row, column]
            for i in range(len(here)):
                here[i] = w.cells[i]


@helper
def _poll_afresh(w: Walker, poll: Poll, ks: Ints) -> None:
    for rank in range(len(w.near) if poll.ballot.weighted else 0):
        w.near[rank] = np.sqrt(w.near[rank])
    fill_cells(poll, w.labels, w.order, w.near, ks, w.cells)
    for rank in range(len(w.near) if w.by_counts else 0):
        for label in range(w.counts.shape[1]):
            w.counts[rank, label] = w.counts[rank - 1, label] if rank else 0
        w.counts[rank, w.labels[w.order[rank]]] += 1


@helper
def _resort(w: Walker, rows: Ints, recount: bool) -> bool:
    """Bring the k nearest to the front of `order`. Returns whether the sequence of their labels changed."""
    order, near, squares, k = w.order, w.near, w.local[3], len(w.near)
    changed, ahead = False, -1.0
    for i in range(k):
        square = squares[order[i]]
        if square > ahead:  # still in its place, as nearly all are
            near[i] = ahead = square
        else:
            changed |= _move_up(w, rows, i, i, recount)
    for i in range(k, len(rows)):
        if squares[order[i]] <= ahead:
            changed |= _move_up(w, rows, i, k, recount)
            ahead = near[k - 1]
    return changed


@helper
def _move_up(w: Walker, rows: Ints, start: int, place: int, recount: bool) -> bool:
    order, near, item, changed = w.order, w.near, w.order[start], False
    square, label = w.local[3, item], w.labels[item]
    while place > 0:
        above = np.uint64(place - 1)
        other = order[above]
        if near[above] < square or (near[above] == square and rows[other] < rows[item]):
            break
        if w.labels[other] != label:
            changed = True
            if recount:
                w.counts[above, label] += 1
                w.counts[above, w.labels[other]] -= 1
                w.cells[w.places[above]] = cell_of_counts(w.counts[above], place)
        if place < len(near):
            order[np.uint64(place)], near[np.uint64(place)] = other, near[above]
        else:
            order[start] = other
        place -= 1
    if place < len(near):
        order[np.uint64(place)], near[np.uint64(place)] = item, square
    return changed
