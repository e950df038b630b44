"""The labelled rows that every experiment starts from."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from knn_core.arrays import Floats, Ints, frozen


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    columns: tuple[str, ...]  # all of them, in file order
    target: str
    features: tuple[str, ...]  # those in use, in file order
    categories: tuple[tuple[str, ...] | None, ...]  # for each feature; None for a number
    classes: tuple[str, ...]
    X: Floats  # (rows, features) float64; a category is its code; NaN is a gap
    y: Ints  # (rows,) codes into classes
    lines: Ints  # (rows,) line numbers in the file
    groups: Ints | None  # (rows,) equal for identical rows; None where the split is plain
    findings: tuple[Any, ...]
    digest: str

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @classmethod
    def from_arrays(cls, X: Any, y: Any) -> "Dataset":
        X = np.array(X, dtype=np.float64, order="C")
        classes, codes = np.unique(y, return_inverse=True)
        names = tuple(f"x{i + 1}" for i in range(X.shape[1]))
        digest = hashlib.sha256(X.tobytes() + codes.tobytes()).hexdigest()
        lines = np.arange(1, len(X) + 1)
        return cls(
            "arrays", (*names, "y"), "y", names, (None,) * len(names), tuple(map(str, classes)),
            frozen(X), frozen(codes), lines, None, (), digest,
        )
