"""Puts the map viewer on a page, and hears what is done in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from knn_core.arrays import Ints
from knn_core.maps.explain import Explanation
from knn_ui import internals
from knn_ui.session import state
from knn_ui.viewer.picture import MapPicture, Picture
from knn_ui.viewer.scores import Score

_HERE = Path(__file__).parent
SCRIPT = "\n".join(path.read_text("utf-8") for path in sorted((_HERE / "script").glob("*.js")))  # one module
STYLE = (_HERE / "viewer.css").read_text("utf-8")

Event = dict[str, Any]  # {"k"} on release of the slider; {"x", "y", "row"} on a click


@dataclass(frozen=True)
class Panel:
    picture: Picture
    title: str  # which model this is
    score: Score | None = None
    k: int | None = None  # fixed; otherwise it follows the slider
    name: str = ""  # what sets it apart from the map beside it
    marked: Ints | None = None  # rows to flag
    marked_as: str = ""
    links: dict[str, Any] | None = None
    is_plain: bool = False  # for a beginner: no test rows, guides or line numbers
    is_asking: bool = False  # the rows alone, and a question mark where the links start


def neighbour_links(picture: MapPicture, why: Explanation, origin: Sequence[float], subject: str) -> dict[str, Any]:
    """Lines from a position to its neighbours, nearest first; the browser draws the first k."""
    view = picture.painter.view
    across, up = view.frame.relative(np.array(origin)).tolist()
    return {
        "from": [across, 0 if view.is_curve else up],  # on a curve, a row's height is its target
        "to": view.frame.relative(view.place_rows(why.rows)).round(5).tolist(),
        "targets": why.model.data.y[why.rows].tolist(),
        "answers": picture.painter.cells.of_neighbors(why.neighbors, np.minimum(picture.ks, why.k))[0].tolist(),
        "subject": subject,
        "row": why.leave_out,
    }


def describe(panels: Sequence[Panel], urls: Sequence[str], k: int, *, reveal: bool) -> dict[str, Any]:
    """All that the viewer needs. Test rows' targets reach the browser only once they are revealed."""
    return {"k": k, "panels": [_describe_panel(panel, url, reveal) for panel, url in zip(panels, urls, strict=True)]}


def show(
    key: str,
    panels: Sequence[Panel],
    k: int,
    on_event: Callable[[Event], object],
    *,
    reveal: bool = False,
    hint: str = "",
) -> None:
    """`hint` says what a click does; without one, the map takes no clicks."""
    # A picture is fetched once, by its address, and so is not sent again with every rerun.
    urls = [internals.serve_bytes(each.picture.blob, each.picture.id, f"{key}.{i}") for i, each in enumerate(panels)]
    data = describe(panels, urls, k, reveal=reveal)
    data |= {"hint": hint, "scale": 1.35 if state.settings().projector else 1}
    listener = state.listen(key, lambda value: _replay(value["events"], on_event))
    _component(internals.server())(key=key, data=data, on_events_change=listener["on_change"])


@cache
def _component(_server: object) -> Any:
    return st.components.v2.component("knn_map", css=STYLE, js=SCRIPT)


def _describe_panel(panel: Panel, url: str, reveal: bool) -> dict[str, Any]:
    picture = panel.picture
    drawn = np.concatenate([picture.train_rows, picture.test_rows])
    return {
        "url": url.lstrip("/"),
        "id": picture.id,
        "name": panel.name,
        "title": panel.title,
        "score": panel.score and panel.score.describe(picture.ks),
        "k": panel.k,
        "revealed": _test_targets(picture) if reveal and isinstance(picture, MapPicture) else None,
        "marked": [] if panel.marked is None else np.flatnonzero(np.isin(drawn, panel.marked)).tolist(),
        "markedAs": panel.marked_as,
        "links": panel.links,
        "isPlain": panel.is_plain,
        "isAsking": panel.is_asking,
    }


def _test_targets(picture: MapPicture) -> dict[str, Any]:
    view, rows = picture.painter.view, picture.test_rows
    heights = {"spots": view.frame.to_unit(view.place_rows(rows)).round(5).tolist()} if view.is_curve else {}
    return {"targets": view.model.data.y[rows].tolist(), **heights}


def _replay(events: Sequence[Event] | None, on_event: Callable[[Event], object]) -> None:
    """The viewer sends its last few events each time, since quick clicks can share one rerun."""
    owner = state.visit().owner
    for event in events or ():
        if event["at"] > owner.last_event:
            owner.last_event = event["at"]
            on_event(event)
