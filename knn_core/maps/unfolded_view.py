"""A sheet that passes through every drawn row, for data that no plane can show.

Training rows are laid out by t-SNE, and each test row joins the one nearest to it. All are then eased apart, and
every spot stands for the row that is drawn closest to it. No test row's target is used.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.jit import kernel
from knn_core.engine.search import nearest
from knn_core.errors import KnnError
from knn_core.lazy import cached_property
from knn_core.maps.frame import Axis, Frame, grid_positions
from knn_core.maps.tsne import embed
from knn_core.maps.view import MOST_TRAINING_DRAWN, PATCH, View
from knn_core.model import Model

FEWEST_ROWS = 4
_LARGE_CELLS, _DRAWN_OF_LARGE = 10_000_000, 600  # each row on the sheet costs a search of all the training rows
_MARGIN = 0.015
_LEAST_ROOM, _MOST_ROOM = 3 * PATCH, 0.045  # between a test row and any other
_TRAINING_ROOM = 0.55  # of that, between two training rows
_MOST_ROUNDS = 200
_MEANING = "The axes have no units: rows that are alike stay close, but distances are not to scale."
_FRAME = Frame(*(Axis(f"Unfolded {i}", 0, 1, _MEANING, kind="plain") for i in (1, 2)))


@dataclass(frozen=True, eq=False)
class UnfoldedView(View):
    kind = "unfolded"
    rows: Ints  # of the dataset, that the sheet passes through: training rows, then test rows
    spots: Floats  # (rows, 2) where they lie
    n_training: int

    @cached_property
    def landmarks(self) -> Floats:
        """The points of `rows`."""
        return self.model.points_of(self.rows)

    @property
    def is_whole(self) -> bool:
        return False

    @property
    def drawn(self) -> Ints:
        return self.rows[: self.n_training]

    @property
    def anchors(self) -> Floats:
        return self.spots

    def place(self, X: Floats) -> Floats:
        """A row that is off the sheet goes to the nearest training row on it."""
        return self._at_nearest_landmark(self.model.space.points(X))

    def place_rows(self, rows: Ints) -> Floats:
        order = np.argsort(self.rows)
        places = order[np.searchsorted(self.rows, rows, sorter=order).clip(max=len(order) - 1)]
        positions, is_off = self.spots[places], self.rows[places] != rows
        if is_off.any():
            positions[is_off] = self._at_nearest_landmark(self.model.points_of(rows[is_off]))
        return positions

    def lift(self, positions: Floats) -> Floats:
        return self.landmarks[self._owners(positions)]

    def rows_at(self, positions: Floats) -> Floats:
        return self.model.data.X[self.rows[self._owners(positions)]]

    def stand_ins(self, xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
        return self.spots, self._owners(grid_positions(xs, ys)).reshape(len(ys), len(xs))

    def countable(self, test_rows: Ints) -> Ints:
        return self.rows[self.n_training :]

    def showing(self, model: Model) -> View:
        return replace(self, model=model)

    def _at_nearest_landmark(self, points: Floats) -> Floats:
        index = self.model.index_of_first(self.n_training)
        return self.spots[index.search(points, 1, in_any_order=True).indices[:, 0]]

    def _owners(self, positions: Floats) -> Ints:
        return nearest(self.spots, positions, 1).indices[:, 0]


def unfolded_view(model: Model, test_rows: Ints) -> UnfoldedView:
    """The sheet through the first training rows and those test rows."""
    if len(model.rows) < FEWEST_ROWS:
        raise KnnError(f"The unfolded view needs at least {FEWEST_ROWS} training rows. Choose another view.")
    training = model.rows[: _DRAWN_OF_LARGE if math.prod(model.train.shape) > _LARGE_CELLS else MOST_TRAINING_DRAWN]
    spots = embed(model, len(training))
    spots = 0.06 + 0.88 * (spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-12)
    joining = UnfoldedView(model, _FRAME, training, spots, len(training)).place_rows(test_rows)
    spots = np.vstack([spots, joining])
    spots += np.random.default_rng(0).normal(0, 1e-4, spots.shape)  # parts rows that coincide
    room = float(np.clip(0.5 / np.sqrt(len(spots)), _LEAST_ROOM, _MOST_ROOM))
    _ease_apart(spots, len(training), room)
    return UnfoldedView(model, _FRAME, np.concatenate([training, test_rows]), spots, len(training))


@kernel
def _ease_apart(spots: Floats, n_training: int, room: float) -> None:
    for _ in range(_MOST_ROUNDS):
        worst = 0.0
        for i in range(len(spots)):
            wanted = room if i >= n_training else room * _TRAINING_ROOM
            for j in range(i):
                dx, dy = spots[i, 0] - spots[j, 0], spots[i, 1] - spots[j, 1]
                if 0 < dx * dx + dy * dy < wanted * wanted:
                    apart = np.sqrt(dx * dx + dy * dy)
                    push = 0.8 * (wanted - apart) / apart  # past half each, so that a crowd loosens sooner
                    spots[i, 0], spots[i, 1] = spots[i, 0] + push * dx, spots[i, 1] + push * dy
                    spots[j, 0], spots[j, 1] = spots[j, 0] - push * dx, spots[j, 1] - push * dy
                    worst = max(worst, 1 - apart / wanted)
        for i in range(len(spots)):
            for axis in range(2):
                spots[i, axis] = min(max(spots[i, axis], _MARGIN), 1 - _MARGIN)
        if worst < 0.1:
            return
