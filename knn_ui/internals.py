"""All use of what Streamlit does not promise to keep. requirements.txt bounds its version for this file's sake."""

import gc
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.navigation.page import StreamlitPage as Page
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

__all__ = ["DeltaGenerator", "Page"]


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


def serve_bytes(content: bytes, place: str) -> str:
    """An address for `content`, which lasts until other content takes that place on the page."""
    return runtime.get_instance().media_file_mgr.add(content, "application/octet-stream", place)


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
