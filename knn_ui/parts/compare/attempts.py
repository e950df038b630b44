"""Pinned set-ups of one dataset, scored side by side."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from knn_core import Attempt, KnnError
from knn_core.phrases import quoted
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.estimate import affordable
from knn_ui.session import loading, opening, state
from knn_ui.session.lab import Lab
from knn_ui.wording import compare, sentences
from knn_ui.wording.text import md

_Pinned = list[tuple[Attempt, Lab | str]]  # a text says why one cannot be scored


def show(whole: Lab) -> None:
    work, table = state.visit().work, None
    try:
        table = _show_scores(affordable(whole, "sweep"))
    except KnnError as error:  # of the present set-up, from which Restore is a way out
        st.error(md(error), icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, attempt in enumerate(work.attempts):
            with st.container(horizontal=True, gap="xsmall", width="content"):
                st.button(
                    f"Restore {md(attempt.name)}", key=f"restore {place}", on_click=loading.restore, args=(attempt,)
                )
                st.button("Remove", key=f"remove {place}", type="tertiary", on_click=work.unpin, args=(attempt,))
    if table is not None:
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


def attempts_table(now: Lab) -> pd.DataFrame:
    """The present set-up comes last. If an attempt cannot be scored, a last column says why."""
    return _table(_pinned(now), now)


def _show_scores(now: Lab) -> pd.DataFrame | None:
    pinned = _pinned(now)
    scored = [(each.name, lab.sweep(), lab.k) for each, lab in pinned if isinstance(lab, Lab)]
    answer = "No pinned attempt can be scored." if pinned and not scored else compare.attempts(scored)
    blocks.lead(answer, compare.looks(state.visit().work.looks))
    pin_button(primary=True)
    if not pinned:
        return None
    table = _table(pinned, now)
    blocks.table(table.drop(columns="why", errors="ignore"), "Pinned attempts", scores=["score"])
    for attempt, why in pinned:
        if isinstance(why, str):
            st.warning(md(f"{attempt.name} cannot be scored. {why}"))
    blocks.note("Scores are cross-validated. Attempts on the same rows and folds are compared fold by fold.")
    return table


def _pinned(now: Lab) -> _Pinned:
    return [(each, _scored(each, now)) for each in state.visit().work.attempts]


def _scored(attempt: Attempt, now: Lab) -> Lab | str:
    """On the same sample as `now`, and by its measure where the attempt's task has that."""
    try:
        data = loading.dataset_of(attempt)
        plan = replace(attempt.plan, max_train=now.plan.max_train, max_scored=now.plan.max_scored)
        measure = now.measure.name if data.task == now.data.task else attempt.measure
        lab = Lab(data, now.settings).set(spec=attempt.spec, plan=plan, k=attempt.k, measure=measure)
        lab.sweep()
    except KnnError as error:
        return str(error)
    return lab


def _table(pinned: _Pinned, now: Lab) -> pd.DataFrame:
    def row(attempt: Attempt, lab: Lab | str) -> dict[str, object]:
        if isinstance(lab, str):
            set_up = {"k": attempt.k, "model": sentences.short_model(attempt.spec)}
            return {"attempt": attempt.name, "against now": "cannot be scored", **set_up, "why": lab}
        sweep = lab.sweep()
        is_paired = lab is not now and (sweep.fingerprint, sweep.measure) == (now.sweep().fingerprint, now.measure)
        against = compare.in_brief(pairs.paired(lab, now)) if is_paired else "" if lab is now else "not comparable"
        return {
            "attempt": attempt.name,
            "measure": lab.measure.title,
            "score": sweep.score_at(sweep.capped(lab.k)),
            "against now": against,
            "k": sweep.capped(lab.k),
            "model": sentences.short_model(lab.spec),
            "columns": ", ".join([compare.columns(lab.data, now.data), *_origin(attempt, lab, present, now)]),
        }

    present = opening.attempt(state.visit(), "now")
    rows = [row(*each) for each in [*pinned, (present, now)]]
    return pd.DataFrame(rows, columns=list(rows[-1]) + ["why"] * any("why" in each for each in rows))


def _origin(attempt: Attempt, lab: Lab, present: Attempt, now: Lab) -> list[str]:
    """Where an attempt's rows come from, if the present ones come from elsewhere."""
    reading, present_reading = lab.data.table.reading, now.data.table.reading
    if reading.sheet and reading.sheet != present_reading.sheet:
        return [f"on the sheet {quoted(reading.sheet)}"]
    if attempt.simulation != present.simulation:
        return ["on another draw"]
    return ["with the file read in another way"] * (reading != present_reading)


def _pin() -> None:
    visit = state.visit()
    numbers = [int(each.name[1:]) for each in visit.work.attempts if each.name[1:].isdecimal()]
    try:
        visit.work.pin(opening.attempt(visit, f"#{max(numbers, default=0) + 1}"))
    except KnnError as error:
        visit.errors.append(str(error))
