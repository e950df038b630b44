"""The page table and the Streamlit app."""

from copy import copy
from functools import cache
from pathlib import Path

import streamlit as st

from knn_ui.internals import Page
from knn_ui.server import guards, lifespan, startup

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


@cache
def find_pages() -> list[Page]:
    folder = Path(__file__).with_name("pages")
    return [st.Page(folder / f"{name}.py", title=title, default=name == "lesson") for name, title in PAGES.items()]


def main() -> None:
    pages = [copy(each) for each in find_pages()]  # a run marks the one that it opens
    page = st.navigation(pages, position="hidden")  # the shell draws the menu, whose links carry the settings
    startup.wait_until_ready()
    from knn_ui.frame import shell  # slow to import, so the server does that in the background

    shell.run(page, pages)


# A function, not a script: otherwise a deep link after a restart runs its page without this file.
app = st.App(main, lifespan=lifespan.serve, middleware=guards.MIDDLEWARE, on_script_error=guards.apologise)
