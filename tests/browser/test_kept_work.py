"""Reload, Back, a lost connection, a restart, and other browsers."""

import socket
import threading
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

import app
import knn_core as knn
from tools.browsing import choose, download, main_text, press, settle, upload, visit
from tools.serving import free_port, serve

PATIENT = {"timeout": 60_000}


def set_up(page, url, file):
    visit(page, f"{url}/data")
    upload(page, file)
    choose(page, "Scaling", "Robust")


def reload(page):
    page.reload()
    settle(page)


def save(page):
    press(page, "Save")
    saved = download(page, page.get_by_role("button", name="Download the project"))
    page.keyboard.press("Escape")
    return saved


@contextmanager
def cable(port, to):
    """Passes `port` on to the port `to`. Leaving the block cuts every connection."""
    listener, ends = socket.create_server(("127.0.0.1", port)), []

    def pass_on(source, sink):
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                ends.extend(pair := (listener.accept()[0], socket.create_connection(("127.0.0.1", to))))
                for direction in (pair, pair[::-1]):
                    threading.Thread(target=pass_on, args=direction, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        for end in (listener, *ends):
            with end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


def test_a_reload_on_each_page_and_back_and_forward(page, url, bugs_file):
    visit(page, f"{url}/?step=3")
    history = [main_text(page)]
    press(page, "Data")
    history.append(main_text(page))
    upload(page, bugs_file)
    history.append(main_text(page))
    choose(page, "Scaling", "Robust")
    for title in list(app.PAGES.values())[:0:-1]:
        press(page, title)
        before = main_text(page)
        reload(page)
        assert main_text(page) == before and "bugs.csv" in before, title
    page.goto("about:blank")
    page.go_back()
    settle(page)
    assert main_text(page) == before
    page.evaluate(f"history.go(-{len(app.PAGES)})")
    for move, shown in ((None, 2), (page.go_back, 1), (page.go_back, 0), (page.go_forward, 1), (page.go_forward, 2)):
        move and move()
        settle(page)
        assert main_text(page).partition("\ndelete\n\nForget my data")[0] == history[shown]  # in the lesson's foot


def test_two_tabs_share_an_upload_that_no_other_browser_sees_until_it_is_forgotten(new_page, url, bugs_file):
    first, stranger = new_page(), new_page()
    set_up(first, url, bugs_file)
    press(first, "Choose k")
    visit(second := first.context.new_page(), address := first.url)
    assert main_text(second) == main_text(first) and "bugs" not in address
    visit(stranger, address)
    assert "someone else's upload" in main_text(stranger) and "bugs" not in stranger.content()
    upload(stranger, save(first))
    assert main_text(stranger) == main_text(first)
    cookies = first.context.cookies()
    press(first, "Forget my data")
    press(second, "Data")
    visit(first, address)
    for tab in (first, second):
        assert "forgotten" in main_text(tab) and "bugs" not in tab.content()
    assert first.context.cookies() != cookies
    reload(stranger)
    assert "bugs.csv" in main_text(stranger)


def test_a_lost_connection_and_then_a_restart(page, url, bugs_file):
    port = free_port()
    with serve("--server.disconnectedSessionTTL=1") as server:
        with cable(port, server.port) as near:
            set_up(page, near, bugs_file)
            press(page, "Verdict")
            verdict = main_text(page)
            press(page, "Data")
        page.wait_for_timeout(3500)  # Streamlit and the janitor let go of the session
        with cable(port, server.port):
            expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED", **PATIENT)
            settle(page)
            assert knn.open_project(save(page)).file.content == bugs_file.read_bytes()
            press(page, "Verdict")
            assert main_text(page) == verdict
    # To the browser, a server that has never seen it is its own one after a restart.
    with cable(port, int(url.rpartition(":")[2])):
        expect(page.get_by_text("bugs.csv is no longer on the server")).to_be_visible(**PATIENT)
        settle(page)
        assert "%" not in main_text(page)
        upload(page, bugs_file)
        assert main_text(page) == verdict
