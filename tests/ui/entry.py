"""What AppTest runs: it cannot start an `st.App` itself."""

import streamlit as st
from streamlit.runtime.state.common import TESTING_KEY

import app
from tests.ui.driving import LABELLERS

st.session_state[TESTING_KEY] = LABELLERS
st.session_state.pop("callback", lambda: None)()
app.main()
