"""The score against noise, for the page and the lesson. The kind of noise is the lab's."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

import knn_core as knn
from knn_core import NoiseCurve
from knn_core.arrays import Floats
from knn_core.evaluation.corrupt import NoiseName, kind_for
from knn_core.evaluation.dimensions import distances_with_junk, on_all_columns
from knn_core.evaluation.noise import linear_noise_curve
from knn_ui.charts import noise as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.session.lab import Lab
from knn_ui.wording import noise as words
from knn_ui.wording.text import counted


def kind_of(lab: Lab) -> NoiseName:
    return kind_for(lab.data, lab.settings.kind)


def draws_for(lab: Lab) -> int:
    """The more rows are scored, the less one draw differs from the next. Learning a distance is slow."""
    if lab.spec.learns:
        return 3 if lab.settings.reveal and lab.is_small else 1
    return 3 if not lab.is_small else 20 if lab.settings.reveal else 5


def score_title(lab: Lab) -> str:
    return f"{lab.measure.label}{' on the test rows' if lab.settings.reveal else ', cross-validated'}"


def noise_curve(lab: Lab, *, every_k: bool = False) -> NoiseCurve:
    k = lab.reach if every_k else lab.short_reach
    found = compute(knn.noise_curve, *lab.setup, kind_of(lab), None, k, draws_for(lab), k_max=k, **_scoring(lab))
    return found.at(min(lab.k, found.k))


def show_noise_curve(lab: Lab) -> None:
    found = noise_curve(lab)
    chart = charts.noise_curves({f"k-NN, k = {found.k}": found}, score_title(lab))
    blocks.chart(chart, "Score against noise", found.to_frame)


def show_noise_grid(lab: Lab) -> None:
    """By cross-validation, since it compares values of k."""
    lab = lab.set(reveal=False)
    found = noise_curve(lab, every_k=True)
    blocks.chart(charts.noise_grid(found, score_title(lab)), "Score for each level and k", found.grid_frame)


def show_beside_linear(lab: Lab) -> None:
    found, name = noise_curve(lab), lab.task.rivals["linear"]
    rival = compute(linear_noise_curve, *lab.setup, found.kind, 1, **_scoring(lab))
    blocks.lead(words.effect(found, on_test=lab.settings.reveal), words.effect_on_rival(rival, name))
    columns = {"k-NN": found.mean, "± spread": found.std, "linear": rival.mean}
    _show_with_table(lab, {f"k-NN, k = {found.k}": found, name.capitalize(): rival}, columns)
    draws = counted(found.draws, "seeded draw")
    blocks.note(words.KINDS[found.kind].about, f"Mean and standard deviation over {draws}; {name} gets the first.")


def show_cures(lab: Lab) -> None:
    """Each starts from all the columns, whatever the lab's own model keeps."""
    lab, keep = lab.set(kind="junk_columns", spec=on_all_columns(lab.spec)), len(lab.data.features)
    plain = noise_curve(lab)
    selected = noise_curve(lab.set(spec=replace(lab.spec, reduce="select", keep=keep)))
    weighted = noise_curve(lab.set(learn="weights"))
    cured = {f"the best {counted(keep, 'feature')}": selected, "learned feature weights": weighted}
    blocks.lead(words.cures(plain, cured, on_test=lab.settings.reveal))
    lines = {"All columns": plain} | {name.capitalize(): each for name, each in cured.items()}
    _show_with_table(lab, lines, {"all": plain.mean, "selected": selected.mean, "weighted": weighted.mean})
    blocks.note(
        words.cause(compute(distances_with_junk, *lab.setup, plain.levels), plain.levels[-1]),
        f"Both cures are learned from training rows only. Mean of {counted(plain.draws, 'draw')} of the junk; "
        f"learned weights get {weighted.draws}.",
    )


def _show_with_table(lab: Lab, lines: dict[str, NoiseCurve], columns: dict[str, Floats]) -> None:
    table = pd.DataFrame({"level": next(iter(lines.values())).levels, **columns})
    picture, numbers = st.columns([5, 3], vertical_alignment="center")
    with picture:
        blocks.chart(charts.noise_curves(lines, score_title(lab)), "Score against noise", lambda: table)
    with numbers:
        blocks.table(table, "Score at each level", scores=list(columns))


def _scoring(lab: Lab) -> dict[str, Any]:
    return {"score_on": "test" if lab.settings.reveal else "cv", "measure": lab.measure.name}
