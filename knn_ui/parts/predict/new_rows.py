"""Predictions for a file of new rows."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd
import streamlit as st

import knn_core as knn
from knn_core import Dataset, ModelSpec, SplitPlan, export
from knn_core.data import ReadOptions
from knn_core.evaluation.predict import FinalModel
from knn_core.loading import NewRows
from knn_core.loading.matching import Pairing
from knn_core.loading.new_rows import pair_columns
from knn_core.tasks.measures import amount_text
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.data import findings, reading_menus, upload
from knn_ui.parts.map import images, inspector
from knn_ui.parts.predict import pairing
from knn_ui.session import state, working
from knn_ui.session.lab import Lab
from knn_ui.session.sources import Source
from knn_ui.wording import predict
from knn_ui.wording.text import md

_MOST_ROWS_SEARCHED_AHEAD = 20_000  # for other values of k


def final_model(lab: Lab) -> FinalModel:
    """Ready to give ranges: their cross-validation is a job, with its progress and its Stop."""
    return compute(knn.final_model, *lab.setup) if lab.task.votes else compute(_with_range, *lab.setup, lab.k)


def show(lab: Lab) -> None:
    source = state.visit().new_rows
    if source is None or source.content is None:
        blocks.lead(f"Give a file of new rows, and get it back with a predicted {lab.data.target} beside each one.")
        upload.uploader("A file with the same feature columns, in any order", "new rows", _take)
        return
    model = final_model(lab)
    file, rows = (source.content, source.options, pairing.chosen(lab)), None
    with working.on_behalf(private=True):
        try:
            rows = compute(_read, lab.data, *file)
            reach = lab.reach if rows.n_rows <= _MOST_ROWS_SEARCHED_AHEAD else lab.k
            found = compute(_predicted, *lab.setup, *file, reach).at(lab.k)
            _show_predictions(lab, source, rows, replace(found, model=model))  # the same model, with its range
        except knn.KnnError as error:
            st.error(md(f"{source.name} could not be predicted. {error}"), icon=":material/error:")
            with suppress(knn.KnnError):  # a file that cannot be read has no columns to pair
                pairing.show(lab, compute(_pairing, lab.data, *file), opened=True)
    if rows is None or len(rows.sheets) < 2:
        with st.expander("How the file was read", expanded=rows is None):
            reading_menus.reading_controls(source, rows.reading if rows else None, _take)
    upload.uploader("Another file of new rows", "new rows", _take)


def _take(source: Source) -> None:
    state.visit().new_rows = source


def _show_predictions(lab: Lab, source: Source, rows: NewRows, found: knn.Predictions) -> None:
    blocks.lead(predict.summary(source.name, rows, found, lab.measure))
    if len(rows.sheets) > 1:
        reading_menus.reading_controls(source, rows.reading, _take)
    warnings = [finding for finding in rows.findings if finding.severity == "warning"]
    findings.show_findings(warnings)
    if not rows.pairing.by_name:
        pairing.show(lab, rows.pairing, opened=True)
    blocks.file_button(
        "Download the predictions",
        lambda: export.predictions_csv(rows, found.to_frame(class_shares=True)),
        "predictions.csv",
    )
    answers = found.to_frame().set_axis(rows.table.index)
    first = answers["predicted"].head(images.MOST_IMAGES).items()
    images.show_images(lab.data, rows.X, [f"line {line}: {_brief(answer)}" for line, answer in first])
    blocks.table(pd.concat([_for_the_page(answers), rows.table], axis=1), "Predictions", scores=["vote share"])
    blocks.note(predict.about_the_model(found), predict.about_the_table(found))
    findings.show_findings([each for each in rows.findings[len(warnings) :] if each.code != "by_position"])
    if rows.pairing.by_name:
        pairing.show(lab, rows.pairing, opened=False)
    _explain(rows, found)


def _explain(rows: NewRows, found: knn.Predictions) -> None:
    if (box := st.expander("Explain one prediction", key="explain_line", on_change="rerun")).open:
        with box:
            line = st.number_input("Line of the file", int(rows.lines[0]), int(rows.lines[-1]), width=200)
            place = rows.lines.searchsorted(line)
            if found.blank[place]:
                st.markdown(md(f"Line {rows.lines[place]} has no prediction."))
                return
            why = knn.explain_values(found.model, rows.X[place], found.k)
            inspector.inspect(why, f"Line {rows.lines[place]} of the new file.")


def _brief(answer: object) -> str:
    return "none" if pd.isna(answer) else amount_text(answer) if isinstance(answer, float) else str(answer)


def _for_the_page(answers: pd.DataFrame) -> pd.DataFrame:
    """Amounts to about six digits; the download has them all."""
    amounts = answers.select_dtypes(float)
    digits = max(0, 6 - len(f"{amounts.abs().max(axis=None):.0f}")) if (amounts.abs() >= 1).any(axis=None) else 10
    return answers.round(digits).rename(columns=lambda name: name.replace("_", " "))


def _with_range(data: Dataset, spec: ModelSpec, plan: SplitPlan, k: int) -> FinalModel:
    model = compute(knn.final_model, data, spec, plan)
    model.residual_range(k)
    return model


def _read(data: Dataset, content: bytes, options: ReadOptions, pairs: pairing.Chosen) -> NewRows:
    return knn.read_new_rows(data, content, options, dict(pairs))


def _pairing(data: Dataset, content: bytes, options: ReadOptions, pairs: pairing.Chosen) -> Pairing:
    return pair_columns(data, content, options, dict(pairs))


def _predicted(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, content: bytes, options: ReadOptions, pairs: pairing.Chosen, k: int
) -> knn.Predictions:
    return knn.predict(compute(knn.final_model, data, spec, plan), compute(_read, data, content, options, pairs), k)
