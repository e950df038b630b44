"""The code that repeats the experiment, and the report on it."""

from functools import partial

import streamlit as st

from knn_core import Dataset, ModelSpec, SplitPlan, export
from knn_core.evaluation.budget import WORK
from knn_core.tasks import MeasureName
from knn_ui.jobs import memory
from knn_ui.jobs.cache import compute
from knn_ui.jobs.needs import need_to_build, searches_nothing
from knn_ui.parts import blocks
from knn_ui.parts.reveal import reveal_button
from knn_ui.report import page as report
from knn_ui.session import state, working
from knn_ui.session.lab import Lab

_script = searches_nothing(export.script)
_COPIES = 2  # of the table, as columns and as text


def show(lab: Lab) -> None:
    blocks.lead("Take this experiment with you: a report to read, and code that works out the same scores again.")
    for_report, for_code = st.columns(2, border=True)
    with for_code:
        st.header("Code", anchor=False)
        st.markdown(
            "A zip with the table as it was understood here, a script and a notebook. "
            f"They need only pandas and scikit-learn, and print the cross-validated and the test {lab.measure.title}."
        )
        blocks.file_button(
            "Download the code", partial(_bundle, *lab.setup, lab.k, lab.measure.name), "knn-experiment.zip"
        )
    st.caption("experiment.py")
    st.code(compute(_script, *lab.setup, lab.k, measure=lab.measure.name), "python")
    with for_report:
        st.header("Report", anchor=False)
        st.markdown(
            "One page that opens offline and prints: the question, the verdict, the split, the choice of k and "
            "your pinned attempts. "
            + ("It holds the test score." if lab.settings.reveal else "Its verdict is by cross-validation.")
        )
        with st.container(horizontal=True):
            _report_button(lab)
            reveal_button(lab)


def _bundle(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int, measure: MeasureName) -> bytes:
    with memory.room_for(need_to_build(data.table) * _COPIES):
        return export.bundle(data, spec, plan, k, measure=measure)


def _report_button(lab: Lab) -> None:
    """A report is never an estimate, so on large data it waits to be asked for."""
    wishes, place = state.visit().exact, st.empty()
    if not lab.estimate(WORK["checklist"]).is_exact:
        if "report" not in wishes:
            why = "It uses every row, which takes a while on data of this size."
            place.button("Make the report", help=why, type="primary", on_click=wishes.add, args=("report",))
            return
        working.status().expect(exact=True)
        place.button("Stop making the report", on_click=wishes.discard, args=("report",))
    page = report.build(lab)
    with place:
        blocks.file_button("Download the report", partial(report.with_scripts, page), "knn-report.html")
