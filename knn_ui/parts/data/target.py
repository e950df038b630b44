"""Choosing the target: a menu, and the question that is asked where no column is marked as the target."""

import streamlit as st

from knn_core import Dataset
from knn_core.data import Choices
from knn_ui.parts import blocks
from knn_ui.session import loading, state
from knn_ui.session.replay import drawn_once
from knn_ui.wording import question
from knn_ui.wording.text import md


@drawn_once
def target_menu(choices: Choices, names: tuple[str, ...], shown: str | None, label: str = "Target") -> None:
    def choose(name: str) -> None:
        loading.choose(choices.with_target(name))

    bound = state.bind(f"target {hash(names)}", shown if shown in names else None, choose)
    st.selectbox(label, names, placeholder="Choose a column", **bound)


def ask_for_target(data: Dataset) -> None:
    """It stands in for every score until it is answered."""
    with st.container(border=True):
        st.subheader("Which column should be predicted?", anchor=False)
        blocks.note(data.target_reason, "No score is shown until you choose.")
        with st.grid(len(data.target_options), min_column_width=170):
            for place, name in enumerate(data.target_options):
                with st.container(gap="xsmall"):
                    st.button(
                        md(name),
                        key=f"answer {place}",
                        type="secondary" if place else "primary",
                        width="stretch",
                        on_click=loading.choose,
                        args=(data.choices.with_target(name),),
                    )
                    blocks.note(question.contents(data.table.columns[data.columns.index(name)]))
        target_menu(data.choices, data.columns, None, "Target, if it is another column")
    blocks.table(data.table.preview(6), "The first rows, as typed")
