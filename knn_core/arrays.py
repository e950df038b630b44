"""Array types, and the one way to make an array read-only."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Targets = NDArray[Any]  # class codes, or amounts

_Array = TypeVar("_Array", bound=np.ndarray[Any, Any])


def frozen(array: _Array) -> _Array:
    """Results are cached and shared between visitors, so nobody may write to them."""
    array.flags.writeable = False
    return array


def kernel_input(array: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A read-only C-ordered view. Numba compiles once for each layout, so kernels get only this one."""
    return frozen(np.ascontiguousarray(array, dtype=dtype).view())


def side_by_side(columns: Sequence[Floats]) -> Floats:
    """As `np.column_stack`, but in blocks of rows that stay in the processor's cache."""
    table = np.empty((len(columns[0]), len(columns)))
    for rows in (slice(start, start + 4096) for start in range(0, len(table), 4096)):
        np.stack([column[rows] for column in columns], axis=1, out=table[rows])
    return table
