"""The pieces that every page is built from."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from knn_core.export import to_csv
from knn_ui.charts.figure import Figure, config, to_json, to_plotly
from knn_ui.internals import DeltaGenerator
from knn_ui.parts import markup
from knn_ui.session import state
from knn_ui.session.replay import drawn_once
from knn_ui.wording.text import md

_SENTENCE_END = re.compile(r"(?<=[.?!]) (?![^“]*”)")  # but not inside a quoted name
_MOST_ROWS, _MOST_COLUMNS = 100, 70


@drawn_once
def lead(*sentences: str, key: str = "") -> None:
    """What the result means, in plain text. Its first sentence is the answer, and stands out."""
    with st.container(key=f"lead{key}", gap=None):
        for part in _SENTENCE_END.split(" ".join(filter(None, sentences)), maxsplit=1):
            st.markdown(md(part))


def lead_so_far(place: DeltaGenerator, *sentences: str) -> None:
    """Stands in an empty `place` until the answer does."""
    with place.container():
        lead(*sentences, key="_so_far")


@drawn_once
def note(*sentences: str) -> None:
    st.caption(md(" ".join(sentences)))


def chart(figure: Figure, name: str, numbers: Callable[[], pd.DataFrame] | None = None) -> None:
    """`name` says what it shows, for screen readers and for the file of its `numbers`."""
    _chart(to_json(figure), name, state.settings().projector, state.settings().pictures)
    if numbers:
        download("This table as CSV", name, numbers)


@drawn_once
def _chart(described: bytes, name: str, projector: bool, pictures: str) -> None:
    figure = to_plotly(described)
    if projector:
        large = {"size": 17}
        axis = {"tickfont": large, "title": {"font": large}}
        own_size = {"tickfont": {"size": figure.layout.yaxis.tickfont.size or large["size"]}}  # of crowded labels
        figure.update_layout(font=large, legend={"font": large}, xaxis=axis, yaxis=axis | own_size)
    st.plotly_chart(figure, config=config(name, pictures), key=f"chart {name}", alt=name)


def panel(title: str, key: str, fill: Callable[[], None]) -> None:
    """An expander that is filled only while it is open."""
    if state.is_open(key):
        with st.expander(title, key=key, on_change="rerun"):
            fill()
    else:
        _shut_panel(title, key)


@drawn_once
def _shut_panel(title: str, key: str) -> None:
    st.expander(title, key=key, on_change="rerun")


@drawn_once
def html(body: str) -> None:
    st.html(body)


def download(label: str, name: str, numbers: Callable[[], pd.DataFrame]) -> None:
    file = f"{'-'.join(name.lower().split())}.csv"
    look: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
    st.download_button(label, lambda: to_csv(numbers()), file, "text/csv", key=f"download {name}", **look)


def file_button(label: str, content: Callable[[], bytes], file: str) -> None:
    """For a page's main download, which is made only when it is asked for."""
    st.download_button(label, content, file, type="primary", icon=":material/download:", on_click="ignore")


def table(frame: pd.DataFrame, name: str, *, scores: Sequence[str] = ()) -> None:
    """`scores` are columns to show to four decimals."""
    shown = frame.iloc[:_MOST_ROWS, :_MOST_COLUMNS]
    html(markup.table(shown, name, scores))
    if shown.shape != frame.shape:
        note(f"Showing {len(shown):,} of {len(frame):,} rows and {shown.shape[1]:,} of {frame.shape[1]:,} columns.")
