"""A dataset drawn by hand, a click at a time."""

from dataclasses import dataclass, field

import numpy as np

from knn_core.data import Dataset
from knn_core.errors import KnnError

SIDE = 10.0
CLASSES = ("A", "B", "C", "D")
MOST_POINTS = 500
_REACH = 0.5  # a click this close to a point means that point
_STARTING_POINTS = 80

Point = tuple[float, float, str]


@dataclass(frozen=True)
class Sketch:
    points: tuple[Point, ...] = ()
    previous: "Sketch | None" = field(default=None, compare=False, repr=False)

    @classmethod
    def like(cls, data: Dataset) -> "Sketch":
        """Some rows of a two-feature dataset, stretched to fill the pad."""
        X, y = data.X[:_STARTING_POINTS, :2], data.y[:_STARTING_POINTS]
        X = (SIDE * (0.08 + 0.84 * (X - X.min(axis=0)) / np.ptp(X, axis=0))).round(2)
        return cls(tuple((a, b, CLASSES[label]) for (a, b), label in zip(X.tolist(), y, strict=True)))

    @property
    def classes(self) -> list[str]:
        return sorted({label for _, _, label in self.points})

    def replaced_by(self, points: tuple[Point, ...]) -> "Sketch":
        return self if points == self.points else Sketch(points, self)

    def add(self, x: float, y: float, label: str) -> "Sketch":
        if len(self.points) >= MOST_POINTS:
            raise KnnError(f"A sketch holds at most {MOST_POINTS} points. Remove some first.")
        return self.replaced_by((*self.points, (round(x, 2), round(y, 2), label)))

    def relabel(self, x: float, y: float, label: str) -> "Sketch":
        hit = self._point_at(x, y)
        return self.replaced_by(tuple((*p[:2], label) if i == hit else p for i, p in enumerate(self.points)))

    def remove(self, x: float, y: float) -> "Sketch":
        hit = self._point_at(x, y)
        return self.replaced_by(tuple(point for i, point in enumerate(self.points) if i != hit))

    def undo(self) -> "Sketch":
        return self.previous or self

    def to_csv(self) -> bytes:
        return "".join(["x,y,class\n", *(f"{x:.2f},{y:.2f},{label}\n" for x, y, label in self.points)]).encode()

    def _point_at(self, x: float, y: float) -> int | None:
        gaps = [np.hypot(a - x, b - y) for a, b, _ in self.points]
        return int(np.argmin(gaps)) if gaps and min(gaps) <= _REACH else None
