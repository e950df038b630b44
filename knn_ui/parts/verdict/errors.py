"""Where the model goes wrong: by cross-validation, or on the test rows once they are revealed."""

from contextlib import suppress

import streamlit as st

from knn_core import Evaluation, KnnError
from knn_core.evaluation import classes
from knn_core.evaluation.extrapolation import extrapolation
from knn_ui.charts import bars
from knn_ui.charts import verdict as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.estimate import affordable
from knn_ui.session.lab import Lab
from knn_ui.wording import verdict


def show(whole: Lab) -> None:
    is_test = whole.settings.reveal
    lab = affordable(whole, "test" if is_test else "sweep")
    result = lab.evaluation() if is_test else lab.validation()
    rows = verdict.rows_of(result, is_test=is_test)
    (_by_class if lab.task.votes else _by_amount)(lab, result, rows)


def _by_class(lab: Lab, result: Evaluation, rows: str) -> None:
    table = classes.by_class(result)
    blocks.lead(verdict.found_by_class(result, rows))
    matrix, recall = st.columns(2, gap="large")
    with matrix:
        blocks.chart(charts.confusion(result), "Confusion matrix", lambda: classes.confusion_frame(result))
    with recall:
        chart = bars.class_bars(lab.data.classes, table.recall.dropna(), "Recall: the share of the class found", ".0%")
        blocks.chart(chart, "Recall by class", lambda: table)
    _say_how_predicted(lab)


def _by_amount(lab: Lab, result: Evaluation, rows: str) -> None:
    residual_range = lab.validation().residual_range
    blocks.lead(verdict.misses(result, rows, residual_range, is_test=lab.settings.reveal))
    against, residuals = st.columns(2, gap="large")
    with against:
        blocks.chart(charts.predicted_against_actual(result), "Predicted against actual", result.to_frame)
    with residuals:
        blocks.chart(charts.residuals(result, residual_range), "Residuals")
    _say_how_predicted(lab)
    with suppress(KnnError):  # with no number to move along, there is nothing to show
        found, linear = compute(extrapolation, *lab.setup, lab.k), lab.task.rivals["linear"]
        st.header("Beyond the data", anchor=False)
        blocks.lead(verdict.beyond_the_data(found, linear), key="_beyond")
        chart = charts.beyond_the_data(found, lab.data.target, linear.capitalize())
        blocks.chart(chart, "Predictions beyond the data", found.to_frame)


def _say_how_predicted(lab: Lab) -> None:
    if not lab.settings.reveal:
        blocks.note("By cross-validation: each training row is predicted from the other folds.")
