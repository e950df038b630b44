"""The decision map: alone, beside another, or as a sketchpad."""

from dataclasses import replace

import streamlit as st

from knn_core.evaluation.budget import Workload
from knn_ui.jobs.cache import compute
from knn_ui.parts import maps
from knn_ui.parts.controls import control, tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.sketchpad import sketchpad
from knn_ui.session import lab as labs
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.viewer.pictures import look_for, suggested_pairs


def axis_menus(lab: Lab) -> None:
    visit, pairs = state.visit(), compute(suggested_pairs, *lab.setup)
    shown = look_for(lab).features or pairs[0]
    with st.grid(3, min_column_width=150):
        across = state.bind("x", shown[0], lambda name: visit.change(x=name, y=shown[-1]))
        st.selectbox("Across", lab.data.features, **across)
        up = state.bind("y", shown[-1], lambda name: visit.change(x=shown[0], y=name))
        st.selectbox("Up", lab.data.features, **up)
        best = state.bind(
            "best pair", shown if shown in pairs else None, lambda p: visit.change(x=p[0], y=p[-1]) if p else None
        )
        st.selectbox("Suggested pairs", pairs, format_func=" and ".join, **best)


def side_by_side(lab: Lab) -> None:
    settings = lab.settings
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pair = tabs("pair")
        if pair != "scaling":
            control("other_k" if pair == "k" else "other_metric", width=220)
    if pair == "k":
        left = maps.panel_for(maps.picture_for(lab, settings.other_k))
        right = replace(left, k=min(settings.other_k, lab.sizes[0]))
    else:
        # Both models are painted on the first one's surface, which a refitted model does not have.
        lab = lab.set(refit=False, **({"scaling": lab.spec.scaling_when_on} if pair == "scaling" else {}))
        left = maps.panel_for(maps.picture_for(lab))
        right = maps.rival_panel(
            lab, **({"scaling": "none"} if pair == "scaling" else {"metric": settings.other_metric})
        )
    maps.pair_of_maps(lab, "side by side", (left, right))


lab = labs.current()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Boundary", anchor=False, width="stretch")
    tab = tabs("boundary")
if tab == "sketch":
    sketchpad(lab)
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Each spot has the colour of the class that k-NN would predict there.", width="stretch")
        control("view", width=210, label_visibility="collapsed")
        if tab == "map" or lab.settings.pair == "k":
            control("refit")
    with st.container():
        if lab.settings.view == "features":
            axis_menus(lab)
    lab = affordable(lab, "map", Workload(searches=6, fits=0), all_training_rows=True)
    if tab == "map":
        maps.live_map(lab, "map")
    else:
        side_by_side(lab)
