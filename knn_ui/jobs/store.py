"""Keeps the results used last, within a budget of bytes. An array that several results hold counts once."""

import sys
import threading
import weakref
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import is_dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

_SMALL = 1024  # an object of fewer bytes is charged to each result that holds it


class _Entry(NamedTuple):
    key: Hashable
    result: Any
    sizes: dict[Hashable, int]


class Store:
    def __init__(self, budget: int) -> None:
        self._budget, self._used = budget, 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._holders: Counter[Hashable] = Counter()
        self._in_use: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
        self._lock = threading.RLock()

    def __iter__(self) -> Iterator[Any]:
        with self._lock:
            return iter(list(self._entries))

    def get(self, key: Hashable, default: Any) -> Any:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return self._in_use.get(key, default)
            self._entries.move_to_end(entry.key)  # its own key is found without comparing the parts
            return entry.result

    def put(
        self, key: Hashable, result: Any, not_its_own: Iterable[object] = (), *, while_in_use: bool = False
    ) -> None:
        """With `while_in_use`, it is also found for as long as anyone holds it, however large it is."""
        if while_in_use:
            self._in_use[key] = result
        sizes: dict[Hashable, int] = {None: _SMALL}
        _measure((key, result), sizes, set(map(id, not_its_own)))
        sizes[object()] = sizes.pop(None)
        if sum(sizes.values()) > self._budget:
            return
        with self._lock:
            self._remove(key)
            self._entries[key] = _Entry(key, result, sizes)
            self._used += sum(size for part, size in sizes.items() if not self._holders[part])
            self._holders.update(sizes.keys())
            self.free(self._used - self._budget)

    def free(self, size: int, floor: int = 0) -> None:
        """Drop the results used longest ago, until `size` bytes have gone or only `floor` bytes are left."""
        with self._lock:
            wanted = max(floor, self._used - size)
            while self._used > wanted:
                self._remove(next(iter(self._entries)))

    def drop(self, is_unwanted: Callable[[Any], bool]) -> None:
        with self._lock:
            for key in filter(is_unwanted, self):
                self._remove(key)

    def _remove(self, key: Hashable) -> None:
        for part, size in self._entries.pop(key, _Entry(key, None, {})).sizes.items():
            self._holders[part] -= 1
            if not self._holders[part]:
                del self._holders[part]
                self._used -= size


def _measure(value: Any, sizes: dict[Hashable, int], seen: set[int]) -> None:
    """Adds each large object under its id, and the small ones under None."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
        _measure(value.base, sizes, seen)
    elif is_dataclass(value) or isinstance(value, dict | list | tuple):
        fields = vars(value) if is_dataclass(value) else value
        sizes[None] += sys.getsizeof(fields)
        for part in list(fields.values() if isinstance(fields, dict) else fields):
            _measure(part, sizes, seen)
    else:
        size = _bytes_behind(value) or sys.getsizeof(value)
        where = id(value) if size >= _SMALL else None
        sizes[where] = sizes.get(where, 0) + size


def _bytes_behind(value: Any) -> int:
    """Those that an object keeps outside Python's own count."""
    if isinstance(value, pd.DataFrame):
        return int(value.memory_usage().sum())
    if hasattr(value, "ByteSize"):  # a message for the browser; it has room for the fields that it lacks, too
        return int(2 * value.ByteSize() + _SMALL)
    return int(getattr(value, "nbytes", 0))
