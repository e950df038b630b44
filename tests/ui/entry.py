"""What AppTest runs: it cannot start an `st.App` itself."""

import streamlit as st

import app

st.session_state.pop("callback", lambda: None)()
app.main()
