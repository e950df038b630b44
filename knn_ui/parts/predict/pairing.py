"""Which of the file's columns stands for each of the dataset's, shown and open to correction."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.columns.column import in_own_units
from knn_core.columns.dates import date_text
from knn_core.loading.matching import Pairing
from knn_ui.parts import blocks
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.wording.text import md

Chosen = tuple[tuple[str, int | None], ...]

_MOST_MENUS = 24
_NONE = -1


def chosen(lab: Lab) -> Chosen:
    """The corrections that were made for the present file."""
    return tuple((name, at) for name, at in state.visit().work.pairs.items() if name in lab.data.columns)


def show(lab: Lab, pairing: Pairing, *, opened: bool) -> None:
    title = "Check how the columns are paired" if opened else "How the columns are paired"
    if not (box := st.expander(title, opened, key=title, on_change="rerun")).open:
        return
    with box:
        blocks.note("Under each of the dataset's columns stands the file's column that is used for it.")
        names = list(pairing.wanted)
        if len(names) > _MOST_MENUS:
            blocks.table(pairing.to_frame(), "Paired columns")
            absent = [name for name in lab.data.features if name not in pairing.places]
            names = st.multiselect("Columns to pair anew", names, absent[:_MOST_MENUS], max_selections=_MOST_MENUS)
        with st.grid(4, min_column_width=190):
            for name in names:
                _menu(lab.data, pairing, name)


def _menu(data: Dataset, pairing: Pairing, name: str) -> None:
    def pair(position: int) -> None:
        """A column that is taken changes places with this one."""
        before = pairing.places.get(name, _NONE)
        places = {each: before if at == position else at for each, at in pairing.places.items()} | {name: position}
        places = {each: at for each, at in places.items() if at != _NONE}
        state.visit().work.pairs = {each: places.get(each) for each in pairing.wanted}

    shown = zip(pairing.names, pairing.examples, strict=True)
    titles = {_NONE: "Not in the file"} | {at: f"{title}: {_some(cells)}" for at, (title, cells) in enumerate(shown)}
    column = data.schema[name]
    own = [_brief(cell) for cell in in_own_units(column.present[:20], column.labels, column.kind)]
    hint = "(the target; optional)" if name == data.target else f"such as {_some(list(dict.fromkeys(own))[:2])}"
    label = f"**{md(name)}** {md(hint)}"
    bound = state.bind(f"pair {name} {hash(tuple(titles.values()))}", pairing.places.get(name, _NONE), pair)
    st.selectbox(label, list(titles), format_func=titles.__getitem__, **bound)


def _brief(cell: object) -> str:
    return date_text(cell) if isinstance(cell, pd.Timestamp) else f"{cell:g}" if isinstance(cell, float) else str(cell)


def _some(cells: Sequence[str]) -> str:
    return ", ".join(cell[:20] for cell in cells) or "empty"
