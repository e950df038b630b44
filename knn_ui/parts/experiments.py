"""Experiments that both a page and the lesson show."""

import pandas as pd
import streamlit as st

import knn_core as knn
from knn_core import Comparison
from knn_core.evaluation import features
from knn_core.evaluation.budget import Workload
from knn_ui.charts import curves
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, markup
from knn_ui.session.lab import Lab

SCALING_NAMES, VOTE_NAMES = ("scaled", "raw"), ("equal voting", "weighted voting")
_SMALL_CELLS = 20_000


def paired(first: Lab, second: Lab) -> Comparison:
    """Each at its own k, or at the largest that the folds allow."""
    ours, theirs = first.sweep(), second.sweep()
    return Comparison(ours, theirs, ours.capped(first.k), None if first.k == second.k else theirs.capped(second.k))


def scaling_pair(lab: Lab) -> Comparison:
    return paired(lab.set(scaling=lab.spec.scaling_when_on), lab.set(scaling="none"))


def vote_pair(lab: Lab) -> Comparison:
    return paired(lab.set(weights="uniform"), lab.set(weights="distance"))


def show_pair(pair: Comparison, names: tuple[str, str]) -> None:
    titles = names[0].capitalize(), names[1].capitalize()

    def numbers() -> pd.DataFrame:
        return pair.to_frame().set_axis(["k", *names], axis=1)

    blocks.chart(curves.pair_curves(pair, titles), f"{titles[0]} against {names[1]}", numbers)


def distance_shares(lab: Lab) -> pd.DataFrame:
    return compute(features.distance_shares, *lab.setup)


def show_distance_shares(lab: Lab) -> None:
    shares = distance_shares(lab)
    for column, meters in zip(st.columns([4, 3], gap="large"), markup.scaling_meters(shares), strict=True):
        column.html(meters)
    blocks.download("This table as CSV", "Range and share of the distance", lambda: shares)


def importance_work(lab: Lab) -> Workload:
    shuffles = min(len(lab.data.features), features.MOST_SHUFFLES)
    return Workload(searches=_repeats_for(lab) * shuffles, fits=shuffles / 3)


def importance(lab: Lab) -> pd.DataFrame:
    found = compute(
        knn.permutation_importance, *lab.setup, lab.reach, repeats=_repeats_for(lab), measure=lab.measure.name
    )
    return found.at(min(lab.k, found.k)).to_frame()


def _repeats_for(lab: Lab) -> int:
    return 3 if lab.data.X.size <= _SMALL_CELLS else 1
