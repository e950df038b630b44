"""The table of columns, in which each can be used or ignored, retyped, or given missing-value codes."""

from typing import Any

import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.data import KINDS
from knn_ui import loading, state
from knn_ui.cache import compute


def column_editor(data: Dataset) -> None:
    table = compute(_editable, data)

    def apply(edits: dict[str, Any]) -> None:
        choices = data.choices
        for place, cells in edits["edited_rows"].items():
            name = data.columns[int(place)]
            if "used" in cells and name != data.target:
                choices = choices.with_use(name, cells["used"])
            if cells.get("kind") in KINDS:
                choices = choices.with_kind(name, cells["kind"])
            if "missing" in cells:
                choices = choices.with_missing(name, (cells["missing"] or "").split(";"))
        state.visit().renewals += 1  # the editor starts afresh, so that it never shows an edit that failed
        loading.choose(choices)

    config = st.column_config
    st.data_editor(
        table,
        hide_index=True,
        height=min(460, 38 + 35 * len(table)),
        column_order=("used", "name", "kind", "gaps", "distinct", "histogram", "missing", "why"),
        disabled=("name", "gaps", "distinct", "histogram", "why"),
        column_config={
            "used": config.CheckboxColumn("Use", width=50),
            "name": "Column",
            "kind": config.SelectboxColumn("Kind", options=sorted({*KINDS, *table.kind}), required=True),
            "gaps": config.NumberColumn("Gaps", width=60),
            "distinct": config.NumberColumn("Distinct", width=70),
            "histogram": config.BarChartColumn("Distribution", y_min=0, color="#6d63e0", width=120),
            "missing": config.TextColumn("Treat as missing", help="Values that stand for a gap, such as 0; -99999"),
            "why": "Note",
        },
        alt="The file's columns",
        **state.listen(f"columns {data.digest} {state.visit().renewals}", apply),
    )


def _editable(data: Dataset) -> pd.DataFrame:
    table = data.column_table()
    return table.assign(missing=table.missing.map("; ".join), why=table.why.mask(table.role == "target", "The target."))
