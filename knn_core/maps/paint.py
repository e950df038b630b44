"""Turns a view into a grid of answers, for many values of k at once."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.engine.search import Neighbors
from knn_core.lazy import cached_property
from knn_core.maps.cells import Cells, cells_of
from knn_core.maps.plane_paint import paint_plane
from knn_core.maps.refit import refitted
from knn_core.maps.view import View, every_pixel
from knn_core.model import Model

_CELLS_A_SEARCH = 2_000_000
_QUICK_SECONDS, _SLOW_SECONDS = 0.1, 0.7
_FAIR, _COARSEST = 120, 60


@dataclass(frozen=True, eq=False)
class Painter:
    """Paints the full model on a view, or one that is refitted on the view's two axes."""

    has_k: ClassVar[bool] = True
    view: View
    refit: bool = False
    _of_anchors: dict[int, Neighbors] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def model(self) -> Model:
        """The one that the picture shows."""
        return refitted(self.view) if self.refit else self.view.model

    @cached_property
    def cells(self) -> Cells:
        return cells_of(self.view.model)

    @property
    def is_whole(self) -> bool:
        """Whether the picture is all of the full model, so that the two cannot disagree."""
        view = self.view
        keeps_distance = view.kind == "features" and view.model.spec.reduce == view.model.spec.learn == "none"
        return view.is_whole and (not self.refit or keeps_distance)

    def points_at(self, positions: Floats) -> Floats:
        return self.view.flatten(positions) if self.refit else self.view.lift(positions)

    def cells_at(self, positions: Floats, ks: Ints) -> Any:
        """(positions, ks) the picture's answers."""
        return self.cells.of_neighbors(self.neighbors_at(positions, int(ks[-1])), ks)

    def neighbors_at(self, positions: Floats, k: int) -> Neighbors:
        """Those of the view's anchors are kept, since its picture and its pointer both need them."""
        if self.view.anchors is None or not np.array_equal(positions, self.view.anchors):
            return self.model.neighbors(self.points_at(positions), k)
        if k > max(self._of_anchors, default=0):
            self._of_anchors[k] = self.model.neighbors(self.points_at(positions), k)
        return self._of_anchors[max(self._of_anchors)].first(k)

    def cells_of_rows(self, rows: Ints, ks: Ints) -> Any:
        """(rows, ks) the full model's answers for rows of the dataset, which the picture is held against."""
        return self._cells_for(self.view.model, self.view.model.points_of(rows), ks)

    def stand_ins(self, xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
        return every_pixel(xs, ys) if self._is_refitted_sheet else self.view.stand_ins(xs, ys)

    def paint(self, ks: Ints, resolution: int) -> Any:
        """(rows from the bottom, columns, ks)"""
        xs, ys = (axis.pixel_centres(resolution) for axis in (self.view.frame.x, self.view.frame.y))
        shape = resolution, resolution, len(ks)
        if not self.is_euclidean_plane:
            return np.broadcast_to(self._search_each_pixel(xs, ys, ks), shape)
        cells: Any = np.empty(shape, self.cells.dtype)
        corners = self.points_at(np.array([[xs[0], ys[0]], [xs[-1], ys[0]], [xs[0], ys[-1]]]))
        paint_plane(self.model.train, self.cells.labels, corners, ks, lambda: self.cells.poll(int(ks[-1])), cells)
        return frozen(cells)

    def quick_resolution(self, k_max: int, finest: int) -> int:
        """One that needs no wait, or a short one where that is too coarse. Larger pixels are still exact."""
        if self.is_euclidean_plane or not self._is_flat:  # pixels share their searches
            return finest
        rows, columns = self.model.train.shape
        scanning = rows * (columns + 6) * self.model.spec.relative_cost * 1.2e-11
        voting = k_max * (3e-8 + columns * 5e-10 + k_max * 2e-10)
        quick, slow = np.sqrt(np.array([_QUICK_SECONDS, _SLOW_SECONDS]) / (scanning + voting))
        return int(np.clip(max(quick, min(slow, _FAIR)), _COARSEST, finest))

    @property
    def _is_refitted_sheet(self) -> bool:
        return self.refit and self.view.kind == "unfolded"

    @property
    def _is_flat(self) -> bool:
        return self.view.is_flat or self._is_refitted_sheet

    @property
    def is_euclidean_plane(self) -> bool:
        train = self.model.train
        return (
            self._is_flat and self.model.spec.metric == "euclidean" and 1e-140 < max(train.max(), -train.min()) < 1e140
        )

    def _cells_for(self, model: Model, points: Floats, ks: Ints) -> Any:
        return self.cells.of_neighbors(model.neighbors(points, int(ks[-1])), ks)

    def _search_each_pixel(self, xs: Floats, ys: Floats, ks: Ints) -> Any:
        positions, taken = self.stand_ins(xs, ys)
        at_once = max(4096, _CELLS_A_SEARCH // (self.view.model.train.shape[1] + int(ks[-1])))
        starts = progress.steps(range(0, len(positions), at_once))
        return np.concatenate([self.cells_at(positions[start : start + at_once], ks) for start in starts])[taken]


class LinearPainter(Painter):
    """Paints the task's linear rival, fitted on the points of the view's model. It has one answer, whatever k is."""

    has_k = False

    @property
    def is_euclidean_plane(self) -> bool:
        return False

    def quick_resolution(self, k_max: int, finest: int) -> int:
        return int(np.clip(np.sqrt(_CELLS_A_SEARCH / self.model.train.shape[1]), _COARSEST, finest))

    def cells_at(self, positions: Floats, ks: Ints) -> Any:
        return self._cells_for(self.model, self.points_at(positions), ks)

    def _cells_for(self, model: Model, points: Floats, ks: Ints) -> Any:
        if not len(points):
            return np.empty((0, 1), self.cells.dtype)
        return self.cells.of_answers(model.task.rival_answers("linear", model.train, model.targets, points))[:, None]
