"""What is drawn once for everyone is what each would have been drawn, and acts on whoever uses it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from knn_ui import internals
from knn_ui.jobs.memory import MB
from knn_ui.jobs.store import Store
from knn_ui.session import replay, state
from tests.ui.driving import TABS, call, click, go, open_page, run, text, upload, visit
from tools.serving import serve
from tools.visitor import NO_XSRF, visitor


@pytest.fixture
def kept(monkeypatch):
    monkeypatch.setattr(replay, "_kept", store := Store(24 * MB))
    return store


def test_a_server_sends_the_second_visitor_just_what_it_built_for_the_first():
    def lasting(elements):
        """Without what has a random name, or shows only while work runs."""
        passing = "download_button", "text_area", "progress", "empty"
        return [each for each in elements if each.WhichOneof("type") not in passing]

    async def tour(url):
        shown = []
        async with visitor(url) as me:
            await me.open("")
            for label in ("Start the lesson", "Gentoo", "Next"):
                await me.press(label)
                shown.append(lasting(me.elements))
            for page in TABS:
                await me.open(page)
                shown.append(lasting(me.elements))
        return shown

    with serve(NO_XSRF) as server, ThreadPoolExecutor(1) as thread:  # Playwright keeps a loop running on this one
        first, second = (thread.submit(asyncio.run, tour(server.url)).result() for _ in range(2))
    assert all(len(elements) > 25 for elements in first)
    assert second == first


def test_a_second_visitor_builds_nothing_anew_and_changes_only_their_own(kept, monkeypatch):
    first = open_page("choose_k")
    with monkeypatch.context() as replaying:
        replaying.setattr(internals, "record", None)
        second = open_page("choose_k")
    second.sidebar.number_input(key="k").set_value(9)
    run(second)
    assert (visit(first).settings.k, visit(second).settings.k) == (5, 9)
    click(second, "Reset")
    click(first, "Reveal the test rows")
    assert [(tab.settings.k, tab.settings.reveal) for tab in map(visit, (first, second))] == [(5, True), (5, False)]


def test_a_guess_and_a_typed_value_stay_with_whoever_gave_them(kept):
    first, second = (open_page("lesson", v=2, step="vote") for _ in range(2))
    assert "You said: Gentoo" in text(click(second, "Gentoo")) and "You said" not in text(run(first))
    first, second = (go(each, "predict") for each in (first, second))
    second.main.number_input[0].set_value(11.5)
    run(second)
    assert (visit(first).row, visit(second).row) == ({}, {"alcohol": "11.5"})


def test_nothing_is_kept_of_a_visitor_who_brought_data(kept):
    test = open_page("data")
    before = list(kept)
    upload(test, "private.csv", b"salary,class\n" + b"".join(b"%d,%c\n" % (i * 7, b"ab"[i % 2]) for i in range(40)))
    for page in TABS:
        go(test, page)
    assert before and set(kept) == set(before)


def test_a_piece_that_looks_at_the_visit_is_refused(kept):
    def peek():
        with pytest.raises(AssertionError, match="may not depend"):
            replay.drawn_once(state.settings)()
        peeked.append(True)

    test, peeked = open_page("data"), []
    call(test, peek)
    assert peeked and not any(key[0] is state.settings for key in kept)
