"""One visitor's state. No other module touches `st.session_state`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from knn_core import Dataset, KnnError
from knn_core.data import Table
from knn_core.maps.sketch import Sketch
from knn_ui.session.settings import Settings
from knn_ui.session.sources import Source


@dataclass(frozen=True)
class Loaded:
    source: Source
    data: Dataset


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


@dataclass
class Visit:
    session: str
    settings: Settings = field(default_factory=Settings)
    loaded: Loaded | None = None
    wanted: Source | None = field(default_factory=Source)  # to be loaded at the start of the next run
    failure: Failure | None = None
    own: dict[str, Loaded] = field(default_factory=dict)  # the upload and the sketch
    new_rows: Source | None = None
    sketch: Sketch = field(default_factory=Sketch)
    picks: dict[str, Pick] = field(default_factory=dict)  # for each map
    guesses: dict[int, int] = field(default_factory=dict)  # for each step of the lesson
    committed: bool = False  # to a k, in the lesson
    exact: set[str] = field(default_factory=set)  # experiments to run on all rows
    notices: list[str] = field(default_factory=list)
    link: tuple[object, Settings] | None = None  # the query last followed, and what it gave
    last_event: float = 0
    renewals: int = 0  # part of the keys of widgets that must start afresh after use
    lesson_k: dict[int, int] = field(default_factory=dict)  # for each step

    def change(self, **values: Any) -> None:
        self.settings = self.settings.set(**values)

    def reset(self) -> None:
        vars(self).update(vars(Visit(self.session, renewals=self.renewals, last_event=self.last_event)))


visits: dict[str, Visit] = {}  # by session, for the janitor


def visit() -> Visit:
    if "visit" not in st.session_state:
        context = get_script_run_ctx()
        st.session_state["visit"] = Visit(context.session_id if context else "")
    current: Visit = st.session_state["visit"]
    visits[current.session] = current
    return current


def settings() -> Settings:
    return visit().settings


def bind(key: str, value: Any, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Keywords that make a widget show `value`, and report a new one before the next run."""
    st.session_state[key] = value
    return listen(key, on_change)


def listen(key: str, on_change: Callable[[Any], object]) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def stop_if_stale() -> None:
    """Streamlit ends a run that a newer one has replaced when the run next reads its state."""
    st.session_state.get("visit")
