"""The dataset, the model and the split, and the ways to share or reset them."""

from urllib.parse import urlencode

import streamlit as st

from knn_core.data import dominant_feature
from knn_ui.jobs import cache
from knn_ui.parts.controls import control
from knn_ui.session import links, state
from knn_ui.session.lab import Lab
from knn_ui.session.navigation import page_named
from knn_ui.session.sources import Source, shared_titles
from knn_ui.wording.text import counted


def experiment_controls(lab: Lab, source: Source) -> None:
    _dataset_menu(lab, source)
    control("k")
    if lab.k < lab.settings.k:
        st.caption(f"k is capped at {lab.k}, the number of training rows.")
    control("scaling")
    if (model := st.expander("More model settings", key="model_settings", on_change="rerun")).open:
        with model:
            _model_controls(lab)
    if (split := st.expander("Split", key="split_settings", on_change="rerun")).open:
        with split:
            _split_controls()
    if warnings := _count_warnings(lab):
        st.page_link(
            page_named("data"),
            label=f"{counted(warnings, 'warning')} in the check-up",
            icon=":material/warning:",
        )
    if not lab.plan.group_identical and lab.data.groups is not None:
        st.warning("Identical rows now fall on both sides of the split, so scores are too high.")


def sharing_controls(source: Source, page: str) -> None:
    visit = state.visit()
    with st.container(horizontal=True):
        if (share := st.popover("Share", icon=":material/link:", key="share", on_change="rerun")).open:
            with share:
                query = urlencode(links.to_query(visit.settings, source, page), doseq=True)
                st.code(f"{st.context.url or ''}?{query}", language=None, wrap_lines=True)
                st.caption(
                    "Your own data is never in a link. This one carries the settings alone, and opens on wine."
                    if source.is_private
                    else "This link opens the same page, dataset and settings. An uploaded file is never in a link."
                )
        st.button("Reset", icon=":material/restart_alt:", on_click=_reset, help="Settings only: your data stays.")
    control("projector")


def _dataset_menu(lab: Lab, source: Source) -> None:
    visit = state.visit()
    titles = {key: f"Yours: {own.source.name}" for key, own in visit.own.items()} | shared_titles()
    titles.setdefault(source.key, lab.data.name)

    def switch(key: str | None) -> None:
        if key:
            visit.wanted = visit.own[key].source if key in visit.own else Source(key)

    # The menu is a new widget when its titles change, or it would go on showing the old one.
    bound = state.bind(f"dataset {hash(tuple(titles.values()))}", source.key, switch)
    st.selectbox("Dataset", list(titles), format_func=titles.__getitem__, **bound)
    train, test = lab.sizes
    st.caption(f"{train:,} training and {test:,} test rows")


def _model_controls(lab: Lab) -> None:
    control("metric")
    if lab.spec.metric == "minkowski":
        control("p", step=0.5)
    for name in ("weights", "ties", "gaps", "reduce"):
        control(name)
    if lab.spec.reduce != "none":
        control("keep")


def _split_controls() -> None:
    control("test_share", step=0.05)
    for name in ("scheme", "folds", "seed", "stratify", "group_identical"):
        control(name)


def _count_warnings(lab: Lab) -> int:
    dominated = lab.spec.scaling == "none" and cache.compute(dominant_feature, lab.data) is not None
    return dominated + sum(finding.severity == "warning" for finding in lab.data.findings)


def _reset() -> None:
    visit = state.visit()
    own, sketch = visit.own, visit.sketch
    visit.reset()
    visit.own, visit.sketch = own, sketch
    st.query_params.clear()
