"""Gets the server ready in the background, while browsers are already fetching the page.

It imports nothing slow at the top, so that the port opens at once.
"""

import gc
import logging
import threading
import time

import streamlit as st

_FIRST_PAGE_SECONDS = 1  # the first visitor has the machine to themselves for this long
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # a run makes thousands that soon go by themselves

ready, compiling, failed = threading.Event(), threading.Event(), threading.Event()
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
    try:
        _prepare_first_page()
    except Exception:
        failed.set()
        logging.getLogger(__name__).exception("k-NN Lab could not start.")
    finally:
        gc.freeze()  # later collections skip all that was made so far
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        ready.set()
    if not failed.is_set():
        time.sleep(_FIRST_PAGE_SECONDS)
        _prepare_the_rest()


def _prepare_first_page() -> None:
    gc.disable()  # imports make no garbage worth the search
    from threadpoolctl import threadpool_limits

    from knn_ui.frame import shell  # noqa: F401
    from knn_ui.lesson.course import warm_first_screen
    from knn_ui.server import kernels

    threadpool_limits(1, "blas")  # visitors are threads already, and idle BLAS threads spin
    with kernels.telling_if_compiled(compiling.set):
        warm_first_screen()


def _prepare_the_rest() -> None:
    from knn_ui.lesson.course import warm_lesson
    from knn_ui.parts.compare.setups import nested_score, recommendation
    from knn_ui.server import kernels
    from knn_ui.session import lab, loading, settings, sources

    kernels.load()
    warm_lesson()
    first_sample = lab.Lab(loading.shared_dataset(sources.Source()), settings.Settings())
    recommendation(first_sample)  # its slowest page
    nested_score(first_sample)
    gc.collect()
    gc.freeze()
