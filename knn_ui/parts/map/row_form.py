"""Fields for one row of features."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.arrays import Floats
from knn_core.loading import row_from_values
from knn_ui.session import state
from knn_ui.wording.text import md

_MOST_FIELDS = 32


def row_form(data: Dataset, start: Mapping[str, Any], key: str, *, typed: dict[str, str] | None = None) -> Floats:
    """The row as edited. An empty field is a gap. Edits are kept in `typed`, by default for as long as the tab."""
    key = f"{key} {data.digest[:12]}"
    edits = state.visit().drafts.setdefault(key, {}) if typed is None else typed
    values = {name: None if pd.isna(value) else value for name, value in start.items()}
    values |= {name: text or None for name, text in edits.items() if name in values}
    names = list(data.features)
    if len(names) > _MOST_FIELDS:
        first = [name for at, name in enumerate(names) if at < 8 or name in edits]
        names = st.multiselect("Features to edit; the others keep their values", names, first, key=f"{key} names")
    with st.grid(5, min_column_width=150):
        for name in names:
            values[name] = _field(data, name, values[name], f"{key} {name}", edits)
    return row_from_values(data, values)


def _field(data: Dataset, name: str, value: Any, key: str, edits: dict[str, str]) -> Any:
    def showing(shown: Any) -> dict[str, Any]:
        return state.bind(key, shown, lambda new: edits.update({name: "" if new is None else _text(new)}))

    label, categories = md(name), data.categories[data.features.index(name)]
    if categories:
        bound = showing(value if value in categories else "")
        return st.selectbox(label, [*categories, ""], format_func=lambda each: each or "(missing)", **bound) or None
    if data.schema[name].kind == "date":
        return st.text_input(label, **showing("" if value is None else str(value)))
    number = pd.to_numeric(value, errors="coerce")  # a link can hold any text
    bound = showing(float(number) if np.isfinite(number) else None)
    return st.number_input(label, value=None, step=_step(data, name), format="%.15g", placeholder="missing", **bound)


def _step(data: Dataset, name: str) -> float:
    """A power of ten well below the feature's range; at least 1 for whole numbers."""
    values = data.schema[name].present[:1000]
    step = 10 ** np.floor(np.log10(np.ptp(values)) - 1.5) if len(values) and np.ptp(values) else 1
    return float(max(step, 1) if (values % 1 == 0).all() else step)


def _text(value: object) -> str:
    """Without the last digit, where a step's rounding error shows."""
    return str(float(f"{value:.15g}") if isinstance(value, float) else value)
