"""The card that says what is predicted, of which kind, and what is held out: each with its reason and its control."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from knn_core import Dataset, KnnError
from knn_core.data.roles.target import CUT_CLASSES, ways_to_predict
from knn_core.limits import MAX_CLASSES
from knn_ui.internals import DeltaGenerator
from knn_ui.parts import blocks
from knn_ui.parts.controls import control, setter
from knn_ui.parts.data import chosen_rows, findings
from knn_ui.parts.data.target import target_menu
from knn_ui.session import loading, state
from knn_ui.session.lab import Lab
from knn_ui.wording import question
from knn_ui.wording.text import md

_WAYS = {"classification": "Classes", "regression": "An amount", "cut": "An amount, cut into classes"}
_WARNINGS = ("overruled_subjects", "trains_on_future")  # brought on by the card's own controls
ON_THE_CARD = ("dependent_rows", "shuffled_apart", *_WARNINGS)


def show_card(lab: Lab) -> None:
    data = lab.data
    with st.container(border=True, key="card", gap="xsmall"):
        with _row() as reason:
            target_menu(data.choices, data.columns, data.target)
            reason.caption(md(data.target_reason))
        with _row() as reason:
            _task_controls(data, reason)
        with _row() as reason:
            _split_controls(lab, reason)
        with _row() as reason:
            chosen_rows.controls(lab, reason)
        findings.show_findings([each for each in findings.of_set_up(lab) if each.code in _WARNINGS])


@contextmanager
def _row() -> Iterator[DeltaGenerator]:
    """Controls go on the left. What is yielded is the place for their reason."""
    controls, reason = st.columns([2, 3])
    with controls:
        yield reason


def _task_controls(data: Dataset, reason: DeltaGenerator) -> None:
    column, choices = data.table.columns[data.columns.index(data.target)], data.choices
    shown = "cut" if choices.cut else data.task
    ways = list(dict.fromkeys([*ways_to_predict(column), shown]))

    def switch(way: str) -> None:
        uncut = replace(choices, cut=None)
        loading.choose(uncut.with_cut(CUT_CLASSES) if way == "cut" else uncut.with_task(way))  # type: ignore[arg-type]

    bound = state.bind(f"task {len(ways)}", shown, switch)
    st.selectbox("Predict it as", ways, format_func=_WAYS.__getitem__, disabled=len(ways) == 1, **bound)
    if choices.cut:
        cuts = state.bind("cut", choices.cut, lambda count: loading.choose(choices.with_cut(count or choices.cut)))
        st.number_input("Number of classes", 2, MAX_CLASSES.value, **cuts)
    reason.caption(md(question.why_this_task(data, column)))


def _split_controls(lab: Lab, reason: DeltaGenerator) -> None:
    data, by = lab.data, lab.data.dependence.by if lab.plan.by == "auto" else lab.plan.by
    control("by", again=True)
    others = [name for name in data.columns if name != data.target]
    if by == "subjects" or data.choices.subject:
        _column_menu(data, "subject", "Subject column", others, "Choose a column")
    if by == "time" or data.choices.time:
        ordered = [name for name in others if data.schema[name].kind != "category"]
        _column_menu(data, "time", "Time column", ordered, "The order of the file")
    with reason:
        try:
            split = lab.split
        except KnnError as error:
            st.error(md(error))
            return
        if split.flatters:
            st.warning(md(split.reason), icon=":material/warning:")
            st.button("Keep them together", on_click=setter(by="auto"))
        else:
            blocks.note(split.reason)
            if split.by != "rows":
                st.button("Shuffle the rows anyway", on_click=setter(by="rows"), icon=":material/shuffle:")


def _column_menu(data: Dataset, role: str, label: str, names: list[str], otherwise: str) -> None:
    """`role` is a field of both the choices and the dataset."""

    def choose(name: str | None) -> None:
        loading.choose(replace(data.choices, **{role: name}))  # type: ignore[arg-type]

    bound = state.bind(f"{role} {hash(tuple(names))}", getattr(data, role), choose)
    st.selectbox(label, names, index=None, placeholder=otherwise, **bound)
