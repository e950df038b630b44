"""What noise does to k-NN."""

import pandas as pd
import streamlit as st

from knn_core.evaluation.budget import Workload
from knn_core.evaluation.corrupt import NOISE_KINDS
from knn_core.evaluation.noise import distance_contrast
from knn_ui.charts import curves, grids
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, experiments, maps
from knn_ui.parts.controls import tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.wording import sentences

ABOUT = {
    "junk_columns": "Junk columns hold random numbers with a standard deviation of 1, and join after scaling.",
    "label_flips": "That share of the training labels moves to another class. The labels that score stay clean.",
    "feature_jitter": "Random noise is added to every row's numbers, and categories are redrawn at a matching rate.",
    "missing_cells": "Cells are blanked at random in every row, then filled as any gap is.",
}
MARKED_AS = {"label_flips": "label flipped", "missing_cells": "has a blanked cell"}


def sampled(lab: Lab) -> Lab:
    kind = lab.settings.kind
    return affordable(lab, kind, Workload.of_noise(kind, experiments.draws_for(lab)))


def curve(lab: Lab) -> None:
    lab = sampled(lab)
    found, rival = experiments.noise_curve(lab), experiments.logistic_noise_curve(lab)
    blocks.lead(
        sentences.noise_effect(found),
        f"Logistic regression goes from {rival.mean[0]:.4f} to {rival.mean[-1]:.4f}.",
    )
    table = pd.DataFrame({"level": found.levels, "k-NN": found.mean, "± spread": found.std, "logistic": rival.mean})
    picture, numbers = st.columns([2, 1], vertical_alignment="center")
    with picture:
        lines = {f"k-NN, k = {found.k}": found, "Logistic regression": rival}
        blocks.chart(curves.noise_curves(lines, experiments.score_title(lab)), "Score against noise", lambda: table)
    with numbers:
        blocks.table(table, "Score at each level", scores=table.columns[1:])
    blocks.note(
        ABOUT[found.kind],
        f"Mean and standard deviation over {found.draws} seeded draws; logistic regression gets the first.",
    )


def grid(lab: Lab) -> None:
    lab = sampled(lab)
    found = experiments.noise_curve(lab)
    blocks.lead(sentences.noise_against_k(found))
    blocks.chart(grids.noise_grid(found, experiments.score_title(lab)), "Score for each level and k", found.grid_frame)
    blocks.note(ABOUT[found.kind])


def before_and_after(lab: Lab) -> None:
    kind, visit = lab.settings.kind, state.visit()
    levels = NOISE_KINDS[kind].levels[1:]
    level = levels[: lab.settings.level][-1]
    bound = state.bind(f"level {kind}", level, lambda new: visit.change(level=NOISE_KINDS[kind].levels.index(new)))
    st.select_slider(curves.LEVEL_TITLES[kind], levels, width=360, **bound)
    lab = affordable(lab.set(refit=False), "noise maps", Workload(searches=20, fits=10, extra_columns=100))
    after = maps.noisy_panel(lab, kind, level, marked_as=MARKED_AS.get(kind, ""))
    maps.pair_of_maps(lab, "before and after", (maps.panel(lab, "Before"), after))
    blocks.note(ABOUT[kind], "" if kind in MARKED_AS else "Every row is affected, so none is marked.")


def cause_and_cure(lab: Lab) -> None:
    lab = sampled(lab)
    contrast = compute(distance_contrast, *lab.setup)
    found, cured = experiments.noise_curve(lab), experiments.noise_curve(lab, select=True)
    blocks.lead(
        f"On clean data a row's nearest neighbour is {contrast.ratio.iloc[0]:.0%} as far away as the farthest row.",
        sentences.noise_level(found.kind, found.levels[-1]),
        f"it is {contrast.ratio.iloc[-1]:.0%}, so “nearest” means less.",
        f"Selecting features first takes the score from {found.mean[-1]:.4f} to {cured.mean[-1]:.4f}.",
    )
    cause, cure = st.columns(2)
    with cause:
        st.header("The cause", anchor=False)
        blocks.chart(curves.contrast_curves(contrast), "Nearest and farthest distances", lambda: contrast)
    with cure:
        st.header("The cure", anchor=False)
        lines = {"All columns": found, f"The best {len(lab.data.features)}": cured}
        table = found.to_frame().merge(cured.to_frame(), on="level", suffixes=("", "_selected"))
        blocks.chart(
            curves.noise_curves(lines, experiments.score_title(lab)),
            "Score with feature selection",
            lambda: table,
        )
    blocks.note("Features are selected from training rows only. Distances are among up to 500 of those rows.")


lab = labs.current()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Noise", anchor=False, width="stretch")
    kind = tabs("kind")
with st.container(horizontal=True, vertical_alignment="center"):
    tab = tabs("noise", without=() if kind == "junk_columns" else ("cause",))
    st.space("stretch")
    reveal_button(lab, "Score on the test rows, as the tutorial does")
{"curve": curve, "grid": grid, "maps": before_and_after, "cause": cause_and_cure}[tab](lab)
