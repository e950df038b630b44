"""The table of columns, and the controls that leave one out, retype it, or name its missing-value codes."""

import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.data import KINDS
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, markup
from knn_ui.session import loading, state
from knn_ui.session.replay import drawn_once

_BLOCKS = " ▁▂▃▄▅▆▇█"


def show_columns(data: Dataset) -> None:
    with st.container(key="columns"):
        blocks.html(compute(_table, data))
    _left_out_menu(data)
    _column_controls(data)


def _table(data: Dataset) -> str:
    table = data.column_table()
    shown = table[["role", "kind", "gaps", "distinct"]].assign(distribution=table.histogram.map(_sparkline))
    shown["treated as missing"], shown["note"] = table.missing.map("; ".join), table.why
    return markup.table(shown.set_axis(pd.Index(table.name, name="column")), "The file's columns")


def _sparkline(counts: list[int]) -> str:
    return "".join(_BLOCKS[-(-8 * count // max(counts))] for count in counts)


@drawn_once
def _left_out_menu(data: Dataset) -> None:
    names, used = [name for name in data.columns if name != data.target], set(data.features)
    left_out = [name for name in names if name not in used]

    def apply(chosen: list[str]) -> None:
        choices = data.choices
        for name in set(chosen) ^ set(left_out):
            choices = choices.with_use(name, name not in chosen)
        loading.choose(choices)

    bound = state.bind(f"left out {hash(tuple(names))}", left_out, apply)
    st.multiselect("Columns to leave out", names, placeholder="None: every column is a feature", **bound)


def _column_controls(data: Dataset) -> None:
    with st.grid(3, min_column_width=170):
        name = st.selectbox("Change a column", data.columns)
        column, choices = data.schema[name], data.choices
        kinds = list(dict.fromkeys([*KINDS, column.kind]))
        retyped = state.bind("column kind", column.kind, lambda kind: loading.choose(choices.with_kind(name, kind)))
        st.selectbox("Read it as a", kinds, disabled=name == data.target, **retyped)
        codes = "; ".join(choices.missing_in(name))
        coded = state.bind("missing", codes, lambda text: loading.choose(choices.with_missing(name, text.split(";"))))
        st.text_input("Treat these values as missing", placeholder="such as 0; -99999", **coded)
