"""How every kernel is compiled."""

from functools import partial
from typing import Any

from numba import njit

from knn_core.engine.kernel_cache import cached

# Kernels allocate nothing, so reference counting is off: its atomic writes would make threads collide.
_compile = partial(njit, nogil=True, error_model="numpy", _nrt=False, fastmath=False)
_compile_inner = partial(_compile, no_cpython_wrapper=True, no_cfunc_wrapper=True)

subroutine: Any = _compile_inner()  # called from kernels
helper: Any = _compile_inner(forceinline=True)  # the same, and small or hot enough to inline
summing_helper: Any = _compile_inner(forceinline=True, fastmath={"reassoc"})  # may add in any order


def kernel(function: Any) -> Any:
    """Compile a function that is called from Python, and keep the result on disk."""
    return cached(_compile()(function))
