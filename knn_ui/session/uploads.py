"""Visitors' own files, held in memory within one budget. Under pressure the longest idle go first."""

import hashlib
import threading
import time

from knn_core import KnnError
from knn_ui import internals
from knn_ui.jobs import cache, memory
from knn_ui.session import identity, state
from knn_ui.session.links import Link
from knn_ui.session.owners import Owner, Upload, owners
from knn_ui.session.sources import UPLOAD, Source
from knn_ui.session.state import Visit

MOST_IN_MENU = 5
_MOST_WAITING = 50  # works whose file has gone
_IN_USE_SECONDS = 600  # an open tab's files are safe from others' uploads for this long after a click
_SETTLING_SECONDS = 5  # from arriving to being asked for
_lock = threading.RLock()


def budget() -> int:
    return memory.share("KNN_LAB_UPLOADS_MB", 1 / 4)


def bytes_held() -> int:
    return sum(len(upload.content) for owner in list(owners.values()) for upload in list(owner.uploads.values()))


def hold(visit: Visit, name: str, content: bytes) -> Source:
    """Keep a file for the visit's owner. One that there is no room for is refused, and nothing of it is kept."""
    owner, key = visit.owner, f"{UPLOAD}:{hashlib.sha256(content).hexdigest()[:20]}"
    with _lock:
        if key not in owner.uploads:
            _make_room(len(content))
            owner.uploads[key] = Upload(content)
        owner.uploads[key].used_at = time.monotonic()
        return Source(key, name=name, content=owner.uploads[key].content)


def keep_last_few(owner: Owner) -> list[str]:
    """Of an owner's datasets, those used last stay in the menu. Returns the names of those that go.

    Their work is small, and waits for the same file.
    """
    with _lock:
        shown, gone = {visit.source.key for visit in _visits_of(owner)}, []
        held = [key for key in list(owner.works) if key in owner.uploads]
        for key in sorted(held, key=lambda key: owner.uploads[key].used_at)[:-MOST_IN_MENU]:
            if key not in shown:
                del owner.uploads[key]
                owner.works[key].new_rows = None
                gone.append(owner.works[key].source.name)
        waiting = [key for key in list(owner.works) if key.startswith(UPLOAD) and key not in owner.uploads]
        for key in waiting[:-_MOST_WAITING]:
            del owner.works[key]
        return gone


def tidy() -> None:
    """Free the files that nothing refers to any more, and the results for data that no tab shows."""
    with _lock:
        visits, since = state.all_visits(), time.monotonic() - _SETTLING_SECONDS
        asked_for = {(visit.secret, key) for visit in visits for key in _keys_of(visit)}
        for secret, owner in list(owners.items()):
            kept = {*owner.works, *(work.new_rows.key for work in list(owner.works.values()) if work.new_rows)}
            for key, upload in list(owner.uploads.items()):
                if key not in kept and (secret, key) not in asked_for and upload.used_at < since:
                    del owner.uploads[key]
        for visit in visits:
            if visit.secret not in owners:
                visit.loaded = visit.failure = None
            elif visit.loaded and visit.source.is_private and not visit.owner.holds(visit.source.key):
                visit.loaded = None
    cache.keep_only({visit.results_label for visit in visits if visit.secret in owners})


def forget(visit: Visit) -> None:
    """Free all that the visit's owner has here, in every tab, and make their old addresses unreadable."""
    with _lock:
        tabs, secret = _visits_of(visit.owner), identity.retire(visit.secret)
        del owners[visit.secret]
        for tab in tabs:
            if tab.source.is_private:
                tab.show(Link() if tab is visit else Link(Source(tab.source.kind)))
            tab.secret, tab.wanted, tab.failure, tab.row, tab.drafts = secret, None, None, {}, {}
            internals.drop_files(tab.session)
            if tab is not visit:
                internals.rerun(tab.session)
    tidy()


def _make_room(size: int) -> None:
    if bytes_held() + size <= budget():
        return
    tidy()
    since = time.monotonic() - _IN_USE_SECONDS
    busy = [visit for visit in state.all_visits() if visit.active_at > since and internals.is_connected(visit.session)]
    in_use = {(visit.owner, key) for visit in busy for key in _keys_of(visit)}
    idle = [
        (upload, owner, key)
        for owner in list(owners.values())
        for key, upload in owner.uploads.items()
        if (owner, key) not in in_use
    ]
    lacking = bytes_held() + size - budget()
    if lacking > sum(len(upload.content) for upload, _, _ in idle):
        raise KnnError("The server holds as many uploads as it may. Try a smaller file, or try again in some minutes.")
    for upload, owner, key in sorted(idle, key=lambda each: each[0].used_at):
        if lacking > 0:
            lacking -= len(upload.content)
            del owner.uploads[key]
            for visit in _visits_of(owner):
                visit.failure = None if visit.failure and visit.failure.source.key == key else visit.failure
    tidy()


def _visits_of(owner: Owner) -> list[Visit]:
    return [visit for visit in state.all_visits() if owners.get(visit.secret) is owner]


def _keys_of(visit: Visit) -> set[str]:
    owner = owners.get(visit.secret)
    work = owner and owner.works.get(visit.source.key)
    sources = visit.source, visit.wanted, visit.failure and visit.failure.source, work and work.new_rows
    return {source.key for source in sources if source}
