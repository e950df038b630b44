"""Frees a visitor's own data once they have left."""

import ctypes
import gc
import time
from contextlib import suppress

import pyarrow as pa
from streamlit.runtime import Runtime

from knn_ui.jobs import cache
from knn_ui.session import state


class Janitor:
    def __init__(self, server: Runtime, grace: float) -> None:
        """`grace` is how many seconds a visitor has to come back, after a dropped connection."""
        self._server, self._grace = server, grace
        self._gone_since: dict[str, float] = {}

    def sweep(self) -> None:
        now = time.monotonic()
        gone = [session for session in list(state.visits) if not self._server.is_active_session(session)]
        self._gone_since = {session: self._gone_since.get(session, now) for session in gone}
        expired = [session for session, since in self._gone_since.items() if now - since >= self._grace]
        for session in expired:
            self._forget(session)
        gc.collect()
        if expired:
            _return_free_memory()

    def _forget(self, session: str) -> None:
        """Streamlit lets a departed session expire without releasing its files."""
        state.visits.pop(session).reset()
        cache.forget(session)
        self._server.close_session(session)
        self._server.uploaded_file_mgr.remove_session_files(session)
        self._server.dataframe_source_mgr.clear_all_for_session(session)
        self._server.media_file_mgr.clear_session_refs(session)
        self._server.media_file_mgr.remove_orphaned_files()


def _return_free_memory() -> None:
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError):  # only glibc has this, and only it hoards
        ctypes.CDLL("libc.so.6").malloc_trim(0)
