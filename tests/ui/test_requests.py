"""What every request passes through, with a mock in Streamlit's place."""

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from knn_ui.jobs import memory
from knn_ui.server import guards, startup
from knn_ui.server.packed import MapsAsPacked
from tools.serving import ROOT


def ask(kind="http", method="GET", path="/", query=b"", **headers):
    """The status, the reply's headers, and the Host that Streamlit saw, if it was reached."""
    seen, sent = [], []

    async def streamlit(scope, receive, send):
        seen.append(Headers(scope=scope).get("host", ""))
        await PlainTextResponse("ok", headers={"Set-Cookie": "token=1; Path=/; SameSite=Lax"})(scope, receive, send)

    app = streamlit
    for middleware in reversed(guards.MIDDLEWARE):
        app = middleware.cls(app)
    raw = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": kind, "method": method, "path": path, "query_string": query, "headers": raw}
    exchange = app(scope, mock.AsyncMock(return_value={}), mock.AsyncMock(side_effect=sent.append))
    with ThreadPoolExecutor(1) as thread:  # Playwright keeps a loop running on this one
        thread.submit(asyncio.run, exchange).result()
    return sent[0].get("status"), Headers(raw=sent[0].get("headers", [])), seen[0] if seen else None


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("origin", "headers", "passes"),
    [
        ("http://laptop:8501", {"host": "laptop:8501"}, True),
        ("http://laptop:8080", {"host": "laptop"}, True),
        ("http://laptop:8080", {"host": "app:8501", "x_forwarded_host": "laptop:8080"}, True),
        ("https://laptop", {"host": "app:8501", "sec_fetch_site": "same-origin"}, True),
        ("https://school.invalid", {"host": "app:8501"}, True),
        ("http://school.invalid", {"host": "app:8501"}, False),
        ("http://laptop:9000", {"host": "laptop:8501"}, False),
        ("http://other.invalid", {"host": "laptop", "sec_fetch_site": "same-site"}, False),
        ("https://course.invalid", {"host": "laptop"}, False),  # it may frame the app, but not talk to it
        ("null", {"host": "laptop"}, False),
    ],
)
def test_streamlit_never_sees_an_origin_unlike_the_host(kind, origin, headers, passes, monkeypatch):
    monkeypatch.setenv("KNN_LAB_ORIGINS", "https://School.invalid:443/knn/")
    monkeypatch.setenv("KNN_LAB_FRAMED_BY", "https://course.invalid")
    assert ask(kind, origin=origin, **headers)[2] == (origin.partition("://")[2] if passes else None)


def test_a_refusal_is_logged_once_with_its_remedy(caplog):
    for _ in range(3):
        assert ask(origin="http://once.invalid", host="app:8501")[0] == 403
    assert len(caplog.records) == 1 and "once.invalid" in caplog.text and "KNN_LAB_ORIGINS" in caplog.text


def test_only_the_sites_that_the_teacher_names_may_frame_the_app(monkeypatch):
    reply = ask(sec_fetch_site="cross-site")[1]
    assert reply["content-security-policy"].endswith("frame-ancestors 'self'") and "Lax" in reply["set-cookie"]
    monkeypatch.setenv("KNN_LAB_FRAMED_BY", "https://a.invalid/course/7, https://b.invalid")
    reply = ask(sec_fetch_site="cross-site")[1]
    assert reply["content-security-policy"].endswith("frame-ancestors 'self' https://a.invalid https://b.invalid")
    assert reply["set-cookie"] == "token=1; Path=/; SameSite=None; Secure; Partitioned"
    assert "Secure" not in ask()[1]["set-cookie"]  # over plain HTTP, where it would be thrown away


def test_health_is_ready_after_a_start_and_fails_after_a_failed_one(monkeypatch, caplog):
    def statuses():
        return ask(path="/knn/_stcore/health")[0], ask(path="/_stcore/health", query=b"ready")[0]

    assert statuses() == (200, 200)
    monkeypatch.setattr(startup, "ready", threading.Event())
    monkeypatch.setattr(startup, "failed", threading.Event())
    assert statuses() == (200, 503)
    monkeypatch.setattr(startup, "gc", mock.Mock())
    monkeypatch.setattr(startup, "_prepare_first_page", mock.Mock(side_effect=ImportError("no such library")))
    startup._get_ready()
    assert statuses() == (503, 503) and "no such library" in caplog.text


def test_an_upload_with_no_room_is_not_taken_in(monkeypatch):
    monkeypatch.setenv("KNN_LAB_MEMORY_MB", "1000")
    monkeypatch.setattr(memory, "in_use", lambda: 700 * memory.MB)
    monkeypatch.setattr(memory, "ways_to_free", [])
    monkeypatch.setattr(memory, "return_to_system", lambda: None)
    assert ask(method="PUT", content_length=str(10 * memory.MB))[0] == 200
    assert ask(method="PUT", content_length=str(100 * memory.MB))[::2] == (413, None)


@pytest.mark.parametrize(("path", "asks_for"), [("/media/map.bin", None), ("/media/table.csv", "gzip")])
def test_a_map_is_not_compressed_again(path, asks_for):
    streamlit = mock.AsyncMock()
    request = MapsAsPacked(streamlit)({"type": "http", "path": path, "headers": [(b"accept-encoding", b"gzip")]}, 0, 0)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, request).result()
    assert Headers(scope=streamlit.call_args.args[0]).get("accept-encoding") == asks_for


def test_compose_passes_every_setting_on():
    sources = [path for package in ("knn_core", "knn_ui") for path in (ROOT / package).rglob("*.py")]
    read = {name for path in sources for name in re.findall(r'"(KNN_LAB_\w+)"', path.read_text("utf-8"))}
    assert read - set(re.findall(r"KNN_LAB_\w+", (ROOT / "compose.yaml").read_text("utf-8"))) == set()
