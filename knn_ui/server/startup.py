"""Gets the server ready in the background, while browsers are already fetching the page.

It imports nothing slow at the top, so that the port opens at once.
"""

import gc
import threading
import time

import streamlit as st

_FIRST_PAGE_SECONDS = 1  # the first visitor has the machine to themselves for this long

ready, compiling = threading.Event(), threading.Event()
ready.set()  # nobody waits unless a server has begun to get ready


def begin() -> None:
    ready.clear()
    threading.Thread(target=_get_ready, daemon=True).start()


def wait_until_ready() -> None:
    if ready.is_set():
        return
    notice = st.empty()
    while not ready.wait(0.1):
        first = "First start: compiling the fast code for this machine. That takes some seconds, and happens once."
        notice.markdown(first if compiling.is_set() else "Starting k-NN Lab…")
    st.rerun()


def _get_ready() -> None:
    gc.disable()  # imports make no garbage worth the search
    try:
        from threadpoolctl import threadpool_limits

        from knn_ui.frame import shell  # noqa: F401
        from knn_ui.lesson.walk import warm_first_screen, warm_lesson
        from knn_ui.server import kernels

        threadpool_limits(1, "blas")  # visitors are threads already, and idle BLAS threads spin
        with kernels.telling_if_compiled(compiling.set):
            warm_first_screen()
    finally:
        gc.freeze()  # later collections skip all that was made so far
        gc.enable()
        ready.set()
    time.sleep(_FIRST_PAGE_SECONDS)
    kernels.load()
    warm_lesson()
    gc.collect()
    gc.freeze()
