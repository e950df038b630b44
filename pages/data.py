"""Choose the data, see how it was read, and check it."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from knn_core import SAMPLES, Dataset, KnnError
from knn_core.data import FixableError
from knn_ui.charts import bars, histogram
from knn_ui.frame import shell
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.data import columns, findings, question_card, reading_menus, target, upload
from knn_ui.session import lab as labs
from knn_ui.session import loading, navigation, state
from knn_ui.session.lab import Lab, preview
from knn_ui.session.sources import Source
from knn_ui.session.state import Failure
from knn_ui.wording import question
from knn_ui.wording.text import md


def load(source: Source) -> None:
    state.visit().wanted = source


def show_failure(failure: Failure, kept: str) -> None:
    shell.show_error(f"{failure.source.title} could not be used. {failure.error}")
    with st.container(horizontal=True):
        if isinstance(failure.error, FixableError):
            findings.fix_button(failure.error.fix, "fix failure")
        st.button(f"Go on with {md(kept)}", on_click=lambda: setattr(state.visit(), "failure", None))
    if failure.source.key not in SAMPLES:
        reading_menus.reading_controls(failure.source, failure.table.reading if failure.table else None, load)
    if failure.table:
        target.target_menu(failure.source.choices, failure.table.names, failure.source.choices.target)
        blocks.table(failure.table.preview(10), "The first rows, as typed")


def show_dataset(lab: Lab, source: Source) -> None:
    data = lab.data
    if not data.target_is_sure:
        target.ask_for_target(data)
        reading_menus.reading_controls(source, data.table.reading, load)
        return
    blocks.lead(f"{source.title}: {question.summary(data)}")
    card, chart = st.columns([5, 2], gap="medium")
    with card:
        question_card.show_card(lab)
    with chart:
        show_target(data)
        navigation.link_to("boundary", "See what k-NN makes of it", icon=":material/arrow_forward:")
    if sample := SAMPLES.get(source.key):
        blocks.note(sample.description, "Source:", sample.credit)
    elif data.table.grid:
        reading_menus.reading_controls(source, data.table.reading, load)

    st.header("Check-up", anchor=False)
    everything = findings.of_set_up(lab)
    if found := [finding for finding in everything if finding.code not in question_card.ON_THE_CARD]:
        findings.show_findings(found)
    else:
        besides = " else" * (bool(everything) or data.dependence.by != "rows")
        st.success(f"Nothing{besides} here would fool k-NN.", icon=":material/check:")

    st.header("Columns", anchor=False)
    blocks.note("The columns in use are the features: k-NN measures distance on them.")
    columns.show_columns(data)
    with suppress(KnnError):  # the card says why there is no split
        rows = compute(preview, data, lab.plan, lab.settings.reveal)
        st.header("First rows", anchor=False)
        blocks.table(rows, "The first rows")


def show_target(data: Dataset) -> None:
    if data.classes:
        counts = pd.Series(data.class_counts.values())
        blocks.chart(bars.class_bars(data.classes, counts, "Rows", ",d"), "Rows in each class")
    else:
        blocks.chart(histogram.amount_histogram(data.y, data.target), "The spread of the target")


visit, lab = state.visit(), labs.current()
st.title("Data", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom"):
    upload.data_uploader("Use your own CSV, Excel or ARFF file, or pick a sample in the sidebar", "data file")
    upload.paste_box()
    st.button("Undo", icon=":material/undo:", on_click=loading.undo, disabled=not visit.work.earlier)
if visit.failure:
    show_failure(visit.failure, lab.data.name)
else:
    show_dataset(lab, loading.source_in_hand(visit))
