"""Results, kept within a budget of bytes: shared for samples, and apart for each visitor's own data."""

import os
import sys
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, is_dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache

from knn_core import Dataset
from knn_core.data import Table

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MB = 1 << 20
_MISSING = object()


@dataclass(frozen=True)
class Caller:
    """Whose results these are, and what surrounds the work on a miss: a queue, a progress bar."""

    owner: str | None = None  # None shares them
    working: Callable[[], AbstractContextManager[None]] = nullcontext


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """The bytes that a result holds. The dataset that it points back to is not its own."""
    inside, seen = seen is not None, set() if seen is None else seen
    if id(value) in seen or (inside and isinstance(value, Dataset)):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return size_of(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes + 100
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)
    return int(getattr(value, "nbytes", 0)) or sys.getsizeof(value)


def _new_store(variable: str, megabytes: int) -> LRUCache[Any, tuple[Any, int]]:
    return LRUCache(int(os.environ.get(variable, megabytes)) * MB, getsizeof=lambda entry: entry[1])


_shared, _private = _new_store("KNN_LAB_CACHE_MB", 256), _new_store("KNN_LAB_PRIVATE_CACHE_MB", 768)
_lock = threading.Lock()
_under_way: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
_caller: ContextVar[Caller | None] = ContextVar("caller", default=None)


@contextmanager
def called_by(caller: Caller) -> Iterator[None]:
    token = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(token)


def compute(function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """`function(*args, **kwargs)`, worked out once. Datasets count by the digest of their whole content."""
    caller = _caller.get() or Caller()
    store = _private if caller.owner else _shared
    parts = [(type(part), part.name, part.digest) if isinstance(part, Dataset | Table) else part for part in args]
    key = (caller.owner, function, *parts, *kwargs.items())
    result: Any = _look_up(store, key)
    if result is not _MISSING:
        return result
    with _lock:
        only_one = _under_way.setdefault(key, threading.RLock())
    # The turn comes before the key, so that whoever holds a key is running and never queued.
    with caller.working(), only_one, called_by(Caller(caller.owner)):
        if (result := _look_up(store, key)) is _MISSING:
            result = function(*args, **kwargs)
            if (size := size_of(result) + 1000) <= store.maxsize:
                with _lock:
                    store[key] = result, size
    return result


def forget(owner: str) -> None:
    with _lock:
        for key in [key for key in _private if key[0] == owner]:
            del _private[key]


def _look_up(store: LRUCache[Any, tuple[Any, int]], key: Hashable) -> Any:
    with _lock:
        return store.get(key, (_MISSING, 0))[0]
