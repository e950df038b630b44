"""Take the result away: predictions for new rows, the code, and a report."""

from functools import partial

import pandas as pd
import streamlit as st

import knn_core as knn
from knn_core import export
from knn_core.data import NewRows, typical_row
from knn_core.evaluation.budget import Workload
from knn_core.evaluation.predict import FAR_FACTOR, FinalModel
from knn_ui.frame import shell
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, findings, inspector, reading_menus, upload
from knn_ui.parts.controls import tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.parts.row_form import row_form
from knn_ui.report import page as report
from knn_ui.session import lab as labs
from knn_ui.session import state, working
from knn_ui.session.lab import Lab, predicted_rows
from knn_ui.session.sources import Source
from knn_ui.wording import sentences
from knn_ui.wording.text import counted


def refitted(lab: Lab) -> FinalModel:
    blocks.note(
        f"The model (k = {lab.k}, {sentences.short_model(lab.spec)}) is refitted on all",
        f"{lab.data.n_rows:,} labelled rows, the test rows included.",
    )
    return compute(knn.final_model, *lab.setup)


def one_row(lab: Lab) -> None:
    model = refitted(lab)
    values = row_form(lab.data, compute(typical_row, lab.data), "new row", typed=state.visit().row)
    if knn.predict(model, values, lab.k).far[0]:
        st.warning("This row lies much farther from the data than training rows do, so trust the answer less.")
    inspector.inspect(knn.explain_values(model, values, lab.k), "Your row.", what_if=False)


def take_new_rows(source: Source) -> None:
    state.visit().new_rows = source


def many_rows(lab: Lab) -> None:
    model, visit = refitted(lab), state.visit()
    upload.uploader("A file of new rows, with the same feature columns in any order", "new rows", take_new_rows)
    if (source := visit.new_rows) is None or source.content is None:
        return
    understood = None
    with working.on_behalf(private=True), shell.plain_errors():
        rows = compute(knn.read_new_rows, lab.data, source.content, source.options)
        understood, reach = rows.reading, lab.reach if rows.n_rows <= 20_000 else lab.k
        found = compute(predicted_rows, *lab.setup, source.content, source.options, reach).at(lab.k)
        show_predictions(model, source.name, rows, found)
    with st.expander("How the file was read", expanded=understood is None):
        reading_menus.reading_controls(source, understood, take_new_rows)


def show_predictions(model: FinalModel, name: str, rows: NewRows, found: knn.Predictions) -> None:
    right, labelled = (0, 0) if rows.y is None else found.score(rows.y)
    known = found.known.sum()
    blocks.lead(
        f"Predicted {counted(rows.n_rows, 'row')} of {name}: {found.answers.tied.sum():,} with a tied vote,",
        f"and {found.far.sum():,} far from the data.",
        f"Against the file's own labels, {right * labelled:,.0f} of {labelled:,} are right." if labelled else "",
        f"That flatters the model, which already holds {known:,} of these rows." if labelled and known else "",
    )
    st.download_button(
        "Download the predictions",
        lambda: export.predictions_csv(rows, found.to_frame()),
        "predictions.csv",
        "text/csv",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    findings.show_findings(rows.findings)
    blocks.table(pd.concat([found.to_frame().set_axis(rows.table.index), rows.table], axis=1), "Predictions")
    blocks.note(f"Far from the data means over {FAR_FACTOR} times the gap that 99% of training rows stay within.")
    line = st.number_input("Explain line", int(rows.lines[0]), int(rows.lines[-1]), width=200)
    place = rows.lines.searchsorted(line)
    inspector.inspect(knn.explain_values(model, rows.X[place], found.k), f"Line {rows.lines[place]} of the new file.")


def code(lab: Lab) -> None:
    script = compute(export.script, *lab.setup, lab.k)
    blocks.lead("The same file, columns, split and model in pandas and scikit-learn. It needs none of k-NN Lab's code.")
    with st.container(horizontal=True):
        st.download_button("Script", script, "knn.py", "text/x-python", icon=":material/download:", on_click="ignore")
        notebook = partial(export.notebook, *lab.setup, lab.k)
        st.download_button(
            "Notebook",
            notebook,
            "knn.ipynb",
            "application/x-ipynb+json",
            icon=":material/download:",
            on_click="ignore",
        )
    st.code(script, "python")


def hand_in(lab: Lab) -> None:
    blocks.lead(
        "One HTML file that opens offline: the data, the check-up, the settings, the curve, the map and the verdict."
    )
    lab = affordable(lab, "report", Workload(searches=25, fits=80))
    with st.container(horizontal=True):
        page = compute(report.build, lab.data, lab.settings)
        st.download_button(
            "Download the report",
            lambda: report.with_scripts(page),
            "knn-report.html",
            "text/html",
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        reveal_button(lab)
    blocks.note(
        "It holds the test score."
        if lab.settings.reveal
        else "The test rows are hidden, so its verdict is by cross-validation."
    )


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Predict", anchor=False, width="stretch")
    tab = tabs("predict")
{"row": one_row, "file": many_rows, "code": code, "report": hand_in}[tab](labs.current())
