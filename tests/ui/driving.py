"""Runs the real pages without a browser."""

import re
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import streamlit as st
from streamlit.testing.v1 import AppTest

import app
from knn_ui.session import identity
from knn_ui.session.settings import OPTIONS

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"
LABELLERS = {}  # AppTest learns a menu's format_func as it is built, which may have been for another visitor
TABS = {
    "data": [{}],
    "boundary": [{"boundary": "map"}, *({"boundary": "side", "pair": pair} for pair in OPTIONS["pair"].choices)],
    **{
        page: [{page: tab} for tab in OPTIONS[page].choices]
        for page in ("choose_k", "compare", "noise", "verdict", "predict")
    },
}


def open_page(page, *, browser=None, **query):
    """In a new tab: of a new browser, or of the one in which the tab `browser` is open."""
    test = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=120)
    test.query_params.update({name: each if isinstance(each, list) else str(each) for name, each in query.items()})
    cookies = {identity.COOKIE: visit(browser).secret} if browser else {}
    with mock.patch.object(type(st.context), "cookies", cookies):
        return run(test if page == "lesson" else _turned_to(test, page))


def reload(test):
    return open_page(page_of(test), browser=test, **test.query_params)


def page_of(test):
    return visit(test).trail.page or "lesson"


def shared_link(test):
    """The query of the link that Share shows."""
    test.session_state["share"] = True
    return parse_qs(urlsplit(run(test).sidebar.code[0].value).query, keep_blank_values=True)


def saved_project(test):
    """What Save downloads."""
    saver = []
    test.session_state["save"] = True
    with mock.patch.object(st, "download_button", lambda label, data, *_, **__: saver.append((label, data))):
        run(test)
    test.session_state["save"] = False
    return dict(saver)["Download the project"]()


def run(test):
    test.run()
    assert not test.exception, test.exception[0].stack_trace
    return test


def go(test, page, **settings):
    visit(test).change(**settings)
    return run(_turned_to(test, page))


def _turned_to(test, page):
    return test.switch_page(str(Path(app.__file__).with_name("pages") / f"{page}.py"))


def call(test, function, *args):
    """As a widget's callback would."""
    test.session_state["callback"] = lambda: function(*args)
    return run(test)


def visit(test):
    return test.session_state["visit"]


def click(test, label):
    next(button for button in test.button if plain(button.label) == label).click()
    return run(test)


def upload(test, name, content, *, answer=True):
    """With `answer`, a question about the target gets the likeliest answer."""
    test.main.file_uploader[0].upload(name, content)
    likeliest = [button for button in run(test).button if button.key == "answer 0"]
    if likeliest and answer:
        likeliest[0].click()
        run(test)
    return test


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def table(test, name):
    """A displayed table, as text."""
    markup = next(each.proto.body for each in test.get("html") if f'aria-label="{name}"' in each.proto.body)
    head, *rows = (re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row) for row in markup.split("<tr>")[1:])
    return pd.DataFrame(rows, columns=head)


def text(test):
    kinds = (
        test.main.markdown,
        test.main.caption,
        test.main.warning,
        test.main.error,
        test.main.info,
        test.main.success,
        test.main.metric,
    )
    return plain(" ".join(element.value for kind in kinds for element in kind))


def says(test, *figures):
    shown = text(test)
    assert [figure for figure in figures if figure not in shown] == [], shown
