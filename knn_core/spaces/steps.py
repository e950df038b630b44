"""The kinds of step that can follow the encoding of a row, each with its way back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.lazy import cached_property


class Parts(NamedTuple):
    """What a distance is made of."""

    names: tuple[str, ...]
    sources: Ints  # (columns,) the name that each column of a point belongs to


class Step(ABC):
    @abstractmethod
    def apply(self, points: Floats) -> Floats: ...

    @abstractmethod
    def undo(self, points: Floats) -> Floats:
        """What the step dropped comes back at its training mean."""

    @property
    @abstractmethod
    def stretch(self) -> Floats:
        """(columns before,) how far a point moves for a step of 1 along each."""

    def parts(self, before: Parts) -> Parts:
        return before


@dataclass(frozen=True, eq=False)
class Projection(Step):
    mean: Floats  # (columns,)
    axes: Floats  # (components, columns)

    def apply(self, points: Floats) -> Floats:
        return (points - self.mean) @ self.axes.T

    def undo(self, points: Floats) -> Floats:
        return self.mean + points @ self._way_back

    @property
    def stretch(self) -> Floats:
        return np.linalg.norm(self.axes, axis=0)

    def parts(self, before: Parts) -> Parts:
        return Parts(tuple(f"component {i + 1}" for i in range(len(self.axes))), np.arange(len(self.axes)))

    @cached_property
    def _way_back(self) -> Floats:
        return np.linalg.pinv(self.axes.T)


@dataclass(frozen=True, eq=False)
class Selection(Step):
    mean: Floats  # (all columns,)
    columns: Ints

    def apply(self, points: Floats) -> Floats:
        return points.take(self.columns, axis=1)

    def undo(self, points: Floats) -> Floats:
        whole = np.tile(self.mean, (len(points), 1))
        whole[:, self.columns] = points
        return whole

    @property
    def stretch(self) -> Floats:
        return np.bincount(self.columns, minlength=len(self.mean)).astype(float)

    def parts(self, before: Parts) -> Parts:
        return Parts(before.names, before.sources[self.columns])


@dataclass(frozen=True, eq=False)
class Stretch(Step):
    factors: Floats  # (columns,) all above zero

    def apply(self, points: Floats) -> Floats:
        return points * self.factors

    def undo(self, points: Floats) -> Floats:
        return points / self.factors

    @property
    def stretch(self) -> Floats:
        return self.factors
