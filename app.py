"""The page table and the Streamlit app."""

from pathlib import Path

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
    folder = Path(__file__).with_name("pages")
    pages = [st.Page(folder / f"{name}.py", title=title, default=name == "lesson") for name, title in PAGES.items()]
    shell.run(pages)


# A function, not a script: otherwise a deep link after a restart runs its page without this file.
app = st.App(main, lifespan=lifespan.serve, middleware=guards.MIDDLEWARE, on_script_error=shell.apologise)
