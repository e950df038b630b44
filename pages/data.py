"""Choose the data, see how it was read, and check it."""

import pandas as pd
import streamlit as st

from knn_core import SAMPLES
from knn_core.data import FixableError, dominant_feature
from knn_ui.charts import bars
from knn_ui.frame import shell
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, columns, findings, reading_menus, upload
from knn_ui.session import lab as labs
from knn_ui.session import loading, navigation, state
from knn_ui.session.lab import Lab, preview
from knn_ui.session.sources import Source
from knn_ui.session.state import Failure
from knn_ui.wording.text import counted, md


def load(source: Source) -> None:
    state.visit().wanted = source


def target_menu(source: Source, names: tuple[str, ...], target: str | None) -> None:
    def choose(name: str) -> None:
        loading.choose(source.choices.with_target(name))

    bound = state.bind(f"target {hash(names)}", target if target in names else None, choose)
    st.selectbox("Target: the column to predict", names, **bound)


def show_failure(failure: Failure, kept: str) -> None:
    shell.show_error(f"{failure.source.title} could not be used. {failure.error}")
    with st.container(horizontal=True):
        if isinstance(failure.error, FixableError):
            findings.fix_button(failure.error.fix, "fix failure")
        st.button(f"Go on with {md(kept)}", on_click=lambda: setattr(state.visit(), "failure", None))
    if failure.source.key not in SAMPLES:
        reading_menus.reading_controls(failure.source, failure.table.reading if failure.table else None, load)
    if failure.table:
        target_menu(failure.source, failure.table.names, failure.source.choices.target)
        blocks.table(failure.table.preview(10), "The first rows, as typed")


def show_dataset(lab: Lab, source: Source) -> None:
    data = lab.data
    st.header(md(SAMPLES[source.key].title if source.key in SAMPLES else data.name), anchor=False)
    size = f"{counted(data.n_rows, 'row')} and {counted(len(data.features), 'feature')}"
    blocks.lead(f"{size}, to tell {len(data.classes)} classes of “{data.target}” apart.")
    if sample := SAMPLES.get(source.key):
        blocks.note(sample.description, "Source:", sample.credit)
    else:
        reading_menus.reading_controls(source, data.table.reading, load)
    choice, counts = st.columns([2, 3], gap="large")
    with choice:
        target_menu(source, data.columns, data.target)
        blocks.note(data.target_reason)
        navigation.link_to("boundary", "See the decision boundary", icon=":material/arrow_forward:")
    with counts:
        blocks.chart(
            bars.class_bars(data.classes, pd.Series(data.class_counts.values()), "Rows", ",d"),
            "Rows in each class",
        )

    st.header("Check-up", anchor=False)
    dominant = compute(dominant_feature, data) if lab.spec.scaling == "none" else None
    if found := [*([dominant] if dominant else []), *data.findings]:
        findings.show_findings(found)
    else:
        st.success("Nothing here would fool k-NN.", icon=":material/check:")

    st.header("Columns", anchor=False)
    blocks.note("The columns in use are the features: k-NN measures distance on them.")
    columns.show_columns(data)
    st.header("First rows", anchor=False)
    blocks.table(compute(preview, data, lab.plan, lab.settings.reveal), "The first rows")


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
