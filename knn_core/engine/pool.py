"""The one bounded pool of threads that all callers share."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

import joblib

from knn_core import limits, progress

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = int(os.environ.get("KNN_LAB_THREADS") or joblib.cpu_count())  # which heeds a container's quota

# Costs are counted in multiply-adds, of which a core does some 30 a nanosecond.
WORTH_A_THREAD = 1e7
LONGEST_TASK = 2e9

_pool: ThreadPoolExecutor
_in_use: threading.Lock
_is_crowded: ContextVar[Callable[[], bool]] = ContextVar("is_crowded", default=lambda: False)


def _start_pool() -> None:
    global _pool, _in_use
    _pool, _in_use = ThreadPoolExecutor(THREADS, "knn"), threading.Lock()


_start_pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_pool)  # a forked child has none of the threads


@contextmanager
def alone_while(is_crowded: Callable[[], bool]) -> Iterator[None]:
    """While that holds, this block's work stays on the calling thread, where a watcher can pause it at any step."""
    token = _is_crowded.set(is_crowded)
    try:
        yield
    finally:
        _is_crowded.reset(token)


def run_each(task: Callable[[Item], Result], items: Sequence[Item], *, cost: float) -> list[Result]:
    """`task(item)` for every item, in order; `cost` is that of one.

    Small tasks are not worth handing over, and large ones spread themselves, so both run here.
    """
    if WORTH_A_THREAD <= cost <= LONGEST_TASK:
        return _share_out(task, items)
    return [task(item) for item in progress.steps(items)]


def run_blocks(task: Callable[[slice], Result], count: int, *, cost: float, multiple: int = 1) -> list[Result]:
    """Cover range(count) with `task(block)`, and give the results in order; `cost` is that of one element."""
    total = count * cost
    if total < WORTH_A_THREAD:
        return [task(slice(0, count))]
    blocks = THREADS * int(total / LONGEST_TASK / THREADS + 1)
    size = multiple * -(-count // (blocks * multiple))
    return _share_out(task, [slice(*ends) for ends in pairwise([*range(0, count, size), count])])


def _share_out(task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    # While another caller has the pool, working alone beats queueing behind it. This covers nesting too.
    if 1 in (len(items), THREADS) or _is_crowded.get()() or not _in_use.acquire(blocking=False):
        return [task(item) for item in progress.steps(items)]
    futures = [_pool.submit(limits.with_same_listener(task), item) for item in items]
    try:
        return [future.result() for future in progress.steps(futures)]
    finally:
        for future in futures:
            future.cancel()
        _in_use.release()
