"""How long a browser's files are held, and within what."""

import asyncio
import gc
import weakref
from unittest import mock

import pytest
from starlette.responses import PlainTextResponse

from knn_core import limits
from knn_ui import internals
from knn_ui.jobs import cache
from knn_ui.server import lifespan
from knn_ui.server.cookie import OwnerCookie
from knn_ui.server.janitor import Janitor, unload_idle_tabs
from knn_ui.session import identity, owners, uploads
from tests.ui.driving import click, go, open_page, reload, run, text, upload, visit


def file(number):
    """All of one size."""
    return ("size,class\n" + "".join(f"{i * 7 % 23}.{number},{'ab'[i % 2]}\n" for i in range(40))).encode()


def uploaded(number):
    return upload(open_page("data"), f"{number}.csv", file(number))


def has_results(tab):
    return any(str(key[0]).startswith(tab.id) for key in cache._private)


@pytest.fixture(autouse=True)
def connected(monkeypatch):
    """A server of no owners, with a mock in the place of Streamlit's. Returns whether its tabs are connected."""
    owners.owners.clear()
    for name in ("drop_files", "end_session", "is_connected"):
        monkeypatch.setattr(internals, name, mock.Mock(return_value=False))
    return internals.is_connected


def test_a_closed_tab_is_freed_soon_and_its_file_after_two_hours(connected):
    go(open_page("data"), "choose_k")
    shared = set(cache._shared)
    test = go(uploaded(1), "choose_k")
    owner, before, data = visit(test).owner, text(test), weakref.ref(visit(test).loaded.data)
    assert set(cache._shared) == shared
    Janitor(60).sweep()
    assert has_results(owner) and data()
    owner.seen_at -= 119 * 60
    Janitor(0).sweep()
    assert not has_results(owner) and not data()
    assert text(reload(test)) == before
    for connected.return_value, held in ((True, len(file(1))), (False, 0)):
        owner.seen_at -= 121 * 60
        Janitor(0).sweep()
        assert uploads.bytes_held() == held
    assert "1.csv is no longer on the server" in text(reload(test))


def test_under_pressure_the_longest_idle_go_first(monkeypatch):
    monkeypatch.setattr(uploads, "budget", lambda: 3 * len(file(0)))
    tabs = [uploaded(number) for number in range(3)]
    run(tabs[0])
    tabs.append(uploaded(3))
    assert ["no longer" in text(run(tab)) for tab in tabs] == [False, True, False, False]
    assert uploads.bytes_held() == uploads.budget()


def test_a_file_in_use_is_not_pushed_out_and_a_refused_one_is_not_kept(monkeypatch, connected):
    monkeypatch.setattr(uploads, "budget", lambda: len(file(0)))
    connected.return_value = True
    first, second = uploaded(1), uploaded(2)
    assert "2.csv could not be used. The server holds as many uploads as it may" in text(second)
    assert visit(run(first)).loaded.data.name == "1.csv" and uploads.bytes_held() == len(file(0))


def test_the_last_few_uploads_stay_in_the_menu():
    test = open_page("data")
    for number in range(7):
        upload(test, f"{number}.csv", file(number))
    assert [title for title in test.sidebar.selectbox[0].options if title.startswith("Yours")] == [
        f"Yours: {number}.csv" for number in (6, 5, 4, 3, 2)
    ]
    assert uploads.bytes_held() == 5 * len(file(0))


def test_forgetting_frees_all_at_once_in_every_tab_and_for_nobody_else():
    test, other = go(uploaded(1), "choose_k"), uploaded(2)
    second, address, owner = reload(test), dict(test.query_params), visit(test).owner
    data = weakref.ref(visit(test).loaded.data)
    click(test, "Forget my data")
    run(second)
    gc.collect()
    assert not data() and not has_results(owner) and uploads.bytes_held() == len(file(2))
    for tab in (second, open_page("choose_k", browser=test, **address)):
        assert "forgotten" in text(tab) and "1.csv" not in text(tab)
    assert visit(run(other)).loaded.data.name == "2.csv"


def cookie_given(**headers):
    scope = {
        "type": "http",
        "path": "/",
        "headers": [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items()],
    }
    asyncio.run(OwnerCookie(PlainTextResponse(""))(scope, mock.AsyncMock(), send := mock.AsyncMock()))
    return dict(send.call_args_list[0].args[0]["headers"]).get(b"set-cookie", b"").decode()


def test_a_browser_gets_one_cookie_until_it_is_forgotten():
    first = cookie_given()
    assert "HttpOnly" in first and "Secure" not in first and first != cookie_given()
    assert "Secure" in cookie_given(x_forwarded_proto="https")
    sent = first.split(";")[0]
    assert not cookie_given(cookie=sent)
    assert cookie_given(cookie=f"{identity.COOKIE}=nonsense")
    successor = identity.retire(sent.split("=")[1])
    assert successor in cookie_given(cookie=sent)


def test_the_janitor_logs_a_fault_and_goes_on(caplog):
    sweep = mock.Mock(side_effect=[OSError("once"), None, asyncio.CancelledError])
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(lifespan.keep_sweeping(sweep, 0))
    assert sweep.call_count == 3 and "once" in caplog.text


def test_when_memory_is_short_an_idle_tab_gives_up_its_dataset_and_loses_nothing(connected):
    connected.return_value = True
    idle, active = go(uploaded(1), "choose_k"), uploaded(2)
    before = text(idle)
    visit(idle).active_at -= 600
    unload_idle_tabs(10**9)
    assert visit(idle).loaded is None and visit(active).loaded
    assert text(go(idle, "choose_k")) == before


def test_a_file_that_there_is_no_memory_to_read_is_refused_with_a_remedy(monkeypatch):
    test = uploaded(1)
    monkeypatch.setattr(limits, "_BYTES_TO_READ_A_CELL", 10**12)
    upload(test, "2.csv", file(2))
    assert "MB of memory" in test.error[0].value and visit(test).loaded.source.name == "1.csv"
