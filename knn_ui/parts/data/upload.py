"""Getting a file in."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from knn_core import KnnError
from knn_core.data import MAX_MB
from knn_core.project import is_project
from knn_ui import internals
from knn_ui.session import loading, projects, state, uploads
from knn_ui.session.sources import Source


def data_uploader(label: str, key: str) -> None:
    """For a dataset, or a saved project."""
    _file_box(label, key, _open)


def uploader(label: str, key: str, on_file: Callable[[Source], None]) -> None:
    """For any other file. It is held for as long as the dataset's work refers to it."""
    _file_box(label, key, lambda name, content: on_file(uploads.hold(state.visit(), name, content)))


def paste_box() -> None:
    def take(text: str) -> None:
        if text.strip():
            _take("Pasted text", text.encode(errors="replace"), _open)

    key = f"pasted {state.visit().owner.id[:8]}"  # so that it is emptied when its owner is forgotten
    with st.popover("Paste text", icon=":material/content_paste:"), st.form("paste", border=False):
        st.text_area("Rows copied from a spreadsheet or a text file", height=200, width=460, key=key)
        st.form_submit_button("Use this text", on_click=state.listen(key, take)["on_change"])


def _file_box(label: str, key: str, on_file: Callable[[str, bytes], None]) -> None:
    visit = state.visit()

    def take(file: Any) -> None:
        if file is not None:
            _take(file.name, file.getvalue(), on_file)
            # The bytes are ours now; the uploader starts afresh and Streamlit drops its copy.
            visit.renewals += 1
            internals.drop_uploads(visit.session)

    # Any extension is taken, since the content decides the format.
    st.file_uploader(label, max_upload_size=MAX_MB.value, **state.listen(f"{key} {visit.renewals}", take))


def _take(name: str, content: bytes, on_file: Callable[[str, bytes], None]) -> None:
    try:
        on_file(name, content)
    except KnnError as error:
        state.visit().errors.append(f"{name} could not be used. {error}")


def _open(name: str, content: bytes) -> None:
    if is_project(content):
        projects.open_in(state.visit(), content)
    else:
        loading.pick(uploads.hold(state.visit(), name, content))
