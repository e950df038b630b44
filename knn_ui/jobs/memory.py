"""The one budget of memory. Work claims what it needs before it starts, and then runs, waits or is refused.

What is held already (datasets, uploads, results, pages) needs no ledger: it is in the size of the process.
"""

import ctypes
import gc
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
import pyarrow as pa

from knn_core import KnnError, limits, progress

MB = 1 << 20
SMALL = 16 * MB  # a need up to this may use the part that larger ones leave free

_SMALL_GROWN = 4 * SMALL  # and so may one that began small, up to this
_LEFT_BY_LARGE, _LEFT_BY_SMALL = 0.15, 0.03  # shares of the limit
_EMPTY_SERVER = 350 * MB
_SHORT_WAIT, _LONGEST_WAIT = 2, 90  # seconds before results are dropped to make room, and before a refusal
_CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")
_SMALLER = "Use fewer rows or columns, leave out columns with many categories, or lower k"
_LARGER = "Whoever runs the server can raise KNN_LAB_MEMORY_MB"


class NoRoomError(KnnError):
    """The work is sound, but the server has no room for it."""


@dataclass(eq=False)
class Claim:
    size: int = 0
    is_small: bool = True
    is_waiting: bool = False


# Each lets go of something that can be made again, given the bytes that are lacking. The cheapest come first.
ways_to_free: list[Callable[[int], None]] = []
_claims: set[Claim] = set()
_changed = threading.Condition()
_freeing = threading.Lock()
_current: ContextVar[Claim | None] = ContextVar("claim", default=None)


def limit() -> int:
    """The bytes that the whole process may take."""
    return _setting("KNN_LAB_MEMORY_MB") or _limit_of_this_machine()


def share(variable: str, part: float) -> int:
    """That part of the limit, unless the environment variable gives a number of MB."""
    return _setting(variable) or int(limit() * part)


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


@contextmanager
def room_for(need: int) -> Iterator[None]:
    """Keep `need` bytes free for this block. Work inside it that learns of a larger need raises the claim."""
    outer = _current.get()
    with nullcontext(outer) if outer else new_claim() as claim:
        grow(claim, need)
        token = _current.set(claim)
        try:
            with limits.telling_needs(lambda more: grow(claim, need + more)):
                yield
        finally:
            _current.reset(token)


def stop_if_overdrawn() -> None:
    """The last defence, for a large job whose need was underrated: it ends, so that the server does not."""
    if (claim := _current.get()) and not claim.is_small and in_use() > limit() * (1 - _LEFT_BY_LARGE / 2):
        return_to_system()
        if in_use() > limit() * (1 - _LEFT_BY_LARGE / 2):
            raise NoRoomError(
                f"This was stopped near the server's limit of {limit() // MB:,} MB of memory. {_SMALLER}."
            )


@contextmanager
def new_claim() -> Iterator[Claim]:
    claim = Claim()
    with _changed:
        _claims.add(claim)
    try:
        yield claim
    finally:
        with _changed:
            _claims.remove(claim)
            _changed.notify_all()


def grow(claim: Claim, need: int) -> None:
    """Wait until the claim is of `need` bytes. Raises NoRoomError if waiting does not help."""
    if need > (most := max(_SMALL_GROWN, int(limit() * (1 - _LEFT_BY_LARGE)) - _EMPTY_SERVER)):
        raise NoRoomError(
            f"This needs about {need // MB:,} MB of memory, and this server has {most // MB:,} MB for "
            f"one job. {_SMALLER}. {_LARGER}."
        )
    for patience in (_SHORT_WAIT, _LONGEST_WAIT):
        if _wait_for_room(claim, need, patience) or _free_room(claim, need):
            return
    raise NoRoomError(
        f"This needs about {-(-need // MB):,} MB of memory, more than the server has free beside the data "
        f"that is open. {_SMALLER}; or try again in some minutes. {_LARGER}."
    )


def try_to_grow(claim: Claim, need: int) -> int:
    """Returns the bytes that are lacking: 0 if the claim now covers `need`."""
    with _changed:
        if need <= claim.size:
            return 0
        is_small = need <= (_SMALL_GROWN if claim.size and claim.is_small else SMALL)
        rivals = sum(each.size for each in _claims if each is not claim and (each.is_small or not is_small))
        lacking = in_use() + rivals + need - int(limit() * (1 - (_LEFT_BY_SMALL if is_small else _LEFT_BY_LARGE)))
        if lacking <= 0:
            claim.size, claim.is_small = need, is_small
        return max(0, lacking)


def return_to_system() -> None:
    """Allocators keep freed memory for later, where it would still count against the limit."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError):  # only glibc has this, and only it hoards
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _wait_for_room(claim: Claim, need: int, seconds: float) -> bool:
    """For as long as the end of running jobs could make enough of it."""
    give_up_at = time.monotonic() + seconds
    try:
        while lacking := try_to_grow(claim, need):
            with _changed:
                claim.is_waiting = True
                # A running job counts twice: by its claim, and by what it has taken of it.
                coming_free = 2 * sum(each.size for each in _claims if not each.is_waiting)
                if coming_free < lacking or time.monotonic() > give_up_at:
                    return not try_to_grow(claim, need)
                _changed.wait(0.2)
            progress.report(0)  # which ends the wait of a visitor who has moved on
        return True
    finally:
        claim.is_waiting = False


def _free_room(claim: Claim, need: int) -> bool:
    with _freeing:
        return_to_system()
        for let_go in ways_to_free:
            if lacking := try_to_grow(claim, need):
                let_go(lacking)
                return_to_system()
    return not try_to_grow(claim, need)


def _setting(variable: str) -> int:
    return limits.Limit(variable, 1, "MB", "").value * MB if os.environ.get(variable, "").strip() else 0


@cache
def _limit_of_this_machine() -> int:
    """All of a container's memory, or half of a machine's, which has other things to do."""
    machine = int(psutil.virtual_memory().total)
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            if (stated := int(path.read_text())) < machine:
                return stated
    return machine // 2
