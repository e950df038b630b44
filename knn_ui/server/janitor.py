"""Frees a closed tab's memory soon, and its owner's work once they have been away for long."""

import ctypes
import gc
import time
from contextlib import suppress

import pyarrow as pa

from knn_ui import internals
from knn_ui.session import owners, state, uploads


class Janitor:
    def __init__(self, grace: float) -> None:
        """`grace` is how many seconds a closed tab's loaded data and results wait for a reload."""
        self._grace = grace
        self._gone_since: dict[str, float] = {}

    def sweep(self) -> None:
        now = time.monotonic()
        gone = [session for session in list(state.sessions) if not internals.is_connected(session)]
        self._gone_since = {session: self._gone_since.get(session, now) for session in gone}
        ended = {session for session, since in self._gone_since.items() if now - since >= self._grace}
        for visit in state.all_visits():
            if visit.session in ended:
                visit.loaded = visit.failure = None
            elif internals.is_connected(visit.session):
                visit.owner.seen_at = now
        for session in ended:
            state.sessions.discard(session)
            internals.end_session(session)
        expired = owners.expire()
        uploads.tidy()
        gc.collect()
        if ended or expired:
            _return_free_memory()


def _return_free_memory() -> None:
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError):  # only glibc has this, and only it hoards
        ctypes.CDLL("libc.so.6").malloc_trim(0)
