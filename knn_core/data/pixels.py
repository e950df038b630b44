"""Finds out whether the features are the pixels of a square picture."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knn_core.arrays import Floats, Ints
from knn_core.data.prepared import Prepared

_SMALLEST_SIDE, _ROWS_EXAMINED = 7, 300
_ALIKE = 0.15  # by how much touching pixels must correlate more than distant ones


@dataclass(frozen=True, eq=False)
class Pixels:
    side: int
    features: Ints  # those that are pixels
    places: Ints  # of the same in the picture, row by row
    blank: float
    ink: float

    def pictures(self, X: Floats) -> NDArray[np.uint8]:
        """(rows, side, side) from 0 for blank to 255. Pixels that are missing or left out are blank."""
        X = np.atleast_2d(X)
        shades = np.zeros((len(X), self.side**2))
        shades[:, self.places] = np.nan_to_num((X[:, self.features] - self.blank) / (self.ink - self.blank))
        return (255 * shades.clip(0, 1)).round().astype(np.uint8).reshape(-1, self.side, self.side)


def find_pixels(data: Prepared) -> Pixels | None:
    """Judged by the values: pixels are like those beside and below them, which a series or a spectrum is not."""
    names = [name for name, column in data.schema.items() if name != data.target and column.kind == "number"]
    side = math.isqrt(len(names))
    if side < _SMALLEST_SIDE or len(names) > side**2 + 1:
        return None
    names = names[-(side**2) :]  # one more is an id in front
    grid = np.nan_to_num([data.schema[name].values[:: -(-data.n_rows // _ROWS_EXAMINED)] for name in names])
    centred = grid - grid.mean(axis=1, keepdims=True)
    beside, below, distant = (_correlation(centred, step) for step in (1, side, side // 2))
    if not min(beside, below) > max(distant, 0) + _ALIKE:
        return None
    place_of = {name: place for place, name in enumerate(names)}
    used = [(at, place_of[name]) for at, name in enumerate(data.features) if name in place_of]
    if 2 * len(used) < len(names):
        return None
    features, places = np.array(used).T
    return Pixels(side, features, places, float(grid.min()), float(grid.max()))


def _correlation(centred: Floats, step: int) -> float:
    return float((centred[step:] * centred[:-step]).sum() / (np.square(centred).sum() or 1))
