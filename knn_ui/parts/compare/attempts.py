"""Pinned set-ups of one dataset, scored side by side."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from knn_core import Attempt, KnnError
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.estimate import affordable
from knn_ui.session import loading, opening, state
from knn_ui.session.lab import Lab
from knn_ui.wording import compare, sentences
from knn_ui.wording.text import md


def show(whole: Lab) -> None:
    work, lab = state.visit().work, affordable(whole, "sweep")
    pinned = _pinned(lab)
    blocks.lead(compare.attempts([(name, each.sweep(), each.k) for name, each in pinned]), compare.looks(work.looks))
    pin_button(primary=True)
    if not pinned:
        return
    table = attempts_table(lab)
    blocks.table(table, "Pinned attempts", scores=["score"])
    blocks.note("Scores are cross-validated. Attempts on the same rows and folds are compared fold by fold.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, attempt in enumerate(work.attempts):
            with st.container(horizontal=True, gap="xsmall", width="content"):
                st.button(
                    f"Restore {md(attempt.name)}", key=f"restore {place}", on_click=loading.restore, args=(attempt,)
                )
                st.button("Remove", key=f"remove {place}", type="tertiary", on_click=work.unpin, args=(attempt,))
    blocks.download("This table as CSV", "Pinned attempts", lambda: table)


def pin_button(*, primary: bool = False) -> None:
    visit = state.visit()
    now = opening.attempt(visit, "")
    is_pinned = any(replace(each, name="") == now for each in visit.work.attempts)
    st.button(
        "Pinned" if is_pinned else "Pin this",
        icon=":material/push_pin:",
        type="primary" if primary else "secondary",
        help="Keeps these columns and this model, to compare on the Attempts tab of Compare.",
        disabled=is_pinned,
        on_click=_pin,
    )


def _pinned(lab: Lab) -> list[tuple[str, Lab]]:
    return [(each.name, _lab_of(each, lab)) for each in state.visit().work.attempts]


def _lab_of(attempt: Attempt, lab: Lab) -> Lab:
    """On the same sample as `lab`, and by its measure where the attempt's task has that."""
    data = loading.dataset_under(attempt.choices)
    plan = replace(attempt.plan, max_train=lab.plan.max_train, max_scored=lab.plan.max_scored)
    measure = lab.measure.name if data.task == lab.data.task else attempt.measure
    return Lab(data, lab.settings).set(spec=attempt.spec, plan=plan, k=attempt.k, measure=measure)


def attempts_table(now: Lab) -> pd.DataFrame:
    """The present set-up comes last."""

    def row(name: str, lab: Lab) -> dict[str, object]:
        sweep = lab.sweep()
        is_paired = lab is not now and (sweep.fingerprint, sweep.measure) == (now.sweep().fingerprint, now.measure)
        against = compare.in_brief(pairs.paired(lab, now)) if is_paired else "" if lab is now else "not comparable"
        return {
            "attempt": name,
            "measure": lab.measure.title,
            "score": sweep.score_at(sweep.capped(lab.k)),
            "against now": against,
            "k": sweep.capped(lab.k),
            "model": sentences.short_model(lab.spec),
            "columns": compare.columns(lab.data, now.data),
        }

    return pd.DataFrame([row(*each) for each in [*_pinned(now), ("now", now)]])


def _pin() -> None:
    visit = state.visit()
    numbers = [int(each.name[1:]) for each in visit.work.attempts if each.name[1:].isdecimal()]
    try:
        visit.work.pin(opening.attempt(visit, f"#{max(numbers, default=0) + 1}"))
    except KnnError as error:
        visit.errors.append(str(error))
