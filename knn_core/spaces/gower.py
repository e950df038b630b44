"""Gower's distance for mixed columns, as a Manhattan distance between stretched points."""

from dataclasses import dataclass, replace

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.coded_rows import CodedRows
from knn_core.spaces.encoder import Encoder
from knn_core.spaces.steps import Stretch


@dataclass(frozen=True, eq=False)
class Gower(Stretch):
    categories: tuple[Ints, ...]  # each one's 0/1 columns

    def apply(self, points: Floats) -> Floats:
        stretched = super().apply(points)
        # All zeros would be half a mismatch from every known value. This spot is a whole one.
        unseen = np.zeros(len(self.factors))
        for columns in self.categories:
            unseen[columns] = -self.factors[columns] / len(columns)
        if isinstance(stretched, CodedRows):
            return replace(stretched, unseen=unseen)
        for columns in self.categories:
            stretched[np.ix_(~points[:, columns].any(axis=1), columns)] = unseen[columns]
        return stretched


def fit_gower(encoder: Encoder) -> Gower:
    """The encoder has scaled numbers by their range. Unlike categories differ in two columns, so each counts half."""
    is_category = np.isin(encoder.sources, list(encoder.levels))
    factors = np.where(is_category, 0.5, 1) / (encoder.sources.max() + 1)
    return Gower(factors, tuple(np.flatnonzero(encoder.sources == feature) for feature in encoder.levels))
