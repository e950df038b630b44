"""Fields for one row of features."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.arrays import Floats
from knn_core.data import row_from_values
from knn_ui.wording.text import md

_MOST_FIELDS = 32


def row_form(data: Dataset, start: Mapping[str, Any], key: str) -> Floats:
    """The row as edited. An empty field is a gap."""
    values = {name: None if pd.isna(value) else value for name, value in start.items()}
    key = f"{key} {data.digest[:12]}"
    names = list(data.features)
    if len(names) > _MOST_FIELDS:
        names = st.multiselect("Features to edit; the others keep their values", names, names[:8], key=f"{key} names")
    with st.grid(5, min_column_width=150):
        for name in names:
            values[name] = _field(data, name, values[name], f"{key} {name}")
    return row_from_values(data, values)


def _field(data: Dataset, name: str, value: Any, key: str) -> Any:
    label, categories = md(name), data.categories[data.features.index(name)]
    if categories:
        menu = [*categories, None]
        start = menu.index(value if value in menu else None)
        return st.selectbox(label, menu, start, lambda each: "(missing)" if each is None else each, key=key)
    if data.schema[name].kind == "date":
        return st.text_input(label, "" if value is None else str(value), key=key)
    return st.number_input(
        label, value=None if value is None else float(value), format="%g", placeholder="missing", key=key
    )
