"""One tab's state: what its address says, and the data loaded for it. No other module touches `st.session_state`."""

import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from knn_core import Dataset, KnnError
from knn_core.data import Choices, Table
from knn_ui import internals
from knn_ui.session import identity
from knn_ui.session.links import Link
from knn_ui.session.owners import Owner, Work, owner_of
from knn_ui.session.released_links import Query
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source


@dataclass(frozen=True)
class Loaded:
    source: Source
    data: Dataset
    version: int = 0  # of a teacher's file


@dataclass(frozen=True)
class Failure:
    """A source that gave no dataset, kept so that its reading can be corrected."""

    source: Source
    table: Table | None
    error: KnnError


@dataclass(frozen=True)
class Pick:
    """What was clicked: a row of the dataset, or a spot on the map named by `surface`."""

    row: int | None = None
    spot: tuple[float, float] | None = None
    surface: str = ""
    name: str = ""  # of a spot that nobody clicked


@dataclass
class Trail:
    """What this tab's address has said of late."""

    page: str | None = None  # None until the first run
    known: list[Query] = field(default_factory=list)  # addresses of our own that the browser may still send
    followed: Query | None = None  # a link that is left in the address bar for as long as it is true
    meaning: Query | None = None  # the last address in our own form
    passed_bare: set[str] = field(default_factory=set)  # pages that a link without settings led to


@dataclass(eq=False)
class Visit:
    session: str
    secret: str = field(repr=False)
    source: Source = field(default_factory=Source)  # the dataset that the settings are for; bare
    as_shown: Choices = field(default_factory=Choices)  # its choices, with what was guessed filled in
    settings: Settings = field(default_factory=Settings)
    start: Settings = field(default_factory=Settings)  # what the app opens with on that dataset
    stated: set[str] = field(default_factory=set)  # settings to keep, while the starting point is not yet known
    exact: set[str] = field(default_factory=set)  # experiments to run on all rows
    row: dict[str, str] = field(default_factory=dict)  # what was typed on Predict, by feature
    drafts: dict[str, dict[str, str]] = field(default_factory=dict)  # likewise for other forms; in no link
    loaded: Loaded | None = None  # None until `source` is loaded, and if it is gone
    just_left: Loaded | None = None  # until then, so that its file need not be read again
    wanted: Source | None = None  # to be loaded in its place at the start of the next run
    failure: Failure | None = None
    picks: dict[str, Pick] = field(default_factory=dict)  # for each map
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    trail: Trail = field(default_factory=Trail)
    remembered: object = None  # the set-up that this tab last gave its owner
    secret_is_new: bool = False  # the browser has yet to fetch it
    renewals: int = 0  # part of the keys of widgets that must start afresh after use
    active_at: float = field(default_factory=time.monotonic)

    @property
    def owner(self) -> Owner:
        return owner_of(self.secret)

    @property
    def work(self) -> Work:
        """What the owner has done with this dataset: pinned attempts, looks at the test rows, earlier choices."""
        return self.owner.works.setdefault(self.source.key, Work(self.source))

    @property
    def new_rows(self) -> Source | None:
        """The file of rows to predict for this dataset."""
        return self.work.new_rows and self.owner.with_content(self.work.new_rows)

    @new_rows.setter
    def new_rows(self, source: Source | None) -> None:
        self.work.new_rows, self.work.pairs = source and source.bare(), {}

    @property
    def changes(self) -> dict[str, Any]:
        """The settings that are not where the dataset starts."""
        now, start = self.settings.by_name, self.start.by_name
        return {name: value for name, value in now.items() if name in self.stated or value != start[name]}

    @property
    def has_own_data(self) -> bool:
        """Whether there is anything for Forget to free."""
        owner = self.owner
        sources = self.source, *(work.source for work in list(owner.works.values()))
        return bool(owner.uploads or owner.sketch.points or any(each.is_private and each.name for each in sources))

    @property
    def link(self) -> Link:
        """All that it takes to show the same again."""
        return Link(self.source, self.changes, frozenset(self.exact), dict(self.row))

    @property
    def results_label(self) -> str:
        """What this tab's private results are cached under. They go when no tab has that label."""
        return f"{self.owner.id} {self.loaded.data.digest if self.loaded else ''}"

    def change(self, **values: Any) -> None:
        before, self.settings = self.settings, self.settings.set(**values)
        if _searches(before) != _searches(self.settings):
            self.exact.clear()  # so that no change starts a long run unasked

    def show(self, link: Link) -> None:
        """Put what `link` says in place of all that this tab shows."""
        if self.loaded and self.loaded.source.bare() != link.source.bare():
            self.loaded, self.just_left = None, self.loaded
        self.source, self.wanted, self.failure, self.remembered = link.source.bare(), None, None, None
        self.as_shown = self.as_shown if self.loaded else link.source.choices
        self.start = self.start if self.loaded else Settings()
        self.settings, self.stated = self.start.set(**link.values), set() if self.loaded else set(link.values)
        self.exact, self.row = set(link.exact), dict(link.row)
        self.picks.clear()


def _searches(settings: Settings) -> tuple[object, ...]:
    return settings.spec, settings.plan, max(settings.k, settings.k_max)


sessions: set[str] = set()  # for the janitor, since Streamlit drops some without a word
_visits: weakref.WeakValueDictionary[int, Visit] = weakref.WeakValueDictionary()
_of_this_run: ContextVar[Visit] = ContextVar("visit")  # each run has a thread of its own
_is_unseen = ContextVar("is_unseen", default=False)


def visit() -> Visit:
    assert not _is_unseen.get(), "What is drawn for every visitor may not depend on this one."
    return _of_this_run.get(None) or _from_the_session()


@contextmanager
def unseen() -> Iterator[Visit]:
    """In this block, to ask for the visit is an error."""
    token = _is_unseen.set(True)
    try:
        yield _from_the_session()
    finally:
        _is_unseen.reset(token)


def _from_the_session() -> Visit:
    if "visit" not in st.session_state:
        secret = identity.secret_for(st.context.cookies.get(identity.COOKIE))
        st.session_state["visit"] = new = Visit(internals.session_id(), secret)
        _visits[id(new)] = new
        sessions.add(new.session)
    current: Visit = st.session_state["visit"]
    _of_this_run.set(current)
    return current


def all_visits() -> list[Visit]:
    return [each for reference in _visits.valuerefs() if (each := reference())]


def settings() -> Settings:
    return visit().settings


def bind(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords that make a widget show `value`, and report a new one before the next run."""
    st.session_state[key] = value
    return listen(key, on_change)


def listen(key: str, on_change: Callable[[Any], object]) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def is_open(*panels: str) -> bool:
    """Whether any popover or expander with one of these keys is."""
    return any(st.session_state.get(key) for key in panels)


def stop_if_stale() -> None:
    """Streamlit ends a run that a newer one has replaced when the run next reads its state."""
    st.session_state.get("visit")
