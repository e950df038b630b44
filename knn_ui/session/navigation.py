"""Links between the pages. Each carries the tab's address, so that a page switch is one step for Back."""

import streamlit as st

from knn_ui.internals import Page
from knn_ui.session import links, state
from knn_ui.session.released_links import Query
from knn_ui.session.replay import drawn_once
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source

_Pairs = tuple[tuple[str, tuple[str, ...]], ...]
_pages: dict[str, Page] = {}


def know(pages: list[Page]) -> None:
    _pages.update({page.url_path: page for page in pages})


def page_named(path: str) -> Page:
    return _pages[path]


def menu() -> None:
    _links(tuple(_pages), _pairs(state.visit().trail.meaning))


def link_to(path: str, label: str, icon: str) -> None:
    """A link to another page, with the same data and settings."""
    _links((path,), _pairs(state.visit().trail.meaning), label, icon)


def link_with(path: str, label: str, source: Source, settings: Settings) -> None:
    """A link to a page with other, shared data and these settings."""
    _link_with(path, label, source, settings, state.settings().projector)


@drawn_once
def _link_with(path: str, label: str, source: Source, settings: Settings, projector: bool) -> None:
    values = links.in_full(settings.set(projector=projector), path)
    _links((path,), _pairs(links.to_query(links.Link(source, values))), label, ":material/arrow_forward:")


@drawn_once
def _links(paths: tuple[str, ...], query: _Pairs, label: str | None = None, icon: str | None = None) -> None:
    for path in paths:
        st.page_link(_pages[path], label=label, icon=icon, query_params=query)


def _pairs(query: Query | None) -> _Pairs:
    return tuple((name, tuple(texts)) for name, texts in (query or {}).items())
