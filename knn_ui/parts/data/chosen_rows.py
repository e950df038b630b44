"""Choosing the test rows: a share, the first or last rows, those with a value, or a second file."""

from dataclasses import replace

import streamlit as st

from knn_core import Dataset, KnnError
from knn_core.data import read_table
from knn_core.data.roles.chosen_rows import describe_test_rows, likely_test_value, markers, values_of
from knn_core.loading.two_files import join_files
from knn_core.phrases import counted
from knn_ui.internals import DeltaGenerator
from knn_ui.jobs.cache import compute
from knn_ui.parts.data import upload
from knn_ui.session import guesses, loading, state, uploads
from knn_ui.session.lab import Lab
from knn_ui.session.sources import Source
from knn_ui.wording.text import md

_WAYS = {
    "share": "A share of the rows",
    "first": "The first rows",
    "last": "The last rows",
    "where": "Rows with a value",
}


def _markers(data: Dataset) -> tuple[str, ...]:
    return markers(data.schema.values(), data.target)


def controls(lab: Lab, reason: DeltaGenerator) -> None:
    data, choices = lab.data, lab.data.choices
    columns = compute(_markers, data)
    way = "where" if choices.test_where else "first" if choices.test_first else "last" if choices.test_last else "share"

    def switch(chosen: str) -> None:
        if chosen == "where":
            _test_where(data, columns[0])
        else:
            _test_count(data, chosen, max(1, round(lab.plan.test_share * data.n_rows)))

    ways = [each for each in _WAYS if each != "where" or columns or way == "where"]
    st.selectbox("Test rows", ways, format_func=_WAYS.__getitem__, **state.bind(f"test rows {len(ways)}", way, switch))
    if count := choices.test_first or choices.test_last:
        counts = state.bind("test count", count, lambda new: _test_count(data, way, new or count))
        st.number_input("How many test rows", 1, max(1, data.n_rows - 2), step=max(1, count // 10), **counts)
    elif choices.test_where:
        _value_controls(data, columns, *choices.test_where)
    with reason, st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(_sizes(lab)), width="stretch")
        if state.visit().source.is_private and data.table.grid and way == "share":
            with st.popover("Use a second file"):
                upload.uploader("A file of test rows, with the same columns", "test file", lambda f: _join(data, f))


def _sizes(lab: Lab) -> str:
    try:
        train, test = lab.sizes
    except KnnError:  # the row above says why
        return ""
    which = f": {describe_test_rows(lab.data.choices)}" if lab.data.choices.test_where else ""
    return f"{counted(train, 'row')} to train on, and {test:,} for the test{which}."


def _value_controls(data: Dataset, columns: tuple[str, ...], name: str, value: str) -> None:
    def choose(new: str) -> None:
        loading.choose(data.choices.with_test_rows((name, new)))

    names, values = list(dict.fromkeys([*columns, name])), list(dict.fromkeys([*values_of(data.schema[name]), value]))
    with st.container(horizontal=True):
        st.selectbox(
            "Column", names, **state.bind(f"test column {hash(tuple(names))}", name, lambda new: _test_where(data, new))
        )
        st.selectbox("Value", values, **state.bind(f"test value {hash(tuple(values))}", value, choose))


def _test_count(data: Dataset, way: str, count: int) -> None:
    first, last = (count if way == end else None for end in ("first", "last"))
    loading.choose(data.choices.with_test_rows(first=first, last=last))


def _test_where(data: Dataset, name: str) -> None:
    loading.choose(data.choices.with_test_rows((name, likely_test_value(data.schema[name]))))


def _join(data: Dataset, second: Source) -> None:
    """The two become one upload, so that links, projects and exports need know of no second file."""
    assert second.content is not None
    visit = state.visit()
    joined = join_files(data.table, read_table(second.content, visit.source.options), guesses.settled(data))
    source = uploads.hold(visit, f"{data.name} + {second.name}", joined.content)
    visit.wanted = replace(source, options=joined.options, choices=joined.choices)
