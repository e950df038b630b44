"""Widgets that show a setting and change it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from knn_core.tasks import MEASURES, Classification, MeasureName
from knn_ui.session import state
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.session.settings import OPTIONS, label_of
from knn_ui.wording.text import md


def control(name: str, *, again: bool = False, **look: Any) -> None:
    """`again` is for a setting that the sidebar shows too."""
    _control(name, state.settings().get(name), again, **look)


@drawn_once
def _control(name: str, value: Any, again: bool, **look: Any) -> None:
    option = OPTIONS[name]
    look |= {"help": option.help, **_bound(name, value, " again" * again)}
    if option.choices:
        st.selectbox(option.label, list(option.choices), format_func=option.choices.__getitem__, **look)
    elif option.bounds:
        st.number_input(option.label, *option.bounds, **look)
    else:
        st.toggle(option.label, **look)


@drawn_once
def menu_of(name: str, offered: tuple[str, ...], value: str, **look: Any) -> None:
    """For a setting of which only some choices suit the data."""
    option = OPTIONS[name]
    st.selectbox(option.label, offered, format_func=partial(label_of, name), **_bound(name, value), **look)


def measure_control(lab: Lab, *, again: bool = False, **look: Any) -> None:
    """The task's measures and, where the chosen one is about a single class, that class."""
    measure = lab.measure
    _measure_menu(lab.task.measures, measure.name, again, help=md(f"{measure.label} is {measure.meaning}."), **look)
    if measure.of_one_class:
        interest_control(lab, suffix=" again" * again, **look)


@drawn_once
def _measure_menu(offered: tuple[MeasureName, ...], shown: str, again: bool, **look: Any) -> None:
    bound = _bound("measure", shown, " again" * again)
    st.selectbox(OPTIONS["measure"].label, offered, format_func=lambda name: MEASURES[name].label, **bound, **look)


def interest_control(lab: Lab, *, suffix: str = "", **look: Any) -> None:
    assert isinstance(lab.task, Classification)
    option, bound = OPTIONS["interest"], _bound("interest", lab.data.classes[lab.task.interest], suffix)
    st.selectbox(option.label, lab.data.classes, help=option.help, **bound, **look)


def tabs(name: str, *, without: Sequence[str] = ()) -> str:
    """Only the chosen tab's work is done."""
    offered, value = tuple(key for key in OPTIONS[name].choices or () if key not in without), state.settings().get(name)
    value = value if value in offered else offered[0]
    _tabs(name, offered, value)
    return str(value)


def title_and_tabs(title: str, name: str) -> str:
    """The top of a page."""
    _title_and_tabs(title, name, shown := state.settings().get(name))
    return str(shown)


@drawn_once
def _title_and_tabs(title: str, name: str, shown: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="stretch")
        _tabs(name, tuple(OPTIONS[name].choices or ()), shown)


@drawn_once
def _tabs(name: str, offered: tuple[str, ...], shown: str) -> None:
    look: dict[str, Any] = {"required": True, "label_visibility": "collapsed", "wrap": True}
    st.segmented_control(
        OPTIONS[name].label, offered, format_func=partial(label_of, name), **look, **_bound(name, shown)
    )


@drawn_once
def adopt_button(label: str, *, disabled: bool = False, primary: bool = True, **values: Any) -> None:
    st.button(label, on_click=setter(**values), type="primary" if primary else "secondary", disabled=disabled)


def setter(**values: Any) -> Callable[[], None]:
    return lambda: state.visit().change(**values)


def _bound(name: str, value: Any, suffix: str = "") -> dict[str, Any]:
    return state.bind(name + suffix, value, lambda new: state.visit().change(**{name: value if new is None else new}))
