"""What a visitor sees while work is queued or running."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial

import streamlit as st

from knn_core import progress
from knn_core.engine import pool
from knn_ui.jobs import cache, memory, turns
from knn_ui.session import state

_PATIENCE, _REFRESH, _BETWEEN_CHECKS = 0.5, 0.1, 0.02  # seconds
_BYTES_A_SECOND, _LONGEST_DELAY = 5 * memory.MB, 30


class Status:
    """A bar with a fixed place on the page, which appears after half a second."""

    def __init__(self) -> None:
        self._slot = st.container(key="status").empty()
        self._asked_at = time.monotonic()
        self._next = self._asked_at + _PATIENCE
        self._shown = False
        self._checked_at = 0.0
        self._exact = self._slow = False
        self._before_a_wait: Callable[[], None] | None = None

    def tell(self, share: float, text: str = "Working…") -> None:
        if time.monotonic() >= self._next:
            state.stop_if_stale()
            self._slot.progress(min(share, 1.0), text)
            self._next, self._shown = time.monotonic() + _REFRESH, True

    def announce(self, text: str) -> None:
        """For a long step that cannot report as it goes."""
        self._next = 0
        self.tell(0.1, text)

    def expect(self, *, slow: bool = False, exact: bool = False) -> None:
        """Says which queue the next jobs belong in. What follows a run on all rows stays in that queue."""
        self._slow, self._exact = slow, self._exact or exact

    @contextmanager
    def if_it_must_wait(self, draw: Callable[[], None] | None) -> Iterator[None]:
        """`draw` shows what is known so far, unless all that the block asks for is cached."""
        self._before_a_wait = draw
        try:
            yield
        finally:
            self._before_a_wait = None

    def let_others_go_first(self) -> None:
        """For slow work that only adds to an answer which is already on the page."""
        self._slow, self._asked_at = True, self._asked_at + 2 * _LONGEST_DELAY

    def clear(self) -> None:
        if self._shown:
            self._slot.empty()

    @contextmanager
    def working(self, need: int, searches: bool = False, *, private: bool = True) -> Iterator[None]:
        """Waits for a turn, and for `need` bytes of memory. Shared work keeps every core: a class may wait for it."""
        state.stop_if_stale()
        turns.drawing.leave()
        if draw := self._before_a_wait:
            self._before_a_wait = None
            draw()
        queue = turns.queue_for(need, exact=self._exact, slow=self._slow and searches)
        due_at = self._asked_at + min(need / _BYTES_A_SECOND, _LONGEST_DELAY)  # so a small job passes a large one

        def on_progress(share: float) -> None:
            if time.monotonic() > self._checked_at + _BETWEEN_CHECKS:
                memory.stop_if_overdrawn()
                turns.give_way(queue, time.monotonic() - started_at)
                self._checked_at = time.monotonic()
                self.tell(share)

        with queue.turn(self._tell_place, due_at), progress.watching(on_progress):
            started_at = time.monotonic()
            with memory.room_for(need), pool.alone_while(lambda: private and turns.is_crowded(queue)):
                yield

    def _tell_place(self, ahead: int) -> None:
        self.tell(0, f"Waiting for a turn: {ahead} ahead of you.")


_status: ContextVar[Status] = ContextVar("status")


def status() -> Status:
    return _status.get()


@contextmanager
def showing_status() -> Iterator[None]:
    token = _status.set(Status())
    try:
        yield
        status().clear()
    finally:
        _status.reset(token)


def on_behalf(*, private: bool) -> AbstractContextManager[None]:
    """Work in this block is this visitor's."""
    owner = state.visit().results_label if private else None
    return cache.called_by(cache.Caller(owner, partial(status().working, private=private)))
