"""All use of what Streamlit does not promise to keep. requirements.txt bounds its version for this file's sake."""

import gc
import socket
import sys
import threading
from asyncio import AbstractEventLoop
from collections import deque
from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from starlette.formparsers import MultiPartParser
from streamlit import _event, _main, config, runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.utils import _register_element_id
from streamlit.navigation.page import StreamlitPage as Page
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileMetadata
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryFile
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.runtime.state import SessionState
from streamlit.runtime.state.common import WidgetMetadata, user_key_from_element_id

__all__ = ["DeltaGenerator", "Page"]

_GATHERING_SECONDS = 0.008
_MOST_IN_A_BATCH = 100  # Streamlit drops a browser for which 500 messages wait


def run_app(path: str, flags: list[str]) -> None:
    """As `streamlit run` does."""
    from streamlit.web import cli

    cli.main(["run", path, *flags], prog_name="knn-lab")


def server() -> object:
    """Something that stands for the running server, and is another for the next one."""
    return runtime.get_instance()


def session_id() -> str:
    """Of the connection that the running script serves."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def came_by_history() -> bool:
    """Whether Back or Forward started this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def is_connected(session: str) -> bool:
    """Whether a browser is at the other end now."""
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def rerun(session: str) -> None:
    """Have another tab drawn anew, on the page that it shows."""
    if is_connected(session) and (known := runtime.get_instance()._session_mgr.get_session_info(session)):
        tab = known.session
        tab._call_soon_on_event_loop(lambda: tab.request_rerun(tab._client_state))


def serve_bytes(content: bytes, digest: str, place: str) -> str:
    """An address for `content`, which lasts until other content takes that place on the page.

    Streamlit's own way hashes the content at every run, and of a large one only a part.
    """
    files: Any = runtime.get_instance().media_file_mgr
    with files._lock:
        files._storage._files_by_id[digest] = MemoryFile(content, "application/octet-stream", MediaFileKind.MEDIA, None)
        files._file_metadata[digest] = MediaFileMetadata()
        files._files_by_session_and_coord[session_id()][place] = digest
        return str(files._storage.get_url(digest))


def drop_uploads(session: str) -> None:
    """Free the uploader's copies of a session's files."""
    runtime.get_instance().uploaded_file_mgr.remove_session_files(session)


def drop_files(session: str) -> None:
    """Free a session's uploads, pictures and downloads. Streamlit lets a session expire without doing so."""
    running = runtime.get_instance()
    if known := running._session_mgr.get_session_info(session):
        _drop_callbacks(known.session.session_state)
    drop_uploads(session)
    running.dataframe_source_mgr.clear_all_for_session(session)
    running.media_file_mgr.clear_session_refs(session)
    running.media_file_mgr.remove_orphaned_files()


def drop_past_callbacks() -> None:
    """Streamlit keeps the callback of each widget that a session ever drew, and with it the data that it refers to."""
    if context := get_script_run_ctx():
        _drop_callbacks(context.session_state._state, context.shared.widget_ids_this_run.snapshot())


def _drop_callbacks(state: SessionState, but_of: Collection[str] = ()) -> None:
    widgets = state._new_widget_state.widget_metadata
    for name, widget in list(widgets.items()):
        if name not in but_of and (widget.callback or widget.callbacks):
            widgets[name] = replace(widget, callback=None, callbacks=None, callback_args=None, callback_kwargs=None)


def end_session(session: str) -> None:
    """Close a session and free its files. Only for the server's own thread."""
    runtime.get_instance().close_session(session)
    drop_files(session)


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload of over 1 MB to a temporary file. Streamlit enforces the size limit."""
    MultiPartParser.spool_max_size = sys.maxsize


def send_without_delay(port: int) -> None:
    """Streamlit's socket keeps Nagle's algorithm on, which holds every rerun's reply back by 40 ms.

    It offers no handle on that socket, so it is looked for. Connections inherit the setting.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                if each.getsockname()[1] == port:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


@cache
def send_in_batches() -> None:
    """Streamlit wakes its server thread for each element, writes each by itself, and reads its theme for each run."""
    flush, send = AppSession.flush_browser_queue, runtime.Runtime._send_message
    waiting: deque[Callable[[], None]] = deque()
    is_due = threading.Lock()

    def gather(session: AppSession, event: Callable[[], None]) -> None:
        waiting.append(event)
        if is_due.acquire(blocking=False):
            with suppress(RuntimeError):  # the server has stopped
                loop = session._event_loop
                loop.call_soon_threadsafe(loop.call_later, _GATHERING_SECONDS, hand_over, loop)

    def hand_over(loop: AbstractEventLoop) -> None:
        is_due.release()
        while waiting:
            loop.call_soon(waiting.popleft())

    def flush_in_batches(session: AppSession) -> list[Any]:
        messages = flush(session)
        return messages and [messages[at : at + _MOST_IN_A_BATCH] for at in range(0, len(messages), _MOST_IN_A_BATCH)]

    def send_batch(running: runtime.Runtime, receiver: Any, batch: list[ForwardMsg]) -> None:
        for message in batch:
            send(running, receiver, message)

    for owner, name, function in (
        (AppSession, "_call_soon_on_event_loop", gather),
        (AppSession, "flush_browser_queue", flush_in_batches),
        (runtime.Runtime, "_send_message", send_batch),
        (config, "get_options_for_section", cache(config.get_options_for_section)),
    ):
        setattr(owner, name, function)


@dataclass(frozen=True)
class Drawing:
    """All that some elements leave behind: in the browser, in the session, and in the count of the page's places."""

    messages: list[ForwardMsg]
    ids: dict[str, WidgetMetadata[Any] | None]  # None for an element that is no widget
    values: dict[str, Any]  # that its widgets were told to show
    places_taken: list[int]


def place() -> Hashable:
    """Where the next element goes. A drawing fits only the place that it was recorded in."""
    return ThreadState.get().active_script_hash, *(tuple(cursor.delta_path) for cursor in _cursors())


def record(draw: Callable[[], None]) -> Drawing:
    """`draw` may write only to the container that it is called in."""
    context: Any = get_script_run_ctx()
    state, enqueue, messages = context.session_state._state, context.enqueue, []
    ids_before, starts = context.shared.widget_ids_this_run.snapshot(), [cursor.index for cursor in _cursors()]

    def listen(message: ForwardMsg) -> None:
        messages.append(message)
        enqueue(message)

    context.enqueue = listen
    try:
        draw()
    finally:
        context.enqueue = enqueue
    new_ids, given = context.shared.widget_ids_this_run.snapshot() - ids_before, state._new_session_state
    return Drawing(
        messages,
        {each: state._new_widget_state.widget_metadata.get(each) for each in new_ids},
        {key: given[key] for key in map(user_key_from_element_id, new_ids) if key and key in given},
        [cursor.index - start for cursor, start in zip(_cursors(), starts, strict=True)],
    )


def replay(drawing: Drawing) -> None:
    context: Any = get_script_run_ctx()
    for key, value in drawing.values.items():
        context.session_state[key] = value
    for each, widget in drawing.ids.items():
        _register_element_id(context, "element", each)
        if widget:
            context.session_state.register_widget(widget, user_key_from_element_id(each))
    for message in drawing.messages:
        context.enqueue(message)
    for cursor, count in zip(_cursors(), drawing.places_taken, strict=True):
        cursor._index += count


def _cursors() -> tuple[Any, Any]:
    """Of the container in use, and of the hidden one that takes style sheets."""
    return _main._active_dg._cursor, _event._cursor
