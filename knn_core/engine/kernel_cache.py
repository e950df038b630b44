"""Keeps compiled kernels on disk, each under a digest of everything that went into it.

Numba's own cache watches only the kernel's file, so it serves old code after a helper elsewhere has changed,
and it refuses a folder that is read-only. All our use of its private names is here.
"""

import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult


def cached(dispatcher: Any) -> Any:
    """Make a Numba function load its machine code from disk, and save it where a folder is writable."""
    dispatcher._cache = _KernelCache(dispatcher)
    return dispatcher


class _KernelCache(NullCache):
    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, argument_types: Any, context: Any) -> Any:
        context.refresh()
        for path in self._paths(argument_types):
            with suppress(OSError, EOFError, pickle.UnpicklingError):  # absent or cut short: compile again
                return CompileResult._rebuild(context, *pickle.loads(path.read_bytes()))
        return None

    def save_overload(self, argument_types: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses that only this process knows
            return
        for path in self._paths(argument_types):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(f".{uuid.uuid4().hex}")  # so that no other process reads half a file
                draft.write_bytes(serialize.dumps(compiled._reduce()))
                draft.replace(path)
                return

    def _paths(self, argument_types: Any) -> list[Path]:
        kernel = self._dispatcher
        tools = sys.version, numba.__version__, np.__version__, kernel.targetctx.codegen().magic_tuple()
        code = list(_ingredients(kernel, kernel.__module__.partition(".")[0], set()))
        digest = hashlib.sha256(repr((tools, code, list(_layouts(argument_types)))).encode()).hexdigest()
        return [folder / f"{kernel.__name__}-{digest[:24]}.nbc" for folder in _folders()]


def _folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    folders = [Path(__file__).with_name("__pycache__")]
    with suppress(RuntimeError):  # for a user with no home; older versions of platformdirs leave "~" in the path
        folders.insert(0, platformdirs.user_cache_path("knn-lab", appauthor=False))
    return [folder for folder in folders if folder.is_absolute()]


def _layouts(numba_types: Any) -> Iterator[object]:
    """The types, with the home and the field names of named tuples, which their own names leave out."""
    for kind in numba_types:
        yield str(kind), getattr(kind, "instance_class", None), getattr(kind, "fields", None)
        yield from _layouts(getattr(kind, "types", ()))


def _ingredients(value: Any, package: str, seen: set[FunctionType]) -> Iterator[object]:
    """A value's bytecode and options, and those of all that it uses in the package; or else the value itself."""
    if hasattr(value, "__wrapped__"):  # compiled by Numba
        yield getattr(value, "targetoptions", None)
        value = value.__wrapped__
    if isinstance(value, np.ndarray):
        yield value.dtype, value.tolist()
    elif not callable(value):
        yield value
    else:
        home = getattr(value, "__module__", None) or ""
        yield home, getattr(value, "__qualname__", None), getattr(value, "_fields", None)
        if isinstance(value, FunctionType) and home.partition(".")[0] == package and value not in seen:
            seen.add(value)
            for code in _with_inner_code(value.__code__):
                constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
                yield code.co_code, code.co_names, code.co_varnames, constants, value.__defaults__
                for used in _named_in(value.__globals__, code.co_names, package):
                    yield from _ingredients(used, package, seen)
            for cell in value.__closure__ or ():
                yield from _ingredients(cell.cell_contents, package, seen)


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)


def _named_in(namespace: dict[str, Any], names: tuple[str, ...], package: str) -> Iterator[object]:
    """What the names stand for, looking into the package's modules too, as in `lanes.load`."""
    for value in (namespace[name] for name in names if name in namespace):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.partition(".")[0] == package:
            yield from _named_in(vars(value), names, package)
