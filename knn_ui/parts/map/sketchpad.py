"""Draw a dataset by clicking, and watch the boundary or the curve follow."""

from collections.abc import Callable

import streamlit as st

from knn_core import Dataset, KnnError, load_sample
from knn_core.data import read_table
from knn_core.loading import build_dataset
from knn_core.maps.sketch import AMOUNT, PENS, Sketch
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.controls import tabs
from knn_ui.parts.map.maps import set_k
from knn_ui.session import loading, state, working
from knn_ui.session.lab import Lab
from knn_ui.session.settings import Settings
from knn_ui.session.sources import SKETCH, Source
from knn_ui.viewer import component, scores
from knn_ui.viewer.component import Event, Panel
from knn_ui.viewer.pictures import Look, bare_sketch_picture, sketch_picture
from knn_ui.wording import map_words

_STARTS: dict[str, Callable[[], Sketch]] = {
    "Blank": Sketch,
    "Moons": lambda: Sketch.like(load_sample("moons")),
    "Circles": lambda: Sketch.like(load_sample("circles")),
    "Blobs": lambda: Sketch.like(load_sample("blobs")),
    "A wave (an amount)": Sketch.wave,
}
_NAME = "Sketch"


def sketchpad(lab: Lab) -> None:
    visit = state.visit()
    sketch = visit.owner.sketch
    with st.container(horizontal=True, vertical_alignment="center"):
        tool = tabs("tool", without=("relabel",) * sketch.is_curve)
        pen = tabs("pen", without=[pen for pen in PENS if pen not in sketch.pens])
        undo = {"on_click": lambda: _keep(visit.owner.sketch.undo()), "disabled": not sketch.previous}
        st.button("Undo", icon=":material/undo:", **undo)  # type: ignore[arg-type]
        if start := st.menu_button("Start from", list(_STARTS)):
            _keep(sketch.replaced_by(_STARTS[start]().points))
            st.rerun()
        st.download_button(
            "CSV", sketch.to_csv, "sketch.csv", "text/csv", icon=":material/download:", on_click="ignore"
        )
    own, k = _as_dataset(sketch), min(lab.settings.k, len(sketch.points))
    empty = "Add more points to get a curve" if sketch.is_curve else "Add points of two classes to get a boundary"
    empty += "" if sketch.points else ", or choose Amount to draw a curve"
    panel = _panel(own, lab.settings, k) if own else Panel(bare_sketch_picture(sketch), empty)
    hints = {
        "add": "Click to add a point. Its height is the amount."
        if pen == AMOUNT
        else f"Click to add a point of class {pen}.",
        "relabel": f"Click a point to make it {pen}.",
        "remove": "Click a point to remove it.",
    }
    component.show("sketchpad", [panel], k, _on_event, hint=hints[tool])
    if visit.source.key == SKETCH:
        blocks.note("Here every point trains. On the other pages the sketch is the dataset, and is split as usual.")
    else:
        blocks.note(f"Here every point trains. The other pages show {visit.source.title}.")
        st.button("Use the sketch on every page", on_click=_keep, args=(sketch,), disabled=own is None)


def _panel(own: Dataset, settings: Settings, k: int) -> Panel:
    if state.visit().source.key != SKETCH:  # these name another dataset's classes
        settings = settings.set(interest=None, cutoff=None)
    lab = Lab(own, settings.set(test_share=0, by="rows", k=k))
    with working.on_behalf(private=True):
        picture = compute(sketch_picture, own, lab.spec, Look(extra_ks=(k,) if k > 50 else ()))
        return Panel(picture, map_words.title(picture.painter), scores.of_picture(lab, picture))


def _on_event(event: Event) -> None:
    visit = state.visit()
    sketch, settings = visit.owner.sketch, visit.settings
    pen = settings.pen if settings.pen in sketch.pens else sketch.pens[0]
    try:
        if "k" in event:
            set_k(int(event["k"]))
        elif settings.tool == "remove":
            _keep(sketch.remove(event["x"], event["y"]))
        elif settings.tool == "relabel" and not sketch.is_curve:
            _keep(sketch.relabel(event["x"], event["y"], pen))
        else:
            _keep(sketch.add(event["x"], event["y"], pen))
    except KnnError as error:
        visit.notices.append(str(error))


def _keep(sketch: Sketch) -> None:
    visit = state.visit()
    visit.owner.sketch = sketch
    if _as_dataset(sketch):
        source = Source(SKETCH, choices=sketch.choices, name=_NAME)
        loading.pick(source)
        if visit.wanted and (visit.wanted.choices.target == "class") == sketch.is_curve:
            visit.wanted = source  # what was chosen for classes does not fit a curve, nor the reverse
    elif visit.source.key == SKETCH:
        loading.pick(Source())


def _as_dataset(sketch: Sketch) -> Dataset | None:
    """With both axes, whatever was chosen about its columns since."""
    try:
        return build_dataset(read_table(sketch.to_csv(), name=_NAME), sketch.choices) if sketch.is_dataset else None
    except KnnError:
        return None
