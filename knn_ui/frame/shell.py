"""What surrounds every page: its address, the menu, the sidebar, and plain messages for errors."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from knn_core import KnnError
from knn_ui import internals
from knn_ui.frame import keeping, sidebar
from knn_ui.internals import Page
from knn_ui.jobs import turns
from knn_ui.parts.data import target, upload
from knn_ui.session import address, loading, navigation, opening, state, working
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.session.settings import Settings
from knn_ui.session.sources import SKETCH, GoneError, Source
from knn_ui.session.state import Loaded, Visit
from knn_ui.wording import glossary
from knn_ui.wording.text import md

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"
_MARK = Path(__file__).with_name("mark.svg").read_text("utf-8")
_PROJECTOR_STYLE = "<style>html { font-size: 20px !important; }</style>"


@turns.drawing.passing()
def run(page: Page, pages: list[Page]) -> None:
    navigation.know(pages)
    visit, path = state.visit(), page.url_path
    visit.active_at = visit.owner.seen_at = time.monotonic()
    address.follow(visit, path)
    _head(page.title, visit.settings.projector)
    menu = st.container(key="menu", horizontal=True, vertical_alignment="center", gap=None)
    with working.showing_status(), plain_errors():
        found = _settled(visit)
        address.publish(visit)
        with menu:
            navigation.menu()
            if path and isinstance(found, Loaded):
                aim = f"predicting **{md(found.data.target)}**" if found.data.target_is_sure else "no target yet"
                _subject(f"**{md(found.source.title)}** · {aim}")
        with st.container(key="notices"):
            _rerun_on_reconnecting()
            _show_notices(visit, path)
        if not path:  # the lesson has its own data and settings, the same for everyone
            with working.on_behalf(private=False):
                page.run()
                with st.container(key="foot", horizontal=True, vertical_alignment="center"):
                    _sidebar_foot(path)
        elif isinstance(found, Loaded):
            _run_on(found, visit, page)
        else:
            _show_gone(found)
    internals.drop_past_callbacks()


@contextmanager
def plain_errors() -> Iterator[None]:
    """The one place where a KnnError becomes a message."""
    try:
        yield
    except KnnError as error:
        show_error(error)


def show_error(error: KnnError | str) -> None:
    st.error(md(error), icon=":material/error:")


@drawn_once
def _head(title: str, projector: bool) -> None:
    st.set_page_config(f"{title} · k-NN Lab", _MARK, "wide")
    st.logo(_MARK, size="large")
    st.html(_STYLE + _PROJECTOR_STYLE * projector)


@drawn_once
def _subject(text: str) -> None:
    st.container(key="subject", width="content").caption(text)


def _settled(visit: Visit) -> Loaded | str:
    """The dataset, or why there is none."""
    try:
        loaded = loading.settle(visit)
    except GoneError as error:
        return str(error)
    opening.remember(visit)
    return loaded


def _run_on(loaded: Loaded, visit: Visit, page: Page) -> None:
    opening.count_look(visit)
    with working.on_behalf(private=loaded.source.is_private):
        with st.sidebar:
            sidebar.dataset_menu()
            if loaded.data.target_is_sure:
                with plain_errors():  # Reset must stay within reach
                    sidebar.experiment_controls(Lab(loaded.data, visit.settings), page.url_path)
            _sidebar_foot(page.url_path)
        if loaded.data.target_is_sure or page.url_path == "data":
            page.run()
        else:
            st.title(page.title, anchor=False)
            target.ask_for_target(loaded.data)


def _show_gone(why: str) -> None:
    """No figure is shown, since it could only be another dataset's."""
    with st.sidebar:
        sidebar.dataset_menu()
        keeping.forget_button()
    st.title("This data is not here", anchor=False)
    st.warning(md(why), icon=":material/cloud_off:")
    if state.visit().source.key == SKETCH:
        navigation.link_with("boundary", "Draw a new sketch", Source(), Settings(boundary="sketch"))
    upload.data_uploader("Upload the file, or a saved project", "gone file")
    if failure := state.visit().failure:
        show_error(f"{failure.source.title} could not be used. {failure.error}")
    st.button(f"Go on with the {Source().title} sample", on_click=loading.pick, args=(Source(),))


def _sidebar_foot(path: str) -> None:
    keeping.controls(path)
    drawn_once(glossary.show)(path)
    keeping.forget_button()


@drawn_once
@st.fragment(run_every=86_400)
def _rerun_on_reconnecting() -> None:
    """A browser that has a timer reruns when it reconnects. Without one, it shows a page that no longer answers."""


def _show_notices(visit: Visit, path: str) -> None:
    while visit.errors:
        show_error(visit.errors.pop(0))
    while visit.notices:
        st.warning(md(visit.notices.pop(0)), icon=":material/info:")
    if visit.failure and visit.loaded and path not in ("data", ""):
        failure, kept = visit.failure, visit.source.title
        show_error(f"{failure.source.title} could not be used, so this page shows {kept} as it was. {failure.error}")
        with st.container(horizontal=True, vertical_alignment="center"):
            navigation.link_to("data", "Mend it on the Data page", icon=":material/arrow_forward:")
            st.button("Dismiss", on_click=setattr, args=(visit, "failure", None), type="tertiary")
