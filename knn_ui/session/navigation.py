"""Links between the pages. Each carries the tab's address, so that a page switch is one step for Back."""

from typing import Any

import streamlit as st

from knn_ui.internals import Page
from knn_ui.session import links, state
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source

_pages: dict[str, Page] = {}


def know(pages: list[Page]) -> None:
    _pages.update({page.url_path: page for page in pages})


def paths() -> list[str]:
    return list(_pages)


def page_named(path: str) -> Page:
    return _pages[path]


def link_to(path: str, label: str | None = None, **look: Any) -> None:
    """A link to another page, with the same data and settings."""
    st.page_link(_pages[path], label=label, query_params=state.visit().trail.meaning, **look)


def link_with(path: str, label: str, source: Source, settings: Settings) -> None:
    """A link to a page with other, shared data and these settings."""
    values = links.in_full(settings.set(projector=state.settings().projector), path)
    query = links.to_query(links.Link(source, values))
    st.page_link(_pages[path], label=label, icon=":material/arrow_forward:", query_params=query)
