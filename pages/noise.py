"""What noise does to k-NN."""

import streamlit as st

from knn_core.evaluation.budget import Workload
from knn_core.evaluation.corrupt import NOISE_KINDS, noise_kinds
from knn_core.evaluation.dimensions import feature_counts
from knn_ui.parts import blocks
from knn_ui.parts.controls import menu_of, title_and_tabs
from knn_ui.parts.curves import dimensions, noise
from knn_ui.parts.estimate import affordable
from knn_ui.parts.map import maps
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.wording import noise as words


def kind_menu(lab: Lab) -> str:
    kind = noise.kind_of(lab)
    menu_of("kind", tuple(noise_kinds(lab.data)), kind, width=200)
    return kind


def on_few_folds(lab: Lab) -> Lab:
    """For experiments that fit a slow model in every fold."""
    if lab.plan.scheme != "loo":
        return lab
    blocks.note(f"Leave-one-out would take minutes here, so this uses {lab.plan.folds} folds.")
    return lab.set(scheme="kfold")


def score(lab: Lab) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = kind_menu(lab)
        offered = ("linear", "ks", *(["cures"] if kind == "junk_columns" else []))
        chart = lab.settings.noise_chart if lab.settings.noise_chart in offered else offered[0]
        menu_of("noise_chart", offered, chart, width=260)
        if chart != "ks":
            st.space("stretch")
            reveal_button(lab, "Score on the test rows")
    if chart == "cures":
        noise.show_cures(affordable(on_few_folds(lab), "cures"))
        return
    lab = lab.set(reveal=False) if chart == "ks" else lab
    lab = affordable(lab, kind, Workload.of_noise(kind, noise.draws_for(lab)))
    if chart == "linear":
        noise.show_beside_linear(lab)
        return
    blocks.lead(words.against_k(noise.noise_curve(lab, every_k=True)))
    noise.show_noise_grid(lab)
    blocks.note(words.KINDS[kind].about, "Brighter is better. The test rows are never used to compare values of k.")


def before_and_after(lab: Lab) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="large"):
        kind = kind_menu(lab)
        levels, about = NOISE_KINDS[kind].levels, words.KINDS[kind]
        level = levels[: lab.settings.level + 1][-1]
        bound = state.bind(f"level {kind}", level, lambda new: state.visit().change(level=levels.index(new)))
        st.select_slider(about.level_title, levels[1:], format_func=about.level_format.format, width=360, **bound)
    lab = affordable(lab.set(refit=False), "noise maps")
    after = maps.noisy_panel(lab, kind, level, marked_as=about.marked_as)
    maps.pair_of_maps(lab, "before and after", (maps.panel(lab, "Before"), after))
    blocks.note(about.about, "" if about.marked_as else "Every row is affected, so none is marked.")


def more_dimensions(lab: Lab) -> None:
    counts = feature_counts(lab.data)
    if len(counts) < 2:
        blocks.lead(f"With {counts[0]:,} features, this data has no room for junk columns. Choose a narrower dataset.")
        return
    bound = state.bind(
        f"dimensions {counts[0]}", dimensions.features_shown(lab), lambda new: state.visit().change(dimensions=new)
    )
    st.select_slider("Features, with junk columns added", counts, width=560, **bound)
    dimensions.show_dimensions(affordable(on_few_folds(lab), "dimensions"))
    blocks.note(
        words.KINDS["junk_columns"].about,
        "Here every column counts: none is dropped or given a weight. The Score tab shows what such cures do.",
        "With nearly as many features as rows, the linear model breaks down too.",
    )


lab = labs.current()
tab = title_and_tabs("Noise", "noise")
{"curve": score, "maps": before_and_after, "dimensions": more_dimensions}[tab](lab)
