"""What every view offers: a way from rows to the picture, and from the picture back to the model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from knn_core.arrays import Floats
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
