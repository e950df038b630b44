"""Streamlit's internals, on the real ones. Run this before raising the bound on its version."""

import ast
import asyncio
import socket
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from unittest import mock

import pytest
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime, RuntimeConfig
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from knn_core.limits import MAX_MB
from knn_ui import internals, launcher
from tools.serving import ROOT


def test_one_module_imports_streamlits_internals():
    def reaches_inside(path):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                if any(f"{module}{each.name}".startswith("streamlit.") for each in node.names):
                    return True
        return False

    sources = [ROOT / "app.py", *(ROOT / "pages").glob("*.py"), *(ROOT / "knn_ui").rglob("*.py")]
    assert [path.name for path in sources if reaches_inside(path)] == ["internals.py"]


def test_ending_a_session_frees_its_uploads_and_pictures(monkeypatch):
    media, uploads = MemoryMediaFileStorage("/media"), MemoryUploadedFileManager("/upload")

    async def a_visit():
        runtime = Runtime(RuntimeConfig(str(ROOT / "app.py"), media_file_storage=media, uploaded_file_manager=uploads))
        await runtime.start()
        session = runtime.connect_session(mock.Mock(), {})
        monkeypatch.setattr(internals, "session_id", lambda: session)
        picture = internals.serve_bytes(b"picture", "digest", "map").rpartition("/")[2]
        uploads.add_file(session, UploadedFileRec("file", "a.csv", "text/csv", b"a,b"))
        assert internals.is_connected(session) and media.get_file(picture) and uploads.get_files(session, ["file"])
        runtime.disconnect_session(session)
        assert not internals.is_connected(session)
        internals.end_session(session)
        assert not uploads.get_files(session, ["file"])
        with pytest.raises(MediaFileStorageError):
            media.get_file(picture)
        runtime.stop()
        await runtime.stopped

    monkeypatch.setattr(Runtime, "_instance", None)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, a_visit()).result()


def test_the_other_names_are_still_there():
    assert {"session_id", "is_history_navigation"} <= {field.name for field in fields(ScriptRunContext)}
    assert isinstance(MultiPartParser.spool_max_size, int)


def test_the_listening_socket_is_found_by_its_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        internals.send_without_delay(listener.getsockname()[1])
        assert listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_the_server_itself_is_given_the_cap_on_an_upload(monkeypatch):
    """The uploader's own limit is checked only in the browser."""
    assert tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["server"]["maxUploadSize"] == MAX_MB.default
    monkeypatch.setattr(launcher, "gc", mock.Mock())
    with mock.patch.dict("os.environ", KNN_LAB_MAX_MB="7"), mock.patch("streamlit.web.cli._main_run") as run:
        with pytest.raises(SystemExit):
            launcher.main([])
        assert run.call_args.kwargs["flag_options"]["server_maxUploadSize"] == 7
