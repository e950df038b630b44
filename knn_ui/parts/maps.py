"""The live map with its inspector, as pages and the lesson show it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knn_core import Sweep, explain_row
from knn_core.maps.explain import Explanation, explain_spot
from knn_core.maps.paint import Painter
from knn_core.model import Model
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, inspector
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.state import Pick
from knn_ui.viewer import component
from knn_ui.viewer.component import Event, Panel
from knn_ui.viewer.picture import Picture
from knn_ui.viewer.pictures import look_for, map_picture, rival_picture
from knn_ui.wording import sentences

_VIEW_NOTES = {
    "features": "All other features are held at their typical values.",
    "pca": "The plane is fitted on training rows.",
    "lda": "The plane is fitted on training rows, to keep their classes apart.",
    "unfolded": "A test row is placed among its true neighbours, which favours agreement.",
}


def set_k(k: int) -> None:
    state.visit().change(k=k)


def picture_for(lab: Lab, *other_ks: int) -> Picture:
    return compute(map_picture, *lab.setup, look_for(lab, *other_ks))


def panel_for(picture: Picture) -> Panel:
    return Panel(picture, sentences.picture_title(picture.painter))


def curves_for(lab: Lab, picture: Picture) -> tuple[Sweep, Sweep]:
    along = lab.set(k_max=picture.ks[-1], measure="accuracy")
    return along.sweep(), along.training_sweep()


def live_map(lab: Lab, key: str, *, on_k: Callable[[int], None] = set_k, picked: Pick | None = None) -> None:
    """`picked` is explained until the visitor clicks something else."""
    picture, picks = picture_for(lab), state.visit().picks
    assert picture.painter is not None
    surface, panel = repr(picture.painter.view.frame), panel_for(picture)

    def on_event(event: Event) -> None:
        if "k" in event:
            on_k(int(event["k"]))
        else:
            picks[key] = Pick(event["row"], (event["x"], event["y"]), surface)

    pick = picks.get(key, picked)
    pick = pick if pick and (pick.row is not None or pick.surface == surface) else None
    hint = "Click a row, or anywhere, to see who votes."
    if pick:
        why, origin, subject = _explain(lab, picture.painter, pick, picture.ks[-1])
        panel = replace(panel, links=component.neighbour_links(picture, why, origin))
        hint = f"✖ At k = {lab.k}, the vote goes to {why.at(lab.k).predicted}. See why below."
    curves = curves_for(lab, picture) if lab.sizes[0] > 2 else None
    component.show(key, [panel], lab.k, on_event, reveal=lab.settings.reveal, curves=curves, hint=hint)
    if pick:
        inspector.inspect(why.at(lab.k), subject, leave_out=pick.row)
    blocks.note(*how_to_read(picture))


def pair_of_maps(lab: Lab, key: str, panels: tuple[Panel, Panel], on_k: Callable[[int], None] = set_k) -> None:
    component.show(key, panels, lab.k, lambda event: on_k(int(event["k"])), reveal=lab.settings.reveal)
    blocks.note(*how_to_read(panels[0].picture))


def rival_panel(lab: Lab, **changes: object) -> Panel:
    """Another model, on the same surface as the lab's own."""
    return panel_for(compute(rival_picture, *lab.setup, look_for(lab), lab.set(**changes).spec))


def how_to_read(picture: Picture) -> list[str]:
    assert picture.painter is not None
    view = picture.painter.view
    x, y, rows = view.frame.x, view.frame.y, len(view.model.rows)
    notes = ["Deeper colour is a larger share of the vote; the map fades far from any training row."]
    notes += [x.meaning] if x.meaning == y.meaning else [f"Across: {x.meaning}", f"Up: {y.meaning}"]
    if len(view.model.data.features) > 2 and not picture.painter.refit:
        notes += [_VIEW_NOTES[view.kind], "The true neighbours need not be the closest in the picture."]
    if len(picture.train_rows) < rows:
        notes.append(
            f"The model uses all {rows:,} training rows; only a sample of {len(picture.train_rows):,} is drawn."
        )
    return notes


def explain_line(lab: Lab, row: int) -> None:
    """The inspector, for a row of the dataset."""
    model = lab.model()
    inspector.inspect(explain_row(model, row, lab.k), _subject(lab, model, row), leave_out=row)


def _explain(lab: Lab, painter: Painter, pick: Pick, k: int) -> tuple[Explanation, list[float], str]:
    model = painter.view.model
    if pick.row is None:
        assert pick.spot is not None
        return explain_spot(painter, *pick.spot, k), list(pick.spot), "The spot that you clicked."
    origin = painter.view.place_rows(np.array([pick.row]))[0].tolist()
    full = " This is the full model's answer." * painter.refit
    return explain_row(model, pick.row, k), origin, _subject(lab, model, pick.row) + full


def _subject(lab: Lab, model: Model, row: int) -> str:
    line, label = lab.data.lines[row], lab.data.classes[lab.data.y[row]]
    if row in model.rows:
        return f"Line {line} is a training row, labelled {label}; it does not vote for itself."
    return f"Line {line} is a test row{f', labelled {label}' if lab.settings.reveal else ', with its label hidden'}."
