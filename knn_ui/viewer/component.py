"""Puts the map viewer on a page, and hears what is done in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from knn_core import Sweep
from knn_core.arrays import Ints
from knn_core.maps.explain import Explanation
from knn_ui import internals
from knn_ui.charts.palette import MAIN, QUIET
from knn_ui.session import state
from knn_ui.viewer.picture import Picture

SCRIPT, STYLE = (Path(__file__).with_name(name).read_text("utf-8") for name in ("viewer.js", "viewer.css"))

Event = dict[str, Any]  # {"k"} on release of the slider; {"x", "y", "row"} on a click


@dataclass(frozen=True)
class Panel:
    picture: Picture
    title: str  # which model this is
    k: int | None = None  # fixed; otherwise it follows the slider
    marked: Ints | None = None  # rows to flag
    marked_as: str = ""
    links: dict[str, Any] | None = None


def neighbour_links(picture: Picture, why: Explanation, origin: Sequence[float]) -> dict[str, Any]:
    """Lines from a position to its neighbours, nearest first; the browser draws the first k."""
    assert picture.painter is not None
    view = picture.painter.view
    ends = view.frame.to_unit(view.place_rows(why.rows)).round(5).tolist()
    start = view.frame.to_unit(np.array([origin]))[0].tolist()
    return {"from": start, "to": ends, "labels": why.model.data.y[why.rows].tolist()}


def describe(
    panels: Sequence[Panel],
    urls: Sequence[str],
    k: int,
    *,
    reveal: bool,
    curves: tuple[Sweep, Sweep] | None = None,
) -> dict[str, Any]:
    """All that the viewer needs. Test labels reach the browser only once they are revealed."""
    lines = zip(("Cross-validation", "Training rows"), (MAIN, QUIET), curves or (), strict=False)
    return {
        "k": k,
        "panels": [_describe_panel(panel, url, reveal) for panel, url in zip(panels, urls, strict=True)],
        "curves": [
            {"name": name, "colour": colour, "scores": each.scores.round(4).tolist()} for name, colour, each in lines
        ],
    }


def show(
    key: str,
    panels: Sequence[Panel],
    k: int,
    on_event: Callable[[Event], object],
    *,
    reveal: bool = False,
    curves: tuple[Sweep, Sweep] | None = None,
    hint: str = "",
) -> None:
    """`hint` says what a click does; without one, the map takes no clicks."""
    # A picture is fetched once, by its address, and so is not sent again with every rerun.
    urls = [internals.serve_bytes(each.picture.blob, f"{key}.{i}") for i, each in enumerate(panels)]
    data = describe(panels, urls, k, reveal=reveal, curves=curves)
    data |= {"hint": hint, "scale": 1.35 if state.settings().projector else 1}
    listener = state.listen(key, lambda value: _replay(value["events"], on_event))
    _component(internals.server())(key=key, data=data, on_events_change=listener["on_change"])


@cache
def _component(_server: object) -> Any:
    return st.components.v2.component("knn_map", css=STYLE, js=SCRIPT)


def _describe_panel(panel: Panel, url: str, reveal: bool) -> dict[str, Any]:
    picture, painter = panel.picture, panel.picture.painter
    drawn = np.concatenate([picture.train_rows, picture.test_rows])
    return {
        "url": url.lstrip("/"),
        "id": picture.id,
        "title": panel.title,
        "k": panel.k,
        "testLabels": painter.view.model.data.y[picture.test_rows].tolist() if reveal and painter else None,
        "marked": [] if panel.marked is None else np.flatnonzero(np.isin(drawn, panel.marked)).tolist(),
        "markedAs": panel.marked_as,
        "links": panel.links,
    }


def _replay(events: Sequence[Event] | None, on_event: Callable[[Event], object]) -> None:
    """The viewer sends its last few events each time, since quick clicks can share one rerun."""
    owner = state.visit().owner
    for event in events or ():
        if event["at"] > owner.last_event:
            owner.last_event = event["at"]
            on_event(event)
