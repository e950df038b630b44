"""The prediction for a typed row."""

import streamlit as st

import knn_core as knn
from knn_core.loading import typical_row
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.map import inspector
from knn_ui.parts.map.row_form import row_form
from knn_ui.parts.predict.new_rows import final_model
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.wording import predict


def show(lab: Lab) -> None:
    model, above = final_model(lab), st.container()
    values = row_form(lab.data, compute(typical_row, lab.data), "new row", typed=state.visit().row)
    found = knn.predict(model, values, lab.k)
    with above:
        blocks.lead(predict.answer(found))
        blocks.note(predict.about_the_model(found), "The form starts at typical values.")
    if found.far[0]:
        st.warning(predict.FAR)  # below the form, which then stays still as one types
    if not found.blank[0]:
        inspector.inspect(knn.explain_values(model, values, lab.k), "", what_if=False)
