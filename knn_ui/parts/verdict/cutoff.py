"""Trading misses of one class against false alarms, on cross-validated predictions."""

import streamlit as st

import knn_core as knn
from knn_core.evaluation import classes
from knn_ui.charts import verdict as charts
from knn_ui.parts import blocks
from knn_ui.parts.controls import adopt_button, interest_control, setter
from knn_ui.parts.estimate import affordable
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.wording import verdict

_EVEN = 50


def show(whole: Lab) -> None:
    lab = affordable(whole, "sweep")
    result, lead, controls = (
        lab.validation(),
        st.container(),
        st.container(horizontal=True, vertical_alignment="bottom"),
    )
    with controls:
        interest_control(lab, suffix=" for the cut-off", width=200)
        found = knn.cutoff_curve(result)
        _cutoff_controls(lab, found.best_cutoff)
    with lead:
        blocks.lead(verdict.at_cutoff(result, verdict.rows_of(result, is_test=False)))
    matrix, trade, roc = st.columns(3)
    with matrix:
        blocks.chart(charts.confusion(result), "Confusion matrix", lambda: classes.confusion_frame(result))
    with trade:
        blocks.chart(charts.precision_and_recall(found, result), "Precision against recall", found.to_frame)
    with roc:
        blocks.chart(charts.roc(found, result), "ROC curve")
    blocks.note(
        "A lower cut-off finds more, and raises more false alarms. Choose it here, by cross-validation:",
        "the map, the verdict, the predictions and the code all follow it.",
        "This tab counts all folds together, so it can differ a little from the verdict's mean over the folds.",
    )
    if lab.settings.reveal:
        result = affordable(whole, "test").evaluation()
        blocks.lead(verdict.at_cutoff(result, verdict.rows_of(result, is_test=True)), key="_test")
    _vote_shares(result, verdict.rows_of(result, is_test=lab.settings.reveal))


def _cutoff_controls(lab: Lab, best: float) -> None:
    cutoff = lab.spec.cutoff
    shown = _EVEN if cutoff is None else round(100 * cutoff)
    bound = state.bind("cutoff", shown, lambda percent: state.visit().change(cutoff=percent / 100))
    st.slider("Cut-off: the share of the vote that it needs", 0, 100, format="%d%%", width="stretch", **bound)
    adopt_button(f"Use {best:.0%}, the best by F1", cutoff=best, disabled=cutoff == best)
    st.button("No cut-off", on_click=setter(cutoff=None), disabled=cutoff is None)


def _vote_shares(result: knn.Evaluation, rows: str) -> None:
    table = classes.by_share(result)
    st.header("How far to trust a vote share", anchor=False)
    blocks.lead(verdict.vote_shares(table, rows), key="_shares")
    blocks.chart(charts.vote_shares(table), "Vote share against how often it is right", lambda: table)
