"""On large data, an experiment first runs on a sample, says so, and offers the full run."""

import streamlit as st

from knn_core import KnnError
from knn_core.evaluation.budget import WORK, Estimate, Workload
from knn_core.evaluation.uncertainty import sampling_margin
from knn_core.phrases import quoted
from knn_ui.session import state, working
from knn_ui.session.lab import Lab
from knn_ui.wording.text import md, points

_LONG_WAITS = {3600: "an hour or more", 120: "minutes"}  # by the seconds that are expected


def affordable(lab: Lab, name: str, work: Workload | None = None) -> Lab:
    """The lab to run the experiment `name` in. Its work is that of `budget.WORK`, unless another is given.

    The name "test" is for the test rows' score, so that every page shows the same one.
    """
    lab, status = lab.set(max_train=None, max_scored=None), working.status()
    place, estimate = st.container(key=f"estimate {name}"), lab.estimate(work := work or WORK[name])
    status.expect(slow=estimate.is_slow)
    if estimate.is_exact:
        return lab
    scored = ("test rows", lab.sizes[1]) if name == "test" else ("training rows", estimate.all_rows)
    if not estimate.plan.max_train and estimate.scored_rows >= scored[1]:
        return lab
    wishes = state.visit().exact
    row = place.container(horizontal=True, vertical_alignment="center", border=True)
    if name in wishes:
        status.expect(exact=True)
        row.markdown("**Exact run**, on all rows.", width="stretch")
        row.button("Back to the estimate", key=f"cancel {name}", on_click=wishes.discard, args=(name,))
        return lab
    too_few = estimate.lacks and f"too few rows of {quoted(estimate.lacks)} to judge by"
    is_withheld = too_few and not work.is_routine  # the main pages must open
    about = f"**A first estimate.** {_what_it_lacks(lab, estimate, *scored)}"
    about += f" **That is {md(too_few)}.**" if too_few else ""
    row.markdown(("**No first estimate.**" if is_withheld else about) + _wait_for_all(estimate), width="stretch")
    row.button("Run on all rows", key=f"exact {name}", on_click=wishes.add, args=(name,))
    if is_withheld:
        raise KnnError(f"A sample that is quick enough would hold {too_few}. Run this on all rows.")
    return lab.set(plan=estimate.plan)


def _wait_for_all(estimate: Estimate) -> str:
    wait = next((words for least, words in _LONG_WAITS.items() if estimate.seconds_for_all > least), "")
    return f" All rows may take {wait}." if wait else ""


def _what_it_lacks(lab: Lab, estimate: Estimate, rows: str, total: int) -> str:
    scored = min(estimate.scored_rows, total)
    if estimate.plan.max_train:
        return (
            f"The model holds only {estimate.train_rows:,} of the {estimate.all_rows:,} training rows, and is scored "
            f"on {scored:,} {rows}. With all rows the scores will differ, and are often better."
        )
    margin = (
        f", which may move the score by {points(sampling_margin(scored, total))}"
        if lab.measure.is_share_of_rows
        else ""
    )
    return f"It scores a random {scored:,} of the {total:,} {rows}{margin}."
