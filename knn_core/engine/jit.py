"""How every kernel is compiled."""

from functools import partial
from typing import Any

from numba import njit

# Kernels allocate nothing, so reference counting is off: its atomic writes would make threads collide.
_compile = partial(njit, nogil=True, error_model="numpy", _nrt=False, fastmath=False)
_compile_inner = partial(_compile, no_cpython_wrapper=True, no_cfunc_wrapper=True)

kernel: Any = _compile(cache=True)  # called from Python
subroutine: Any = _compile_inner()  # called from kernels
helper: Any = _compile_inner(forceinline=True)  # the same, and small or hot enough to inline
summing_helper: Any = _compile_inner(forceinline=True, fastmath={"reassoc"})  # may add in any order
