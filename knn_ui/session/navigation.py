"""Finds a page by its URL path, wherever the app's files lie."""

from streamlit.navigation.page import StreamlitPage

_pages: dict[str, StreamlitPage] = {}


def know(pages: list[StreamlitPage]) -> None:
    _pages.update({page.url_path: page for page in pages})


def page_named(path: str) -> StreamlitPage:
    return _pages[path]
