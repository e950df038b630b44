"""Draw a dataset by clicking, and watch the boundary follow."""

import streamlit as st

from knn_core import Dataset, KnnError, load_sample
from knn_core.data import Choices, build_dataset, read_table
from knn_core.maps.sketch import Sketch
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.controls import tabs
from knn_ui.parts.maps import set_k
from knn_ui.session import loading, state, working
from knn_ui.session.lab import Lab
from knn_ui.session.sources import SKETCH, Source
from knn_ui.viewer import component
from knn_ui.viewer.component import Event, Panel
from knn_ui.viewer.pictures import Look, bare_sketch_picture, sketch_picture
from knn_ui.wording import sentences

_STARTS = {"Blank": None, "Moons": "moons", "Circles": "circles", "Blobs": "blobs"}
_CHOICES = Choices("class", use=("x", "y"), kinds=(("x", "number"), ("y", "number")))
_SOURCE = Source(SKETCH, choices=_CHOICES, name="Sketch")


def sketchpad(lab: Lab) -> None:
    visit = state.visit()
    with st.container(horizontal=True, vertical_alignment="center"):
        tool, label = tabs("tool"), tabs("pen")
        st.button(
            "Undo",
            icon=":material/undo:",
            on_click=lambda: _keep(visit.owner.sketch.undo()),
            disabled=not visit.owner.sketch.previous,
        )
        if start := st.menu_button("Start from", list(_STARTS)):
            _start_from(_STARTS[start])
            st.rerun()
        st.download_button(
            "CSV",
            visit.owner.sketch.to_csv,
            "sketch.csv",
            "text/csv",
            icon=":material/download:",
            on_click="ignore",
        )
    own, k = _as_dataset(visit.owner.sketch), min(lab.settings.k, len(visit.owner.sketch.points))
    if own:
        with working.on_behalf(private=True):
            picture = compute(sketch_picture, own, lab.spec, Look(extra_ks=(k,) if k > 50 else ()))
        panel = Panel(picture, sentences.picture_title(picture.painter))
    else:
        panel = Panel(bare_sketch_picture(visit.owner.sketch), "Add points of at least two classes to get a boundary")
    hints = {
        "add": f"Click to add a point of class {label}.",
        "relabel": f"Click a point to make it {label}.",
    }
    component.show("sketchpad", [panel], k, _on_event, hint=hints.get(tool, "Click a point to remove it."))
    if visit.source.key == SKETCH:
        blocks.note("Here every point trains. On the other pages the sketch is the dataset, and is split as usual.")
    else:
        blocks.note(f"Here every point trains. The other pages show {visit.source.title}.")
        st.button("Use the sketch on every page", on_click=loading.pick, args=(_SOURCE,), disabled=own is None)


def _on_event(event: Event) -> None:
    visit = state.visit()
    sketch, settings = visit.owner.sketch, visit.settings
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
    _keep(state.visit().owner.sketch.replaced_by(Sketch.like(load_sample(sample)).points if sample else ()))


def _keep(sketch: Sketch) -> None:
    visit = state.visit()
    visit.owner.sketch = sketch
    if _as_dataset(sketch):
        loading.pick(_SOURCE)
    elif visit.source.key == SKETCH:
        loading.pick(Source())


def _as_dataset(sketch: Sketch) -> Dataset | None:
    """With both axes, whatever was chosen about its columns since."""
    try:
        return build_dataset(read_table(sketch.to_csv(), name=_SOURCE.name), _CHOICES)
    except KnnError:
        return None
