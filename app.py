"""The page table and the Streamlit app."""

import streamlit as st

from knn_ui import shell
from knn_ui.server import guards, lifespan

PAGES = {
    "lesson": "Lesson",
    "data": "Data",
    "boundary": "Boundary",
    "choose_k": "Choose k",
    "compare": "Compare",
    "noise": "Noise",
    "verdict": "Verdict",
    "predict": "Predict",
}


def main() -> None:
    pages = [st.Page(f"pages/{name}.py", title=title, default=name == "lesson") for name, title in PAGES.items()]
    shell.run(st.navigation(pages, position="top"))


# A function, not a script: otherwise a deep link after a restart runs its page without this file.
app = st.App(main, lifespan=lifespan.serve, middleware=guards.MIDDLEWARE, on_script_error=shell.apologise)
