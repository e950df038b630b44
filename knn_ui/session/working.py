"""What a visitor sees while work is queued or running."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import streamlit as st

from knn_core import progress
from knn_ui.jobs import cache, memory, turns
from knn_ui.session import state

_PATIENCE, _REFRESH = 0.5, 0.1


class Status:
    """A bar with a fixed place on the page, which appears after half a second."""

    def __init__(self) -> None:
        self._slot = st.container(key="status").empty()
        self._asked_at = time.monotonic()
        self._next = self._asked_at + _PATIENCE
        self._shown = False
        self.exact = False

    def tell(self, share: float, text: str = "Working…") -> None:
        if time.monotonic() >= self._next:
            state.stop_if_stale()
            self._slot.progress(min(share, 1.0), text)
            self._next, self._shown = time.monotonic() + _REFRESH, True

    def announce(self, text: str) -> None:
        """For a long step that cannot report as it goes."""
        self._next = 0
        self.tell(0.1, text)

    def clear(self) -> None:
        if self._shown:
            self._slot.empty()

    @contextmanager
    def working(self, need: int) -> Iterator[None]:
        """Waits for a turn, and for `need` bytes of memory."""
        state.stop_if_stale()
        queue = turns.queue_for(need, exact=self.exact)

        def on_progress(share: float) -> None:
            memory.stop_if_overdrawn()
            turns.give_way(queue)
            self.tell(share)

        with queue.turn(self._tell_place, self._asked_at), progress.watching(on_progress), memory.room_for(need):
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
    return cache.called_by(cache.Caller(state.visit().results_label if private else None, status().working))
