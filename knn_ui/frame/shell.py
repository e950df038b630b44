"""What surrounds every page: the link that was followed, the sidebar, and plain messages for errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from knn_core import KnnError
from knn_ui.frame import sidebar
from knn_ui.lesson.walk import lesson_menu
from knn_ui.session import links, loading, state, working
from knn_ui.session.lab import Lab
from knn_ui.session.state import Visit
from knn_ui.wording import glossary
from knn_ui.wording.text import md

_STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"
_PROJECTOR_STYLE = "<style>html { font-size: 20px !important; }</style>"


def run(page: StreamlitPage) -> None:
    visit = state.visit()
    _follow_link(visit)
    st.set_page_config(f"{page.title} · k-NN Lab", "📍", "wide")
    st.html(_STYLE + (_PROJECTOR_STYLE if visit.settings.projector else ""))
    with working.showing_status(), plain_errors():
        loaded = loading.settle(visit)
        with st.container(key="notices"):
            _show_notices(visit, page)
        is_lesson = not page.url_path  # it has its own data and settings, the same for everyone
        private = loaded.source.is_private and not is_lesson
        with working.on_behalf(private=private, cells=0 if is_lesson else loaded.data.X.size):
            with st.sidebar:
                if is_lesson:
                    lesson_menu()
                else:
                    sidebar.experiment_controls(Lab(loaded.data, visit.settings), loaded.source)
                sidebar.sharing_controls(loaded.source, page.url_path)
                glossary.show(page.url_path)
            page.run()


@contextmanager
def plain_errors() -> Iterator[None]:
    """The one place where a KnnError becomes a message."""
    try:
        yield
    except KnnError as error:
        show_error(error)


def show_error(error: KnnError) -> None:
    st.error(md(error), icon=":material/error:")


def _follow_link(visit: Visit) -> None:
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if not query:
        visit.link = None
    elif visit.link is None or visit.link[0] != query:
        projector = visit.settings.projector
        visit.settings, visit.wanted, visit.notices = links.from_query(query)
        visit.change(projector=visit.settings.projector if "projector" in query else projector)
        visit.link, visit.loaded = (query, visit.settings), None
        visit.picks.clear()
    elif visit.link[1] != visit.settings or visit.wanted:
        st.query_params.clear()  # the address no longer says what the page shows


def _show_notices(visit: Visit, page: StreamlitPage) -> None:
    while visit.notices:
        st.warning(md(visit.notices.pop(0)), icon=":material/info:")
    if visit.failure and page.url_path != "data":
        show_error(visit.failure.error)
        visit.failure = None
