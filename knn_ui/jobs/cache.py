"""Results, kept within a budget of bytes: shared for samples, and apart for each visitor's own data."""

import threading
import weakref
from collections.abc import Callable, Container, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from knn_core import Dataset
from knn_core.data import Table
from knn_core.model import Model
from knn_ui.jobs import memory
from knn_ui.jobs.memory import MB
from knn_ui.jobs.needs import need_of, searches
from knn_ui.jobs.store import Store

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_KEPT_FOR_THE_CLASS = 64 * MB  # of shared results, however short memory is
_MISSING = object()


@dataclass(frozen=True)
class Caller:
    """Whose results these are, and what surrounds the work on a miss: a queue, a progress bar."""

    owner: str | None = None  # None shares them
    # Given the need, in bytes, and whether the job searches:
    working: Callable[[int, bool], AbstractContextManager[None]] = lambda need, _: memory.room_for(need)


_shared = Store(memory.share("KNN_LAB_CACHE_MB", 1 / 4))
_private = Store(memory.share("KNN_LAB_PRIVATE_CACHE_MB", 1 / 4))
memory.ways_to_free += [lambda size: _private.free(size), lambda size: _shared.free(size, _KEPT_FOR_THE_CLASS)]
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
    result: Any = store.get(key, _MISSING)
    if result is not _MISSING:
        return result
    with _lock:
        only_one = _under_way.setdefault(key, threading.RLock())
    # The turn and the room come before the key, so that whoever holds a key is running and never queued.
    turn = caller.working(need_of(function, args, kwargs), searches(function))
    with turn, only_one, called_by(Caller(caller.owner)):
        if (result := store.get(key, _MISSING)) is _MISSING:
            result = function(*args, **kwargs)
            held_anyway = [each.data if isinstance(each, Model) else each for each in args]
            given = [part for each in held_anyway if isinstance(each, Dataset | Table) for part in vars(each).values()]
            store.put(key, result, not_its_own=given, while_in_use=isinstance(result, Dataset | Table))
    return result


def keep_only(owners: Container[str]) -> None:
    _private.drop(lambda key: key[0] not in owners)
