"""Rows whose categories are held as one code each, though they stand for one column a value."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from knn_core.arrays import Floats, Ints
from knn_core.limits import will_need

_BYTES_LAID_OUT = 40  # for each cell, with the copies that its user makes


@dataclass(frozen=True, eq=False, repr=False)
class CodedRows(NDArrayOperatorsMixin):
    """Stands in for a read-only array: the numbers, then each category's columns, of which a row fills one.

    Searching it, stretching its columns and taking some of its rows need no more memory than the codes.
    Any other use lays the whole array out, for as long as that use lasts.
    """

    values: Floats  # (rows, features) the numbers, then what each category's column holds; 0 for an unseen value
    columns: Ints  # (rows, features) where each value stands
    owners: Ints  # (columns,) the feature that each column belongs to
    n_numbers: int
    unseen: Floats  # (columns,) what a category's columns hold for an unseen value

    __array_ufunc__: ClassVar[Any]  # left unset, so that NumPy goes through __array__

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.owners)

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + self.columns.nbytes

    @property
    def has_unseen(self) -> bool:
        return not self.values[:, self.n_numbers :].all()

    def __len__(self) -> int:
        return len(self.values)

    def take_rows(self, rows: Ints | slice) -> "CodedRows":
        return replace(self, values=self.values[rows], columns=self.columns[rows])

    def __getitem__(self, key: Any) -> Any:
        """A plain array."""
        if isinstance(key, tuple):
            return np.asarray(self)[key]
        rows = np.arange(len(self))[key]
        return np.asarray(self.take_rows(rows.ravel())).reshape(*rows.shape, self.shape[1])

    def __mul__(self, factors: Any) -> Any:
        if np.shape(factors) != self.shape[1:] or not np.all(factors):
            return np.asarray(self) * factors
        return replace(self, values=self.values * factors[self.columns], unseen=self.unseen * factors)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        will_need(len(self) * len(self.owners) * _BYTES_LAID_OUT)
        array = np.zeros(self.shape)
        np.put_along_axis(array, self.columns, self.values, axis=1)
        if self.unseen.any():
            np.copyto(array, self.unseen, where=(self.values == 0)[:, self.owners])
        return np.asarray(array, dtype, order="C")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(name)
        return getattr(np.asarray(self), name)
