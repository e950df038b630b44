"""Tells a watcher how far long work has come. The watcher stops the work by raising."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass
class _Watch:
    tell: Callable[[float], None]
    start: float = 0.0  # the stretch of the whole job that the current step fills
    width: float = 1.0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(tell: Callable[[float], None]) -> Iterator[None]:
    """Inside this block, `tell` gets the share of the work done, on the calling thread."""
    token = _watch.set(_Watch(tell))
    try:
        yield
    finally:
        _watch.reset(token)


def report(share_of_step: float) -> None:
    if watch := _watch.get():
        watch.tell(watch.start + watch.width * share_of_step)


@contextmanager
def stretch(begin: float, end: float) -> Iterator[None]:
    """The work in this block fills that part of the current step."""
    watch = _watch.get()
    if watch is None:
        yield
        return
    start, width = watch.start, watch.width
    watch.start, watch.width = start + width * begin, width * (end - begin)
    try:
        report(0)
        yield
    finally:
        watch.start, watch.width = start, width


def steps(items: Sequence[Item]) -> Iterator[Item]:
    """Yield the items, giving each an equal part of the current step."""
    for done, item in enumerate(items):
        with stretch(done / len(items), (done + 1) / len(items)):
            yield item
