"""Which set-up to use, which features matter, and whether k-NN is the right tool."""

import streamlit as st

from knn_ui.parts.compare import attempts, features, leaks, rivals, setups
from knn_ui.parts.controls import tabs
from knn_ui.session import lab as labs

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False, width="stretch")
    tab = tabs("compare")
parts = {"setup": setups, "features": features, "leak": leaks, "others": rivals, "attempts": attempts}
parts[tab].show(labs.current())
