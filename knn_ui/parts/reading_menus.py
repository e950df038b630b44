"""Correcting how a file is read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from knn_core.data import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from knn_ui.session import state
from knn_ui.session.sources import Source

_MOST_HEADER_LINE = 30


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
