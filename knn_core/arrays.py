"""Array types, and the one way to make an array read-only."""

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
