"""The score against k."""

import streamlit as st

from knn_core.evaluation.budget import Workload
from knn_ui.charts import curves
from knn_ui.parts import blocks, experiments
from knn_ui.parts.controls import adopt_button, control, measure_control
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session.lab import Lab
from knn_ui.wording import sentences, verdict


def show_luck(lab: Lab) -> None:
    st.header("Split luck", anchor=False)
    lab = affordable(lab, "luck", Workload(searches=45, fits=45))
    luck = experiments.split_luck(lab)
    blocks.lead(sentences.split_luck(luck), key="_luck")
    blocks.chart(curves.luck_dots(luck, lab.measure.label), "Best k and test score for each seed", luck.to_frame)


whole = labs.current()
st.title("Choose k", anchor=False)
lab = affordable(whole, "sweep", Workload(searches=2.3, fits=1.4))
sweep = lab.sweep()
blocks.lead(sentences.best_k(sweep), sentences.against_baselines(sweep.best_score, lab.baselines()))
with st.container(horizontal=True, vertical_alignment="bottom"):
    adopt_button(f"Use k = {sweep.best_k}", k=sweep.best_k, disabled=lab.k == sweep.best_k)
    reveal_button(lab)
    st.space("stretch")
    measure_control(lab, again=True, width=180)
    control("scheme", again=True, width=180)
    control("k_max", width=100)
experiments.show_k_curve(lab)
blocks.note(*sentences.about_the_sweep(sweep, lab.k, max(lab.reach, lab.settings.k_max)))
if lab.k <= len(lab.data.classes):
    st.warning(f"k = {lab.k} is no larger than the number of classes, so each neighbour could vote differently.")
if lab.settings.reveal:
    blocks.lead(verdict.on_test(lab.evaluation(), lab.measure), key="_test")
    show_luck(whole)
