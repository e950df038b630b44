"""On large data, an experiment first runs on a sample, says so, and offers the full run."""

from dataclasses import replace

import streamlit as st

from knn_core.evaluation.budget import Workload
from knn_ui.session import state, working
from knn_ui.session.lab import Lab
from knn_ui.wording.text import points


def affordable(lab: Lab, name: str, work: Workload, *, all_training_rows: bool = False) -> Lab:
    """The lab to run the experiment `name` in."""
    place, estimate = st.container(key=f"estimate {name}"), lab.estimate(work)
    if estimate is None:
        return lab
    wishes = state.visit().exact
    row = place.container(horizontal=True, vertical_alignment="center", border=True)
    if name in wishes:
        working.status().exact = True
        row.markdown("**Exact run**, on all rows.", width="stretch")
        row.button("Cancel, and show the estimate", key=f"cancel {name}", on_click=wishes.discard, args=(name,))
        return lab
    plan = replace(estimate.plan, max_train=None) if all_training_rows else estimate.plan
    fewer = (
        f" The model holds only {estimate.train_rows:,} of them, which tends to lower scores." if plan.max_train else ""
    )
    row.markdown(
        f"**A first estimate.** It scores {estimate.scored_rows:,} of about {estimate.all_rows:,} training rows, "
        f"which adds up to ±{points(estimate.margin)}.{fewer}",
        width="stretch",
    )
    row.button("Run on all rows", key=f"exact {name}", on_click=wishes.add, args=(name,))
    return lab.set(plan=plan)
