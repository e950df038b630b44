"""The decision map: alone, beside another, or as a sketchpad."""

from typing import Any

import streamlit as st

from knn_core.tasks import task_of
from knn_ui.jobs.cache import compute
from knn_ui.parts.controls import control, title_and_tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.map import maps
from knn_ui.parts.map.sketchpad import sketchpad
from knn_ui.session import lab as labs
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.settings import OPTIONS, label_of
from knn_ui.viewer.pictures import look_for, suggested_pairs
from knn_ui.wording import map_words

OTHER_KS = 1, 25, 100


def choose_pair(pair: tuple[str, ...] | None) -> None:
    if pair:
        state.visit().change(x=pair[0], y=pair[-1])


def axis_menus(lab: Lab) -> None:
    visit, pairs = state.visit(), compute(suggested_pairs, *lab.setup)
    shown = look_for(lab).features or pairs[0]
    x, y = shown[0], shown[-1]
    alone = "(no second feature)" if lab.data.classes else f"{lab.data.target} (the target)"
    across = state.bind("x", x, lambda name: visit.change(x=name, y=name if x == y else y))
    st.selectbox("Across", lab.data.features, **across)
    up = state.bind("y", y, lambda name: visit.change(x=x, y=name))
    st.selectbox("Up", lab.data.features, format_func=lambda name: alone if name == x else name, **up)
    if len(pairs) > 1:
        best = state.bind("pairs", shown if shown in pairs else None, choose_pair)
        st.selectbox("Suggested pairs", pairs, format_func=" and ".join, **best)


def rival_menu(lab: Lab) -> None:
    settings = lab.settings
    rivals: dict[str, dict[str, Any]] = {
        **{f"k = {k}": {"pair": "k", "other_k": k} for k in sorted({*OTHER_KS, settings.other_k})},
        task_of(lab.data).rivals["linear"]: {"pair": "linear"},
        "unscaled features": {"pair": "scaling"},
        **{
            label: {"pair": "metric", "other_metric": metric}
            for metric, label in (OPTIONS["other_metric"].choices or {}).items()
        },
    }
    chosen = next(name for name, values in rivals.items() if settings.set(**values) == settings)
    bound = state.bind("beside", chosen, lambda name: state.visit().change(**rivals.get(name, {})))
    look: dict[str, Any] = {"format_func": "Beside {}".format, "width": 240, "label_visibility": "collapsed"}
    st.selectbox("Compare with", list(rivals), **look, **bound)


def side_by_side(lab: Lab) -> None:
    settings = lab.settings
    if settings.pair == "k":
        panels = maps.panel(lab, other_ks=(settings.other_k,)), maps.panel(lab, k=settings.other_k)
    elif settings.pair == "linear":
        panels = maps.panel(lab, "k-NN"), maps.linear_panel(lab, "Linear")
    elif settings.pair == "scaling":
        lab = lab.set(scaling=lab.spec.scaling_when_on)
        panels = maps.panel(lab, "Scaled"), maps.panel(lab.set(scaling="none"), "Unscaled", on=lab)
    else:
        names = [label_of("other_metric", each).split()[0] for each in (lab.spec.metric, settings.other_metric)]
        panels = maps.panel(lab, names[0]), maps.panel(lab.set(metric=settings.other_metric), names[1], on=lab)
    maps.pair_of_maps(lab, "side by side", panels)


lab = labs.current()
tab = title_and_tabs("Boundary", "boundary")
if tab == "sketch":
    sketchpad(lab)
else:
    # Two models share the first one's surface, which a refitted model does not have.
    can_refit = len(lab.data.features) > 2 and (tab == "map" or lab.settings.pair == "k")
    has_axis_menus = lab.settings.view == "features" and len(lab.data.features) > 1
    with st.container(horizontal=True, vertical_alignment="bottom" if has_axis_menus else "center"):
        if tab == "side":
            rival_menu(lab)
        if has_axis_menus:
            axis_menus(lab)
        elif tab == "map":
            st.markdown(map_words.about_maps(lab.data), width="stretch")
        if len(lab.data.features) > 1:
            control("view", width=190, label_visibility="collapsed")
        if can_refit:
            control("refit")
    lab = lab.set(refit=lab.settings.refit and can_refit)
    lab = affordable(lab, "map")
    if tab == "map":
        maps.live_map(lab, "map", picked=maps.pick_of_line(lab, lab.settings.line))
    else:
        side_by_side(lab)
