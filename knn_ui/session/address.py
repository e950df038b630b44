"""Keeps a tab and its address in step, so that reload, Back, Forward and bookmarks show what they showed."""

from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from knn_ui import internals
from knn_ui.session import links, navigation, state
from knn_ui.session.released_links import Query, as_of_today, page_today
from knn_ui.session.state import Trail, Visit

_MOST_KNOWN = 20


def follow(visit: Visit, page: str) -> None:
    """Show what the address says, unless it is one of our own that the visitor has since moved on from."""
    query, trail = _in_address_bar(), visit.trail
    if (moved_to := page_today(page, query)) != page:
        st.switch_page(navigation.page_named(moved_to), query_params=as_of_today(query))
    if internals.came_by_history():
        is_news = bool(query) or page not in trail.passed_bare
    else:
        is_news = trail.page is None or (bool(query) and query not in trail.known)
    if is_news:
        link, notices = links.from_query(query, visit.secret)
        if visit.settings.projector and not internals.came_by_history():
            link = replace(link, values={"projector": True, **link.values})  # it belongs to the room
        visit.show(link)
        visit.notices += notices
        visit.trail = Trail(page, [query], query, passed_bare=trail.passed_bare)
    elif page != trail.page:
        trail.page, trail.known = page, [query]
        trail.passed_bare |= set() if query else {page}


def publish(visit: Visit) -> None:
    """Make the address say what the tab shows. Each new address is a step for Back."""
    shown, meaning, trail = _in_address_bar(), query_of(visit), visit.trail
    is_unchanged = trail.meaning in (None, meaning)
    if not (is_unchanged and shown in (meaning, trail.followed)):
        st.query_params.from_dict(meaning)
        trail.followed = None
    trail.meaning = meaning
    if meaning not in trail.known:
        trail.known = [*trail.known[-_MOST_KNOWN:], meaning]


def go_to(page: str) -> None:
    """Open another page, with the settings as they are now."""
    st.switch_page(navigation.page_named(page), query_params=query_of(state.visit()))


def query_of(visit: Visit) -> Query:
    """In short: only what differs from where the dataset starts."""
    return links.to_query(visit.link, visit.secret)


def to_share(visit: Visit, page: str) -> str:
    """The page's address with every setting, and every guess about the data, written out."""
    link = visit.link
    source = replace(link.source, choices=visit.as_shown)
    link = replace(link, source=source, values=links.in_full(visit.settings, page) | dict(link.values))
    return f"{st.context.url or ''}?{urlencode(links.to_query(link, visit.secret), doseq=True)}"


def _in_address_bar() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}
