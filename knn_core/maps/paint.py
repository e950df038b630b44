"""Turns a view into a grid of votes, for many values of k at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen, kernel_input
from knn_core.engine.search import Neighbors
from knn_core.maps.cells import vote_all_cells
from knn_core.maps.frame import grid_positions
from knn_core.maps.plane_paint import paint_plane
from knn_core.maps.view import View
from knn_core.tasks.vote import Ballot

_CELLS_A_SEARCH = 2_000_000
_QUICK_SECONDS, _SLOW_SECONDS = 0.1, 0.7
_FAIR, _COARSEST = 120, 60


@dataclass(frozen=True, eq=False)
class Painter:
    """The model that a picture shows: the full one, or one refitted on the view's two axes."""

    view: View
    refit: bool

    @cached_property
    def train(self) -> Floats:
        model = self.view.model
        return self.view.flatten(self.view.place(model.data.X[model.rows])) if self.refit else model.train

    def points_at(self, positions: Floats) -> Floats:
        return self.view.flatten(positions) if self.refit else self.view.lift(positions)

    def neighbors(self, points: Floats, k: int) -> Neighbors:
        return self.view.model.space.index(self.train).search(points, k)

    def cells(self, neighbors: Neighbors, ks: Ints) -> Ints:
        """(queries, ks)"""
        cells = np.empty((len(neighbors.indices), len(ks)), np.uint16)
        found = kernel_input(neighbors.indices, np.int64), kernel_input(neighbors.distances)
        vote_all_cells(self._ballot(ks), kernel_input(self.view.model.targets, np.int64), *found, ks, cells)
        return cells

    def paint(self, ks: Ints, resolution: int) -> Ints:
        """(rows from the bottom, columns, ks)"""
        xs, ys = (axis.pixel_centres(resolution) for axis in (self.view.frame.x, self.view.frame.y))
        if not self._is_euclidean_plane:
            return frozen(self._search_each_pixel(xs, ys, ks))
        cells = np.empty((resolution, resolution, len(ks)), np.uint16)
        corners = self.points_at(np.array([[xs[0], ys[0]], [xs[-1], ys[0]], [xs[0], ys[-1]]]))
        paint_plane(self.train, self.view.model.targets, corners, ks, lambda: self._ballot(ks), cells)
        return frozen(cells)

    def quick_resolution(self, k_max: int, finest: int) -> int:
        """One that needs no wait, or a short one where that is too coarse. Larger pixels are still exact."""
        frame, (rows, columns) = self.view.frame, self.train.shape
        if self._is_euclidean_plane or frame.x.bands or frame.y.bands:
            return finest
        scanning = rows * (columns + 6) * self.view.model.spec.relative_cost * 1.2e-11
        voting = k_max * (3e-8 + columns * 5e-10 + k_max * 2e-10)
        quick, slow = np.sqrt(np.array([_QUICK_SECONDS, _SLOW_SECONDS]) / (scanning + voting))
        return int(np.clip(max(quick, min(slow, _FAIR)), _COARSEST, finest))

    @property
    def _is_euclidean_plane(self) -> bool:
        flat = self.view.is_flat or (self.refit and self.view.kind == "unfolded")
        squares_fit = 1e-140 < max(self.train.max(), -self.train.min()) < 1e140
        return flat and self.view.model.spec.metric == "euclidean" and bool(squares_fit)

    def _ballot(self, ks: Ints) -> Ballot:
        model = self.view.model
        return model.task.ballot(model.targets, int(ks[-1]))

    def _search_each_pixel(self, xs: Floats, ys: Floats, ks: Ints) -> Ints:
        xs, columns = np.unique(self.view.distinct_along(0, xs), return_inverse=True)
        ys, rows = np.unique(self.view.distinct_along(1, ys), return_inverse=True)
        positions, k = grid_positions(xs, ys), int(ks[-1])
        at_once = max(4096, _CELLS_A_SEARCH // (self.view.model.train.shape[1] + k))
        parts = [
            self.cells(self.neighbors(self.points_at(positions[start : start + at_once]), k), ks)
            for start in progress.steps(range(0, len(positions), at_once))
        ]
        return np.concatenate(parts).reshape(len(ys), len(xs), len(ks))[np.ix_(rows, columns)]
