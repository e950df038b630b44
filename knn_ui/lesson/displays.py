"""What each step shows under its answer, built from the pages' parts."""

import inspect

import pandas as pd
import streamlit as st

from knn_core.engine import reference
from knn_ui.lesson import answers
from knn_ui.parts import blocks, maps, pairs
from knn_ui.parts.checklist import show_checklist
from knn_ui.parts.k_curve import show_k_curve
from knn_ui.parts.noise import show_noise_curve, show_noise_grid
from knn_ui.session import navigation, state
from knn_ui.session.lab import Lab
from knn_ui.session.state import Pick

_REFERENCE_CODE = inspect.getsource(reference.predict)


def own_k(lab: Lab) -> Lab:
    """Each step's slider is its own, and leaves the other pages' k alone."""
    visit = state.visit()
    return lab.set(k=visit.owner.lesson.ks.get(visit.settings.step, lab.k))


def own_data_link() -> None:
    navigation.link_to("data", "**Use your own CSV**", icon=":material/upload_file:")


def live_map(lab: Lab, picked: Pick | None = None) -> None:
    maps.live_map(own_k(lab), f"lesson {state.settings().step}", on_k=_keep_k, picked=picked)


def four_steps(lab: Lab) -> None:
    example, code = st.tabs(["On one wine", "In ten lines"])
    with example:
        live_map(lab, Pick(int(maps.panel(lab).picture.test_rows[0])))
    code.code(_REFERENCE_CODE, "python", wrap_lines=True)


def scaling(lab: Lab) -> None:
    panels = maps.panel(lab.set(scaling="none"), "Unscaled", on=lab), maps.panel(lab, "Scaled")
    maps.pair_of_maps(own_k(lab), "lesson scaling", panels, _keep_k)
    pairs.show_distance_shares(lab)


def choosing_k(lab: Lab) -> None:
    progress = state.visit().owner.lesson
    if progress.committed:
        blocks.lead(answers.after_committing(lab), key="_test")
    else:
        label = f"Commit to k = {lab.k}, and reveal the test score"
        st.button(label, icon=":material/visibility:", on_click=lambda: setattr(progress, "committed", True))
    show_k_curve(lab.set(reveal=progress.committed))


def weighting(lab: Lab) -> None:
    pairs.show_pair(pairs.paired(*pairs.equal_and_weighted(lab)), pairs.VOTE_NAMES)


def noise(lab: Lab) -> None:
    left, right = st.columns(2)
    with left:
        show_noise_curve(lab)
    with right:
        show_noise_grid(lab.set(kind="label_flips"))


def second_dataset(lab: Lab) -> None:
    rows = [
        (
            name,
            *(f"{runs[column].mean():.3f} ± {runs[column].std():.3f}" for column in ("accuracy", "vote_share")),
        )
        for name, runs in answers.tutorial_runs(lab).items()
    ]
    blocks.table(
        pd.DataFrame(rows, columns=["recipe", "accuracy", "mean vote share"]),
        "The tutorial's recipe and two variants",
    )
    blocks.note(f"Mean ± standard deviation over {answers.SEEDS} random splits.")
    blocks.lead(answers.gap_code_effect(lab), key="_gaps")


def checklist(lab: Lab) -> None:
    show_checklist(lab, lab, remedies=False)
    suits, fails = st.columns(2, border=True)
    suits.markdown(
        "**k-NN suits** data with a few meaningful features, boundaries of any shape, and answers that you must "
        "explain by pointing at similar cases."
    )
    fails.markdown(
        "**It struggles** with many features, with rare classes, and where predictions must be quick on millions "
        "of rows. A mix of numbers and categories needs care, since both share one distance."
    )
    own_data_link()


def _keep_k(k: int) -> None:
    visit = state.visit()
    visit.owner.lesson.ks[visit.settings.step] = k
