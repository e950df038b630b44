"""Getting a file in, and correcting how it is read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit import runtime

from knn_core.data import DECIMALS, ENCODINGS, MAX_MB, SEPARATORS, ReadOptions
from knn_ui.session import state
from knn_ui.session.sources import UPLOAD, Source

_MOST_HEADER_LINE = 30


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


def reading_controls(
    source: Source, understood: ReadOptions, sheets: tuple[str, ...], on_change: Callable[[Source], None]
) -> None:
    """Each menu shows what was understood, and overrides it."""
    lines = {0: "None"} | {line: f"Line {line}" for line in range(1, _MOST_HEADER_LINE + 1)}
    menus: dict[str, tuple[str, dict[Any, str]]] = {"header_line": ("Header row", lines)}
    if sheets:
        menus["sheet"] = "Sheet", {name: name for name in sheets}
    else:
        menus |= {
            "separator": ("Separator", SEPARATORS),
            "decimal": ("Decimal mark", DECIMALS),
            "encoding": ("Encoding", ENCODINGS),
        }
    with st.grid(4, min_column_width=150):
        for name, (label, choices) in menus.items():
            found, chosen = getattr(understood, name), getattr(source.options, name)
            automatic = (
                "Automatic" if found is None or chosen is not None else f"{choices.get(found, found)} (detected)"
            )
            _menu(label, {"auto": automatic} | choices, source, name, on_change)


def _menu(label: str, choices: dict[Any, str], source: Source, name: str, on_change: Callable[[Source], None]) -> None:
    def override(value: Any) -> None:
        # Another reading can give other columns, so choices about the old ones lapse.
        options = replace(source.options, **{name: None if value == "auto" else value})
        on_change(Source(source.key, options, name=source.name, content=source.content))

    chosen = getattr(source.options, name)
    bound = state.bind(f"{name} {choices['auto']}", chosen if chosen in choices else "auto", override)
    st.selectbox(label, list(choices), format_func=choices.__getitem__, **bound)
