"""Getting a file in."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit import runtime

from knn_core.data import MAX_MB
from knn_ui.session import state
from knn_ui.session.sources import UPLOAD, Source


def uploader(label: str, key: str, on_file: Callable[[Source], None]) -> None:
    visit = state.visit()

    def take(file: Any) -> None:
        if file is not None:
            on_file(Source(UPLOAD, name=file.name, content=file.getvalue()))
            # The bytes are ours now; the uploader starts afresh and Streamlit drops its copy.
            visit.renewals += 1
            runtime.get_instance().uploaded_file_mgr.remove_session_files(visit.session)

    # Any extension is taken, since the content decides the format.
    st.file_uploader(label, max_upload_size=MAX_MB.value, **state.listen(f"{key} {visit.renewals}", take))


def paste_box(on_file: Callable[[Source], None]) -> None:
    def take(text: str) -> None:
        if text.strip():
            on_file(Source(UPLOAD, name="Pasted text", content=text.encode(errors="replace")))

    with st.popover("Paste text", icon=":material/content_paste:"), st.form("paste", border=False):
        st.text_area("Rows copied from a spreadsheet or a text file", height=200, width=460, key="pasted")
        st.form_submit_button("Use this text", on_click=state.listen("pasted", take)["on_change"])
