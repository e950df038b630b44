"""What every view offers: a way from rows to the picture, and from the picture back to the model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from knn_core.arrays import Floats, Ints
from knn_core.maps.frame import Frame
from knn_core.model import Model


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
        """Positions to the points that the full model classifies there."""

    @property
    def is_flat(self) -> bool:
        """Whether `lift` is affine."""
        return False

    def flatten(self, positions: Floats) -> Floats:
        """Positions to the points of a model refitted on the two axes alone."""
        return positions

    def distinct_along(self, axis: int, values: Floats) -> Floats:
        """Moves values that stand for the same point onto one, so that it is searched once."""
        return values


@dataclass(frozen=True, eq=False)
class BorrowedView(View):
    """Another model of the same rows, painted on the very same surface, so that the axes can be linked."""

    owner: View

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.owner.kind

    @property
    def is_flat(self) -> bool:
        return self.owner.is_flat

    def place(self, X: Floats) -> Floats:
        return self.owner.place(X)

    def place_rows(self, rows: Ints) -> Floats:
        return self.owner.place_rows(rows)

    def lift(self, positions: Floats) -> Floats:
        return self.model.space.points_from(self.owner.model.space, self.owner.lift(positions))

    def distinct_along(self, axis: int, values: Floats) -> Floats:
        return self.owner.distinct_along(axis, values)
