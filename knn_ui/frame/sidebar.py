"""The dataset, the model and the split."""

import streamlit as st

from knn_core import KnnError
from knn_core.reading.grid import unique_names
from knn_ui.parts import blocks
from knn_ui.parts.controls import control, measure_control, setter
from knn_ui.parts.data import findings
from knn_ui.parts.data.simulation import simulation_controls
from knn_ui.session import loading, navigation, state
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.session.sources import Source, shared_titles
from knn_ui.wording.text import counted


def experiment_controls(lab: Lab, page: str) -> None:
    simulation_controls()
    try:
        train, test = lab.sizes
    except KnnError:  # the page says why, and the controls that can mend it must stay
        _split_controls(lab)
        return
    blocks.note(f"{train:,} training and {test:,} test rows")
    if page != "boundary" and (page, lab.settings.noise) != ("noise", "maps"):  # a map has its own slider
        control("k")
    if lab.k < lab.settings.k:
        st.caption(f"k is capped at {lab.k}, the number of training rows.")
    control("scaling", disabled=lab.spec.metric == "gower")
    if lab.task.votes and (lab.spec.balance or state.visit().start.spec.balance):
        control("balance")
    if lab.task.votes and lab.spec.cutoff is not None:
        st.button(f"Remove the {lab.spec.cutoff:.0%} cut-off", on_click=setter(cutoff=None), icon=":material/close:")
    blocks.panel("More model settings", "model_settings", lambda: _model_controls(lab))
    blocks.panel("Score and split", "split_settings", lambda: _split_controls(lab))
    if warnings := sum(finding.severity == "warning" for finding in findings.of_set_up(lab)):
        navigation.link_to("data", f"{counted(warnings, 'warning')} in the check-up", icon=":material/warning:")
    if not lab.plan.group_identical and lab.data.groups is not None:
        st.warning("Identical rows now fall on both sides of the split, so scores are too high.")
    if lab.split.flatters:
        st.warning("These rows are not independent, so shuffling them flatters every score.")


def dataset_menu() -> None:
    visit = state.visit()
    own = {key: work.source.name for key, work in list(visit.owner.works.items()) if work.source.is_private}
    names = dict(zip(own, unique_names(list(own.values())), strict=True))
    titles = {key: f"Yours: {names[key]}" for key in reversed(own) if visit.owner.holds(key)} | shared_titles()
    _dataset_menu(tuple(titles.items()), visit.source.key if visit.loaded and visit.source.key in titles else None)


@drawn_once
def _dataset_menu(offered: tuple[tuple[str, str], ...], shown: str | None) -> None:
    titles = dict(offered)

    def switch(key: str | None) -> None:
        if key:
            loading.pick(Source(key))

    # The menu is a new widget when its titles change, or it would go on showing the old one.
    bound = state.bind(f"dataset {hash(tuple(titles.values()))}", shown, switch)
    st.selectbox("Dataset", list(titles), format_func=titles.__getitem__, **bound)


def _model_controls(lab: Lab) -> None:
    control("metric")
    if lab.spec.metric == "minkowski":
        control("p", step=0.5)
    for name in ("learn", "weights", *(["ties"] if lab.task.votes else []), "gaps", "reduce"):
        control(name)
    if lab.spec.reduce != "none":
        control("keep")
    if lab.task.votes and not (lab.spec.balance or state.visit().start.spec.balance):
        control("balance")


def _split_controls(lab: Lab) -> None:
    measure_control(lab)
    control("by")
    control("test_share", step=0.05, disabled=lab.data.tested is not None)
    for name in ("scheme", "folds", "seed", *(["stratify"] if lab.task.votes else []), "group_identical"):
        control(name)
