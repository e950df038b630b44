"""Two set-ups, compared fold by fold."""

import pandas as pd
import streamlit as st

from knn_core import Comparison, Dataset, ModelSpec, SplitPlan
from knn_core.evaluation import features
from knn_ui.charts import compare as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, markup
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.session.lab import Lab
from knn_ui.session.replay import drawn_once
from knn_ui.wording import compare
from knn_ui.wording.text import md

SCALING_NAMES, VOTE_NAMES = ("scaled", "raw"), ("equal voting", "weighted voting")


def paired(first: Lab, second: Lab) -> Comparison:
    """Each at its own k, or at the largest that the folds allow."""
    ours, theirs = first.sweep(), second.sweep()
    return Comparison(ours, theirs, ours.capped(first.k), None if first.k == second.k else theirs.capped(second.k))


def scaled_and_raw(lab: Lab) -> tuple[Lab, Lab]:
    lab = lab.set(metric="manhattan") if lab.spec.metric == "gower" else lab  # Gower's distance always scales
    return lab.set(scaling=lab.spec.scaling_when_on), lab.set(scaling="none")


def equal_and_weighted(lab: Lab) -> tuple[Lab, Lab]:
    return lab.set(weights="uniform"), lab.set(weights="distance")


def show_pair(pair: Comparison, names: tuple[str, str]) -> None:
    titles = names[0].capitalize(), names[1].capitalize()

    def numbers() -> pd.DataFrame:
        return pair.to_frame().set_axis(["k", *names], axis=1)

    blocks.chart(charts.pair_curves(pair, titles), f"{titles[0]} against {names[1]}")
    with st.container(horizontal=True, vertical_alignment="center"):
        blocks.note(compare.to_four_decimals(pair, names), "Bands show the spread over the folds.")
        blocks.download("This table as CSV", f"{titles[0]} against {names[1]}", numbers)


def show_test_scores(first: Lab, second: Lab, names: tuple[str, str]) -> None:
    if first.settings.reveal:
        plan = affordable(first, "test").plan
        first, second = first.set(plan=plan), second.set(plan=plan)
    with st.container(horizontal=True, vertical_alignment="center"):
        reveal_button(first)
        if first.settings.reveal:
            st.markdown(md(compare.on_test(first.evaluation(), second.evaluation(), first.measure, names)))


def distance_shares(lab: Lab) -> pd.DataFrame:
    return compute(_shares_and_meters, *lab.setup)[0]


def show_distance_shares(lab: Lab) -> None:
    shares, meters = compute(_shares_and_meters, *lab.setup)
    _side_by_side(*meters)
    blocks.download("This table as CSV", "Range and share of the distance", lambda: shares)


def _shares_and_meters(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> tuple[pd.DataFrame, tuple[str, str]]:
    shares = features.distance_shares(data, spec, plan)
    return shares, markup.scaling_meters(shares)


@drawn_once
def _side_by_side(*meters: str) -> None:
    for column, each in zip(st.columns([4, 3], gap="large"), meters, strict=True):
        column.html(each)
