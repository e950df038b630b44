"""A dataset drawn by hand, a click at a time."""

from dataclasses import dataclass, field

import numpy as np

from knn_core.data import Choices
from knn_core.errors import KnnError
from knn_core.loading import Dataset

SIDE = 10.0
CLASSES = ("A", "B", "C", "D")
AMOUNT = "amount"  # the label of every point of a curve, whose height is the target
PENS = (*CLASSES, AMOUNT)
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

    @classmethod
    def wave(cls) -> "Sketch":
        """Noisy points along a curve."""
        rng = np.random.default_rng(0)
        xs = rng.uniform(0.05 * SIDE, 0.95 * SIDE, _STARTING_POINTS // 2)
        ys = SIDE * (0.5 + 0.25 * np.sin(0.8 * xs) + rng.normal(0, 0.06, len(xs)))
        return cls(tuple((x, y, AMOUNT) for x, y in np.column_stack([xs, ys]).round(2).tolist()))

    @property
    def is_curve(self) -> bool:
        return any(label == AMOUNT for _, _, label in self.points)

    @property
    def pens(self) -> tuple[str, ...]:
        """The labels that a further point can have: classes and amounts do not mix."""
        return (AMOUNT,) if self.is_curve else CLASSES if self.points else PENS

    @property
    def is_dataset(self) -> bool:
        """Whether there is something to predict, and something to predict it from."""
        xs, ys, labels = (len({point[i] for point in self.points}) for i in range(3))
        return min(xs, ys) > 1 if self.is_curve else labels > 1

    @property
    def choices(self) -> Choices:
        """How to read `to_csv`."""
        kinds = ("x", "number"), ("y", "number")
        if self.is_curve:
            return Choices("y", use=("x",), kinds=kinds, task="regression", independent=True)
        return Choices("class", use=("x", "y"), kinds=kinds, independent=True)

    def replaced_by(self, points: tuple[Point, ...]) -> "Sketch":
        return self if points == self.points else Sketch(points, self)

    def add(self, x: float, y: float, label: str) -> "Sketch":
        if len(self.points) >= MOST_POINTS:
            raise KnnError(f"A sketch holds at most {MOST_POINTS} points. Remove some first.")
        if label not in self.pens:
            raise KnnError("A sketch holds classes or an amount, not both. Start from a blank pad.")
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
        rows = [("x", "y", "class"), *((f"{x:.2f}", f"{y:.2f}", label) for x, y, label in self.points)]
        return "".join(",".join(row[: 2 if self.is_curve else 3]) + "\n" for row in rows).encode()

    def _point_at(self, x: float, y: float) -> int | None:
        gaps = [np.hypot(a - x, b - y) for a, b, _ in self.points]
        return int(np.argmin(gaps)) if gaps and min(gaps) <= _REACH else None
