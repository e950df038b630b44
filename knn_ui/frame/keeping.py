"""The sidebar's foot: share, save or reset the work, or have it forgotten."""

from pathlib import PurePath

import streamlit as st

from knn_core.project import SUFFIX
from knn_ui.parts.controls import control
from knn_ui.parts.data import upload
from knn_ui.session import address, opening, projects, state, uploads
from knn_ui.session.owners import Progress, minutes_kept
from knn_ui.session.replay import drawn_once
from knn_ui.session.settings import Settings
from knn_ui.session.state import Visit


def controls(page: str) -> None:
    (_controls if state.is_open("share", "save", "slides") else drawn_once(_controls))(page)


def _controls(page: str) -> None:
    with st.container(horizontal=True, gap="xsmall", key="keeping"):
        if (share := st.popover("Share", key="share", on_change="rerun")).open:
            with share, st.container(key="whole_share"):
                _share(state.visit(), page)
        if page and (save := st.popover("Save", key="save", on_change="rerun")).open:
            with save, st.container(key="whole_save"):
                _save(state.visit())
        if page:
            why = "Puts model, split and score back as they started, and hides the test rows. Your data stays."
            st.button("Reset", on_click=lambda: opening.reset(state.visit()), help=why)
        else:
            st.button("Reset", on_click=_restart_lesson, help="Starts the lesson again.")
    if (
        slides := st.popover(
            "For slides", key="slides", icon=":material/slideshow:", type="tertiary", on_change="rerun"
        )
    ).open:
        with slides, st.container(key="whole_slides"):
            control("projector")
            control("pictures")


def forget_button() -> None:
    visit = state.visit()
    if visit.has_own_data:
        why = (
            f"Your uploads and sketch wait for this browser, in the server's memory, for {minutes_kept():g} minutes "
            "after you leave. This frees them now, for good. Use it on a shared computer."
        )
        st.button("Forget my data", icon=":material/delete:", type="tertiary", on_click=_forget, help=why)
    elif visit.secret_is_new:
        # Any request fetches the new cookie.
        st.html(f'<img src="_stcore/health?{visit.owner.id[:8]}" alt="" hidden>')


def _share(visit: Visit, page: str) -> None:
    st.code(address.to_share(visit, page), language=None, width=320)
    st.caption(
        "Your own data is never in a link: only this browser can open it. To hand it on, use Save."
        if visit.source.is_private
        else "This link opens the same page, dataset and settings, on any computer.",
        width=320,
    )


def _save(visit: Visit) -> None:
    st.download_button(
        "Download the project",
        projects.saver(visit),
        PurePath(visit.source.title).stem + SUFFIX,
        "application/zip",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    st.caption("One file with the data, your choices and your settings. It opens in any k-NN Lab.", width=340)
    upload.data_uploader("Open a saved project", "project file")


def _restart_lesson() -> None:
    visit = state.visit()
    visit.owner.lesson = Progress()
    visit.change(step=Settings.step)


def _forget() -> None:
    visit = state.visit()
    uploads.forget(visit)
    visit.secret_is_new = True
    visit.notices.append("Your uploads, your sketch and all that you did with them are gone from the server.")
