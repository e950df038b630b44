"""What every view offers: a way from rows to the picture, and from the picture back to the model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.lazy import cached_property
from knn_core.maps.frame import Frame, grid_positions
from knn_core.model import Model
from knn_core.spaces.steps import Parts

MOST_TRAINING_DRAWN, MOST_TEST_DRAWN = 1500, 300
PATCH = 0.0075  # the radius of a test row's marker, as a share of the frame


@dataclass(frozen=True, eq=False)
class View(ABC):
    kind: ClassVar[str]
    model: Model
    frame: Frame

    @abstractmethod
    def place(self, X: Floats) -> Floats:
        """Rows of features to positions, (rows, 2)."""

    def place_rows(self, rows: Ints) -> Floats:
        """Where rows of the dataset are drawn."""
        return self.place(self.model.data.X[rows])

    @abstractmethod
    def lift(self, positions: Floats) -> Floats:
        """Positions to the points for which the full model answers there."""

    def rows_at(self, positions: Floats) -> Floats:
        """Positions to rows of features. Where a point is a blend that no row can be, a row close to it."""
        return np.array([self.model.space.row_near(point) for point in self.lift(positions)])

    @abstractmethod
    def showing(self, model: Model) -> "View":
        """Another model of the same rows on the same surface. It may have further features at the end."""

    @property
    def is_flat(self) -> bool:
        """Whether `lift` is affine."""
        return False

    @property
    def drawn(self) -> Ints:
        """The training rows that are drawn."""
        return self.model.rows[:MOST_TRAINING_DRAWN]

    @property
    def anchors(self) -> Floats | None:
        """The few positions that stand for all others on every grid, if the view has such."""
        return None

    @property
    def is_curve(self) -> bool:
        """Whether height is the amount that is predicted, rather than a second direction."""
        return False

    @cached_property
    def is_whole(self) -> bool:
        """Whether the two axes hold all that the model knows of a row."""
        points = self.model.train[:300]
        drawn = self.lift(self.place_rows(self.model.rows[:300]))
        return bool((np.abs(drawn - points) <= 1e-7 * (np.ptp(points, axis=0) + np.abs(points[0]))).all())

    def flatten(self, positions: Floats) -> Floats:
        """Positions to the points of a model refitted on the two axes alone."""
        return positions

    @property
    def flat_parts(self) -> Parts:
        """What the columns of those points stand for."""
        return Parts((self.frame.x.title, self.frame.y.title), np.arange(2))

    def stand_ins(self, xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
        """The positions that differ on a grid, to be searched once each; and which of them each pixel takes."""
        return every_pixel(xs, ys)

    def countable(self, test_rows: Ints) -> Ints:
        """The test rows on which the picture can be held against the model."""
        return test_rows


def every_pixel(xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
    return grid_positions(xs, ys), np.arange(len(ys) * len(xs)).reshape(len(ys), len(xs))
