"""Take the result away: predictions for new rows, the code, and a report."""

import streamlit as st

from knn_ui.parts.controls import tabs
from knn_ui.parts.predict import new_rows, one_row
from knn_ui.report import take_away
from knn_ui.session import lab as labs

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Predict", anchor=False, width="stretch")
    tab = tabs("predict")
{"row": one_row.show, "file": new_rows.show, "code": take_away.show}[tab](labs.current())
