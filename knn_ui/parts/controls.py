"""Widgets that show a setting and change it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from knn_core.tasks import MEASURES, Classification
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.settings import OPTIONS, label_of
from knn_ui.wording.text import md


def control(name: str, *, again: bool = False, **look: Any) -> None:
    """`again` is for a setting that the sidebar shows too."""
    option, value = OPTIONS[name], state.settings().get(name)
    look |= {"help": option.help, **_bound(name, value, " again" * again)}
    if option.choices:
        st.selectbox(option.label, list(option.choices), format_func=option.choices.__getitem__, **look)
    elif option.bounds:
        st.number_input(option.label, *option.bounds, **look)
    else:
        st.toggle(option.label, **look)


def menu_of(name: str, offered: Sequence[str], value: str, **look: Any) -> None:
    """For a setting of which only some choices suit the data."""
    option = OPTIONS[name]
    st.selectbox(option.label, offered, format_func=partial(label_of, name), **_bound(name, value), **look)


def measure_control(lab: Lab, *, again: bool = False, **look: Any) -> None:
    """The task's measures and, where the chosen one is about a single class, that class."""
    measure, bound = lab.measure, _bound("measure", lab.measure.name, " again" * again)
    labels = {name: MEASURES[name].label for name in lab.task.measures}
    about = md(f"{measure.label} is {measure.meaning}.")
    st.selectbox(OPTIONS["measure"].label, list(labels), format_func=labels.__getitem__, help=about, **bound, **look)
    if measure.of_one_class:
        interest_control(lab, suffix=" again" * again, **look)


def interest_control(lab: Lab, *, suffix: str = "", **look: Any) -> None:
    assert isinstance(lab.task, Classification)
    option, bound = OPTIONS["interest"], _bound("interest", lab.data.classes[lab.task.interest], suffix)
    st.selectbox(option.label, lab.data.classes, help=option.help, **bound, **look)


def tabs(name: str, *, without: Sequence[str] = ()) -> str:
    """Only the chosen tab's work is done."""
    option, value = OPTIONS[name], state.settings().get(name)
    labels = {key: label for key, label in (option.choices or {}).items() if key not in without}
    value = value if value in labels else next(iter(labels))
    st.segmented_control(
        option.label,
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        wrap=True,
        **_bound(name, value),
    )
    return str(value)


def adopt_button(label: str, *, disabled: bool = False, primary: bool = True, **values: Any) -> None:
    st.button(label, on_click=setter(**values), type="primary" if primary else "secondary", disabled=disabled)


def setter(**values: Any) -> Callable[[], None]:
    return lambda: state.visit().change(**values)


def _bound(name: str, value: Any, suffix: str = "") -> dict[str, Any]:
    return state.bind(name + suffix, value, lambda new: state.visit().change(**{name: value if new is None else new}))
