"""How good the model is, where it fails, and whether the result can be trusted."""

import streamlit as st

from knn_ui.parts.controls import tabs
from knn_ui.parts.reveal import reveal_button
from knn_ui.parts.verdict import checklist, cutoff, errors, wrong_rows
from knn_ui.session import lab as labs

lab = labs.current()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Verdict", anchor=False, width="stretch")
    tab = tabs("verdict", without=() if lab.task.votes else ("cutoff",))
    reveal_button(lab, primary=True)
{"verdict": checklist.show_verdict, "errors": errors.show, "cutoff": cutoff.show, "wrong": wrong_rows.show}[tab](lab)
