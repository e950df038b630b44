"""The prediction for a typed row."""

import numpy as np
import streamlit as st

import knn_core as knn
from knn_core.evaluation.predict import FinalModel, Predictions
from knn_core.loading import typical_row
from knn_core.maps.explain import Explanation
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.map import inspector
from knn_ui.parts.map.row_form import NEW_ROW, row_form
from knn_ui.parts.predict.new_rows import final_model
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.wording import predict


def show(lab: Lab) -> None:
    model, above = final_model(lab), st.container()
    values = row_form(lab.data, compute(typical_row, lab.data), NEW_ROW)
    found, why = compute(_answered, model, values.tobytes(), lab.k)
    with above:
        blocks.lead(predict.answer(found))
        blocks.note(predict.about_the_model(found), "The form starts at typical values.")
    if found.far[0]:
        st.warning(predict.FAR)  # below the form, which then stays still as one types
    if why:
        drawn_once(inspector.inspect)(why, "", what_if=False)


def _answered(model: FinalModel, row: bytes, k: int) -> tuple[Predictions, Explanation | None]:
    found = knn.predict(model, values := np.frombuffer(row), k)
    return found, None if found.blank[0] else knn.explain_values(model, values, k)
