"""The rectangle that a map covers, and its pixels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from knn_core.arrays import Floats, Ints

_PADDING = 0.08


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    meaning: str = ""  # in plain text
    bands: tuple[str, ...] = ()  # for a category: band i is centred on i
    kind: Literal["number", "date", "plain"] = "number"  # a date counts days since 1970; a plain axis has no units

    def pixel_centres(self, resolution: int) -> Floats:
        return self.low + (np.arange(resolution) + 0.5) * (self.high - self.low) / resolution


def axis_around(title: str, values: Floats, meaning: str = "") -> Axis:
    """Padded in proportion to the range, so that any unit gives a readable map."""
    low, high = float(values.min()), float(values.max())
    padding = _PADDING * (high - low) or max(1.0, abs(low) * _PADDING)
    return Axis(title, low - padding, high + padding, meaning)


@dataclass(frozen=True)
class Frame:
    x: Axis
    y: Axis

    @property
    def corner(self) -> Floats:
        return np.array([self.x.low, self.y.low])

    @property
    def size(self) -> Floats:
        return np.array([self.x.high, self.y.high]) - self.corner

    def to_unit(self, positions: Floats) -> Floats:
        """From 0 to 1 along each axis. A position beyond the frame is drawn at its edge."""
        return np.clip(self.relative(positions), 1e-6, 1 - 1e-6)

    def relative(self, positions: Floats) -> Floats:
        """As `to_unit`, but beyond 0 and 1 for a position beyond the frame."""
        return (positions - self.corner) / self.size

    def pixel_of(self, positions: Floats, resolution: int) -> tuple[Ints, Ints]:
        """The grid's (row, column) under each position. Row 0 is at the bottom."""
        column, row = (self.to_unit(positions) * resolution).astype(np.intp).T
        return row, column


def grid_positions(xs: Floats, ys: Floats) -> Floats:
    """(len(ys) * len(xs), 2), row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
