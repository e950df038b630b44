"""The score against k, for the page, the lesson and the report."""

import streamlit as st

from knn_core.evaluation.ends import WholeRange, exact_reach, far_scores
from knn_core.evaluation.fresh import true_scores
from knn_ui.charts.figure import Figure
from knn_ui.charts.k_curve import KCurves, k_curve
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.session.lab import Lab


def k_curves(lab: Lab) -> KCurves:
    measure, truth = lab.measure.name, lab.data.truth
    reach = exact_reach(lab.split, lab.reach)
    far = lab.set(k_max=max(reach, lab.reach), k=1)
    whole = WholeRange.joining(far.sweep().scores, compute(far_scores, *lab.setup, reach, measure=measure))
    return KCurves(
        lab.sweep(),
        whole,
        far.training_sweep(),
        lab.rival("linear").best_score,
        far.test_sweep() if lab.settings.reveal else None,
        compute(true_scores, *lab.setup, far.reach, measure=measure) if truth else None,
        truth.best_scores.get(measure) if truth else None,
    )


def k_chart(lab: Lab) -> Figure:
    return k_curve(k_curves(lab), lab.k, as_error=lab.settings.k_axis == "inverse")


def show_k_curve(lab: Lab) -> None:
    found = k_curves(lab)
    blocks.chart(k_chart(lab), "Score against k")
    with st.container(horizontal=True, vertical_alignment="center"):
        blocks.note(found.key)
        blocks.download("This table as CSV", "Score against k", found.to_frame)
