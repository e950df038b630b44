"""Fields for one row of features."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from knn_core import Dataset
from knn_core.arrays import Floats
from knn_core.loading import row_from_values
from knn_ui.session import state
from knn_ui.session.replay import drawn_once
from knn_ui.wording.text import md

NEW_ROW = "new row"
_MOST_FIELDS = 32


def edits_of(form: str) -> dict[str, str]:
    """What was typed, by feature. Only that of NEW_ROW is kept in links."""
    return state.visit().row if form == NEW_ROW else state.visit().drafts.setdefault(form, {})


def row_form(data: Dataset, start: Mapping[str, Any], form: str) -> Floats:
    """The row as edited. An empty field is a gap."""
    key, edits = f"{form} {data.digest[:12]}", edits_of(form)
    values = {name: None if pd.isna(value) else value for name, value in start.items()}
    values |= {name: text or None for name, text in edits.items() if name in values}
    names = list(data.features)
    if len(names) > _MOST_FIELDS:
        first = [name for at, name in enumerate(names) if at < 8 or name in edits]
        names = st.multiselect("Features to edit; the others keep their values", names, first, key=f"{key} names")
    shown = {name: _fit_for_its_field(data, name, values[name]) for name in names}
    _fields(data, tuple(shown.items()), form, key)
    return row_from_values(data, values | {name: None if value == "" else value for name, value in shown.items()})


def _fit_for_its_field(data: Dataset, name: str, value: Any) -> str | float | None:
    """A link can hold any text."""
    if categories := data.categories[data.features.index(name)]:
        return str(value) if value in categories else ""
    if data.schema[name].kind == "date":
        return "" if value is None else str(value)
    number = pd.to_numeric(value, errors="coerce")
    return float(number) if np.isfinite(number) else None


@drawn_once
def _fields(data: Dataset, values: tuple[tuple[str, Any], ...], form: str, key: str) -> None:
    with st.grid(5, min_column_width=150):
        for name, value in values:
            label, bound = md(name), state.bind(f"{key} {name}", value, partial(_keep, form, name))
            if categories := data.categories[data.features.index(name)]:
                st.selectbox(label, [*categories, ""], format_func=lambda each: each or "(missing)", **bound)
            elif data.schema[name].kind == "date":
                st.text_input(label, **bound)
            else:
                st.number_input(
                    label, value=None, step=_step(data, name), format="%.15g", placeholder="missing", **bound
                )


def _keep(form: str, name: str, value: object) -> None:
    edits_of(form)[name] = "" if value is None else _text(value)


def _step(data: Dataset, name: str) -> float:
    """A power of ten well below the feature's range; at least 1 for whole numbers."""
    values = data.schema[name].present[:1000]
    step = 10 ** np.floor(np.log10(np.ptp(values)) - 1.5) if len(values) and np.ptp(values) else 1
    return float(max(step, 1) if (values % 1 == 0).all() else step)


def _text(value: object) -> str:
    """Without the last digit, where a step's rounding error shows."""
    return str(float(f"{value:.15g}") if isinstance(value, float) else value)
