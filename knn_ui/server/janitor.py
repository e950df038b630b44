"""Frees a closed tab's memory soon, and its owner's work once they have been away for long."""

import time

from knn_ui import internals
from knn_ui.jobs import memory
from knn_ui.session import owners, state, uploads

_IDLE_SECONDS = 120
_COLLECTING_SECONDS = 60  # a full collection holds up every visitor


class Janitor:
    def __init__(self, grace: float) -> None:
        """`grace` is how many seconds a closed tab's loaded data and results wait for a reload."""
        self._grace = grace
        self._gone_since: dict[str, float] = {}
        self._collected_at = float("-inf")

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
        if ended or expired or now - self._collected_at > _COLLECTING_SECONDS:
            self._collected_at = now
            memory.return_to_system()


def unload_idle_tabs(lacking: int) -> None:
    """When memory is short. Nothing is lost: such a tab reads its file again with its next click."""
    since = time.monotonic() - _IDLE_SECONDS
    for visit in sorted(state.all_visits(), key=lambda visit: visit.active_at):
        is_idle = not internals.is_connected(visit.session) or (visit.active_at < since and not visit.exact)
        if lacking > 0 and is_idle and (loaded := visit.loaded) and loaded.source.is_private:
            lacking -= loaded.data.X.nbytes
            visit.loaded = None
    uploads.tidy()
