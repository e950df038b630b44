"""Correcting how a file is read: a dataset, or the rows to predict."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from knn_core import KnnError
from knn_core.columns.read_table import content_of
from knn_core.data import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from knn_core.project import open_project
from knn_core.reading.decoding import UNICODE, excerpts
from knn_core.reading.workbook import is_workbook, sheet_names
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.session import state
from knn_ui.session.sources import Source, teacher_file, teacher_files, version_of

_HEADER_LINES = {0: "None"} | {line: f"Line {line}" for line in range(1, 31)}
_UNREADABLE = "\N{REPLACEMENT CHARACTER}"
_AUTOMATIC = ""  # no option takes this value, and no sheet this name


def reading_controls(source: Source, understood: ReadOptions | None, on_change: Callable[[Source], None]) -> None:
    """Each menu shows what was understood, and overrides it. `understood` is None for a file that was refused."""
    found = understood or ReadOptions()
    may_be_ambiguous = found.encoding not in UNICODE or source.options.encoding is not None
    sheets, readings = _offers(source) if may_be_ambiguous else ((), {})  # a workbook has no encoding

    def menu(label: str, option: str, choices: dict[Any, str], shown: Mapping[str, str] = {}) -> None:
        def override(value: Any) -> None:
            options = replace(source.options, **{option: None if value == _AUTOMATIC else value})
            if option == "sheet":  # each sheet has its header on a line of its own
                options = replace(options, header_line=None)
            on_change(replace(source, options=options))

        guess, chosen = getattr(found, option), getattr(source.options, option)
        how = "(a guess)" if shown else "(detected)"
        automatic = "Automatic" if guess is None or chosen is not None else f"{choices.get(guess, guess)} {how}"
        titles = {value: f"{title}: {shown[value]}" if value in shown else title for value, title in choices.items()}
        if chosen is None and guess in shown:
            automatic += f": {shown[guess]}"
        titles = (
            {_AUTOMATIC: automatic} | titles | ({} if chosen is None or chosen in titles else {chosen: str(chosen)})
        )
        bound = state.bind(f"{option} {automatic}", _AUTOMATIC if chosen is None else chosen, override)
        st.selectbox(label, list(titles), format_func=titles.__getitem__, **bound)

    with st.grid(4, min_column_width=150):
        if sheets:
            menu("Sheet", "sheet", {name: name for name in sheets})
        if understood is None or understood.header_line is not None:
            menu("Header row", "header_line", _HEADER_LINES)
        if not sheets and (understood is None or understood.separator):
            menu("Separator", "separator", SEPARATORS)
            menu("Decimal mark", "decimal", DECIMALS)
        if not sheets and not readings:
            menu("Encoding", "encoding", ENCODINGS)
    if readings:
        likeliest_first = sorted(ENCODINGS.items(), key=lambda each: _UNREADABLE in readings.get(each[0], _UNREADABLE))
        menu("Encoding", "encoding", dict(likeliest_first), readings)
        if understood and source.options.encoding is None:
            blocks.note("The file is not Unicode, so its alphabet is a guess. Choose the one whose words look right.")


def _offers(source: Source) -> tuple[tuple[str, ...], dict[str, str]]:
    if source.content is not None:
        return _sheets_and_readings(source.content)  # not cached, which would keep an upload alive
    if source.key in teacher_files():
        return compute(_shared_sheets_and_readings, source.key, version_of(source.key))
    return (), {}


def _sheets_and_readings(content: bytes) -> tuple[tuple[str, ...], dict[str, str]]:
    return (sheet_names(content), {}) if is_workbook(content) else ((), excerpts(content))


def _shared_sheets_and_readings(key: str, version: int) -> tuple[tuple[str, ...], dict[str, str]]:
    """`version` only tells cached results apart."""
    try:
        path = teacher_file(key)
        return _sheets_and_readings(open_project(path).file.content if Source(key).is_project else content_of(path))
    except KnnError:  # the page already shows why the file cannot be opened
        return (), {}
