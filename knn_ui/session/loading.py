"""Loads the source that a visitor asked for. If that fails, the previous dataset stays."""

import os
from dataclasses import replace

from knn_core import Dataset, KnnError, progress
from knn_core.data import Choices, Table, build_dataset, read_table
from knn_ui.jobs import cache
from knn_ui.session import state, working
from knn_ui.session.sources import Source, read_shared, version_of
from knn_ui.session.state import Failure, Loaded, Visit

_BYTES_A_CELL = 4


def settle(visit: Visit) -> Loaded:
    if visit.wanted is not None:
        _try_to_load(visit, visit.wanted)
    if visit.loaded is None:  # a link's columns did not fit its dataset
        failure, visit.failure = visit.failure or Failure(Source(), None, KnnError("")), None
        visit.notices.append(f"The link could not be followed in full, so defaults are used. {failure.error}")
        plain = Source(failure.source.key)
        visit.wanted = Source() if failure.source == plain else plain
        return settle(visit)
    return visit.loaded


def choose(choices: Choices) -> None:
    visit = state.visit()
    visit.wanted = replace(source_in_hand(visit), choices=choices)


def source_in_hand(visit: Visit) -> Source:
    """The one that the Data page's controls act on."""
    return (visit.failure or settle(visit)).source


def shared_dataset(source: Source) -> Dataset:
    return cache.compute(checked_dataset, _shared_table(source), source.choices)


def checked_dataset(table: Table, choices: Choices) -> Dataset:
    data = build_dataset(table, choices)
    _ = data.findings  # worked out now, in this job's turn
    return data


def require_room(visit: Visit, content: bytes) -> None:
    others = [each for each in list(state.visits.values()) if each is not visit]
    held = sum(len(source.content or b"") for each in others for source in _sources_of(each))
    if held + len(content) > int(os.environ.get("KNN_LAB_UPLOADS_MB", 500)) * cache.MB:
        raise KnnError("The server holds as many uploads as it may. Try a smaller file, or try again later.")


def _sources_of(visit: Visit) -> list[Source]:
    sources = [each.source for each in (*visit.own.values(), visit.failure) if each]
    return [*sources, visit.new_rows] if visit.new_rows else sources


def _shared_table(source: Source) -> Table:
    return cache.compute(read_shared, source.key, source.options, version_of(source.key))


def _try_to_load(visit: Visit, source: Source) -> None:
    table = None
    try:
        with working.on_behalf(private=source.is_private, cells=len(source.content or b"") // _BYTES_A_CELL):
            if source.content is None:
                table = _shared_table(source)
                data = shared_dataset(source)
            elif (own := visit.own.get(source.key)) and own.source == source:
                data = own.data
            else:
                with working.status().working():
                    table = _private_table(visit, source, source.content)
                    progress.report(0.7)
                    data = checked_dataset(table, source.choices)
    except KnnError as error:
        visit.wanted, visit.failure = None, Failure(source, table, error.with_traceback(None))
    except Exception:
        visit.wanted = None  # a fault of ours, which must not come back with every run
        raise
    else:
        state.stop_if_stale()  # the visitor may have asked for other data meanwhile
        _adopt(visit, Loaded(source, data))


def _private_table(visit: Visit, source: Source, content: bytes) -> Table:
    own, failure = visit.own.get(source.key), visit.failure
    if own and _same_reading(own.source, source):
        return own.data.table
    if failure and failure.table and _same_reading(failure.source, source):
        return failure.table
    require_room(visit, content)
    if len(content) > 10 * cache.MB:
        working.status().announce("Reading the file…")
    return read_table(content, source.options, name=source.name)


def _same_reading(a: Source, b: Source) -> bool:
    return a.content is b.content and a.options == b.options


def _adopt(visit: Visit, loaded: Loaded) -> None:
    before = visit.loaded.data if visit.loaded else None
    if loaded.source.is_private:
        if visit.own.get(loaded.source.key, loaded).data is not loaded.data:
            cache.forget(visit.session)  # those results would keep the replaced dataset alive
        visit.own[loaded.source.key] = loaded
    if before and (before.table.digest, before.target) != (loaded.data.table.digest, loaded.data.target):
        visit.settings, visit.new_rows = visit.settings.for_new_data(), None
    if before is not loaded.data:
        visit.picks.clear()
        visit.exact.clear()
    visit.loaded, visit.wanted, visit.failure = loaded, None, None
