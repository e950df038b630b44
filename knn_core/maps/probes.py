"""Neighbours found ahead of time all over a picture, so that they can follow a pointer with no wait."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.search import Neighbors
from knn_core.maps.paint import Painter

_DEPTHS = 10, 50  # then the largest k
_NEIGHBOURS_A_DEPTH = 75_000
_MOST_VOTERS = 2**16  # so that 16 bits can name one
_FINEST = 400


@dataclass(frozen=True, eq=False)
class Probes:
    positions: Floats  # (spots, 2)
    neighbors: Ints  # (spots, depth) places among the training rows, nearest first
    cells: Any  # (spots, those of the ks that the depth covers)


def probes_of(painter: Painter, ks: Ints, resolution: int) -> list[Probes]:
    """From many spots with few neighbours each, to few with many. `resolution` is the finest worth having."""
    if not painter.has_k:
        positions = _spots(painter, resolution**2 // 16)
        return [Probes(positions, np.empty((len(positions), 0), np.int64), painter.cells_at(positions, ks))]
    depths = [depth for depth in _DEPTHS if depth < ks[-1]] + [int(ks[-1])]
    is_large = len(painter.model.rows) > _MOST_VOTERS
    budget = _MOST_VOTERS // len(depths) if is_large else _NEIGHBOURS_A_DEPTH
    grids: dict[int, tuple[Floats, slice, int]] = {}  # by the number of spots: a deeper list serves a shallower one's
    for depth in depths:
        positions = _spots(painter, min(budget // depth, resolution**2 // 4))
        # A sheet's spots cannot be made fewer, only skipped.
        kept = slice(0, None, -(-len(positions) * depth // budget) if is_large else 1)
        grids[len(positions[kept])] = positions, kept, depth
    found = []
    for positions, kept, depth in grids.values():
        everywhere = painter.neighbors_at(positions, depth)
        neighbors = Neighbors(everywhere.indices[kept], everywhere.distances[kept])
        found.append(Probes(positions[kept], neighbors.indices, painter.cells.of_neighbors(neighbors, ks[ks <= depth])))
    return found


def _spots(painter: Painter, count: int) -> Floats:
    """A grid of about that many, or the few spots that stand for all others."""
    view = painter.view
    sides = [len(axis.bands) for axis in (view.frame.x, view.frame.y)]
    sides[1] = 1 if view.is_curve else sides[1]
    free = min(int((count / np.prod([side for side in sides if side])) ** (1 / (sides.count(0) or 1))), _FINEST)
    xs, ys = (
        axis.pixel_centres(side or max(free, 2)) for axis, side in zip((view.frame.x, view.frame.y), sides, strict=True)
    )
    return painter.stand_ins(xs, ys)[0]
