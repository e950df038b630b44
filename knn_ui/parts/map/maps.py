"""The live map with its inspector, as pages and the lesson show it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from knn_core import explain_row
from knn_core.maps.explain import Explanation, explain_spot
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.map import images, inspector
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.state import Pick
from knn_ui.viewer import component, pictures, scores
from knn_ui.viewer.component import Event, Panel
from knn_ui.viewer.picture import MapPicture
from knn_ui.viewer.pictures import look_for
from knn_ui.wording import map_words

_HINT = "Point at the map to see the nearest rows. Click for the full story."
_MOST_PICTURED = 10  # one line, so that the map stays put as k changes


def set_k(k: int) -> None:
    state.visit().change(k=k)


def panel(
    lab: Lab,
    title: str = "",
    *,
    k: int | None = None,
    on: Lab | None = None,
    other_ks: tuple[int, ...] = (),
    scored: bool = True,
) -> Panel:
    """The lab's model with its score. `k` fixes k; `on` lends the surface of another model of the same rows."""
    owner, k = on or lab, k and min(k, lab.sizes[0])
    look = replace(look_for(owner, *other_ks, k or lab.k), refit=lab.settings.refit and on is None)
    picture = compute(pictures.map_picture, *owner.setup, look, lab.spec)
    return Panel(
        picture, map_words.title(picture.painter), scores.of_picture(lab, picture) if scored else None, k, title
    )


def linear_panel(lab: Lab, title: str = "") -> Panel:
    """The task's linear rival, on the surface of the lab's model."""
    picture = compute(pictures.linear_picture, *lab.setup, replace(look_for(lab), refit=False, extra_ks=()))
    return Panel(picture, map_words.title(picture.painter), scores.of_linear(lab), name=title)


def noisy_panel(lab: Lab, kind: str, level: float, *, title: str = "After", marked_as: str = "") -> Panel:
    """The first draw of that noise, on the clean model's surface. `marked_as` names the rows that it hit."""
    picture, hit = compute(pictures.noisy_picture, *lab.setup, replace(look_for(lab), refit=False), kind, level)
    score = scores.of_noisy(lab, kind, level, picture.ks[-1])
    return Panel(picture, map_words.title(picture.painter), score, None, title, hit if marked_as else None, marked_as)


def live_map(
    lab: Lab,
    key: str,
    *,
    on_k: Callable[[int], None] = set_k,
    picked: Pick | None = None,
    details: bool = True,
    shown: Panel | None = None,
) -> None:
    """One map with its k slider. `picked` is explained until the visitor clicks something else.

    Without `details`, a click is answered beside the map alone. `shown` is the lab's own panel, restyled.
    """
    shown, picks = shown or panel(lab), state.visit().picks
    picture = _picture(shown)
    rows, surface = lab.data.digest, f"{lab.data.digest} {picture.painter.view.frame}"

    def on_event(event: Event) -> None:
        if "k" in event:
            on_k(int(event["k"]))
        else:
            picks[key] = Pick(event["row"], (event["x"], event["y"]), surface if event["row"] is None else rows)

    pick = picks[key] if key in picks and picks[key].surface in (rows, surface) else picked
    if has_images := details and images.are_images(lab.data):
        pick = pick or Pick(int(picture.train_rows[0]))
    if pick:
        asked = picture, pick, lab.settings.reveal  # in the lesson, a whole class asks the same
        why, links, subject = _explain(*asked) if details else compute(_explain, *asked)
        shown = replace(shown, links=links)
    if has_images:
        with st.container(key="nearest_images"):
            inspector.show_pictures(why.at(min(lab.k, why.k, _MOST_PICTURED)))
    hint = _HINT if details else "Point at the map, or touch it, to see the nearest neighbours."
    component.show(key, [shown], lab.k, on_event, reveal=lab.settings.reveal, hint="" if shown.is_asking else hint)
    if pick and details:
        inspector.inspect(why.at(min(lab.k, why.k)), subject, reveal=lab.settings.reveal, pictured=not has_images)
    if details:
        blocks.note(*how_to_read(shown))


def pair_of_maps(
    lab: Lab, key: str, panels: tuple[Panel, Panel], on_k: Callable[[int], None] = set_k, *, details: bool = True
) -> None:
    """Two maps that share one slider, one pointer and one zoom."""
    component.show(key, panels, lab.k, lambda event: on_k(int(event["k"])), reveal=lab.settings.reveal)
    if details:
        blocks.note(*how_to_read(panels[0]))


def how_to_read(shown: Panel) -> list[str]:
    return map_words.how_to_read(_picture(shown).painter, len(shown.picture.train_rows))


def pick_of_line(lab: Lab, line: int) -> Pick | None:
    return next((Pick(int(row)) for row in np.flatnonzero(lab.data.lines == line)), None)


def explain_line(lab: Lab, row: int) -> None:
    """The inspector, for a row of the dataset."""
    model, reveal = lab.model(), lab.settings.reveal
    inspector.inspect(explain_row(model, row, lab.k), map_words.about_row(model, row, reveal), reveal=reveal)


def _picture(shown: Panel) -> MapPicture:
    assert isinstance(shown.picture, MapPicture)
    return shown.picture


def _explain(picture: MapPicture, pick: Pick, reveal: bool) -> tuple[Explanation, dict[str, Any], str]:
    """By the model that is pictured, for the largest k; with the lines to draw, and what was asked about."""
    painter, k = picture.painter, picture.ks[-1]
    which = " This is the refitted model's answer." * painter.refit
    if pick.row is None:
        assert pick.spot is not None
        why, origin = explain_spot(painter, *pick.spot, k), list(pick.spot)
        brief, subject = "The spot that you clicked", map_words.about_spot(painter)
    else:
        why, origin = explain_row(painter.model, pick.row, k), painter.view.place_rows(np.array([pick.row]))[0].tolist()
        brief = f"Line {painter.model.data.lines[pick.row]}"
        subject = map_words.about_row(painter.model, pick.row, reveal)
    return why, component.neighbour_links(picture, why, origin, pick.name or brief), subject + which
