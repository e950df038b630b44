"""Draw a dataset by clicking, and watch the boundary follow."""

import streamlit as st

from knn_core import KnnError, load_sample
from knn_core.data import Choices
from knn_core.maps.sketch import Sketch
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.controls import tabs
from knn_ui.parts.maps import set_k
from knn_ui.session import state, working
from knn_ui.session.lab import Lab
from knn_ui.session.sources import SKETCH, Source
from knn_ui.viewer import component
from knn_ui.viewer.component import Event, Panel
from knn_ui.viewer.pictures import Look, bare_sketch_picture, sketch_picture
from knn_ui.wording import sentences

_STARTS = {"Blank": None, "Moons": "moons", "Circles": "circles", "Blobs": "blobs"}
_CHOICES = Choices("class", use=("x", "y"), kinds=(("x", "number"), ("y", "number")))


def sketchpad(lab: Lab) -> None:
    visit = state.visit()
    with st.container(horizontal=True, vertical_alignment="center"):
        tool, label = tabs("tool"), tabs("pen")
        st.button(
            "Undo",
            icon=":material/undo:",
            on_click=lambda: _keep(visit.sketch.undo()),
            disabled=not visit.sketch.previous,
        )
        if start := st.menu_button("Start from", list(_STARTS)):
            _start_from(_STARTS[start])
            st.rerun()
        st.download_button(
            "CSV",
            visit.sketch.to_csv,
            "sketch.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
    own, k = visit.own.get(SKETCH), min(lab.settings.k, len(visit.sketch.points))
    if own:
        with working.on_behalf(private=True, cells=0):
            picture = compute(sketch_picture, own.data, lab.spec, Look(extra_ks=(k,) if k > 50 else ()))
        panel = Panel(picture, sentences.picture_title(picture.painter))
    else:
        panel = Panel(bare_sketch_picture(visit.sketch), "Add points of at least two classes to get a boundary")
    hints = {
        "add": f"Click to add a point of class {label}.",
        "relabel": f"Click a point to make it {label}.",
    }
    component.show("sketchpad", [panel], k, _on_event, hint=hints.get(tool, "Click a point to remove it."))
    blocks.note("Here every point trains. On the other pages the sketch is the dataset, and is split as usual.")


def _on_event(event: Event) -> None:
    visit = state.visit()
    sketch, settings = visit.sketch, visit.settings
    try:
        if "k" in event:
            set_k(int(event["k"]))
        elif settings.tool == "remove":
            _keep(sketch.remove(event["x"], event["y"]))
        else:
            _keep((sketch.add if settings.tool == "add" else sketch.relabel)(event["x"], event["y"], settings.pen))
    except KnnError as error:
        visit.notices.append(str(error))


def _start_from(sample: str | None) -> None:
    _keep(state.visit().sketch.replaced_by(Sketch.like(load_sample(sample)).points if sample else ()))


def _keep(sketch: Sketch) -> None:
    visit = state.visit()
    visit.sketch = sketch
    if len(sketch.classes) >= 2:
        visit.wanted = Source(SKETCH, choices=_CHOICES, name="Sketch", content=sketch.to_csv())
    elif visit.own.pop(SKETCH, None) and visit.loaded and visit.loaded.source.key == SKETCH:
        visit.wanted = Source()
