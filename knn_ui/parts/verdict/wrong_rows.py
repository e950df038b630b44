"""The rows that the model gets most wrong, each with its own values and its neighbours."""

import pandas as pd
import streamlit as st

from knn_ui.parts import blocks
from knn_ui.parts.controls import control
from knn_ui.parts.estimate import affordable
from knn_ui.parts.map import maps
from knn_ui.parts.map.images import are_images, show_images
from knn_ui.session.lab import Lab
from knn_ui.wording import verdict

_MOST_LISTED, _MOST_PICTURED = 2000, 40


def show(whole: Lab) -> None:
    is_test = whole.settings.reveal and whole.settings.among == "test"
    lab = affordable(whole, "test" if is_test else "sweep")
    result = lab.evaluation() if is_test else lab.outvoted()
    wrong = result.mistakes()
    blocks.lead(verdict.wrong_rows(result, verdict.rows_of(result, is_test=is_test)))

    def with_values(rows: pd.DataFrame = wrong) -> pd.DataFrame:
        return pd.concat([rows, lab.data.rows(rows.index.to_numpy()).set_axis(rows.index)], axis=1)

    listed = wrong.head(_MOST_LISTED)
    if are_images(lab.data):
        captions = [f"{true}, taken for {predicted}" for true, predicted in listed.iloc[:, 1:3].to_numpy()]
        show_images(lab.data, lab.data.X[listed.index[:_MOST_PICTURED]], captions[:_MOST_PICTURED])
    elif len(listed):
        blocks.table(with_values(listed), "Wrong rows", scores=["vote_share", "predicted"])
    if not is_test:
        blocks.note("Each training row is predicted here from all the others, so this is no score.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if lab.settings.reveal:
            control("among", width=200)
        if not len(listed):
            return
        lines = listed.line.to_dict()
        row = st.selectbox("Explain", lines, format_func=lambda row: f"Line {lines[row]}", width=200)
        blocks.download("This table as CSV", "Wrong rows", with_values)
    maps.explain_line(lab, row)
