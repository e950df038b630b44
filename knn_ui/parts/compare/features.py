"""Which features matter, and how many are worth keeping."""

import pandas as pd
import streamlit as st

import knn_core as knn
from knn_core.evaluation import features
from knn_core.evaluation.budget import Workload
from knn_ui.charts import compare as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.controls import adopt_button, control
from knn_ui.parts.estimate import affordable
from knn_ui.session.lab import Lab
from knn_ui.wording import compare


def show(whole: Lab) -> None:
    # Leave-one-out would learn a distance for every row, at every number of features.
    lab = affordable(
        whole.set(scheme="kfold") if whole.plan.scheme == "loo" and whole.spec.learns else whole,
        "features",
        Workload.of_features(whole.data),
    )
    table = importance(lab)
    blocks.lead(compare.importance(table, lab.measure))
    blocks.chart(charts.importance_bars(table, lab.measure), "Permutation importance", lambda: table)
    blocks.note(
        "Each feature is shuffled in turn among the rows being scored, by cross-validation.",
        "Features that repeat each other both look idle.",
    )
    st.header("Keep fewer", anchor=False)
    _keep_fewer(lab)


def importance(lab: Lab) -> pd.DataFrame:
    repeats = features.repeats_for(lab.data)
    found = compute(knn.permutation_importance, *lab.setup, lab.short_reach, repeats=repeats, measure=lab.measure.name)
    return found.at(min(lab.k, found.k)).to_frame()


def _keep_fewer(lab: Lab) -> None:
    reduce = lab.settings.keep_by
    kept = lab.keep_curve(reduce)
    count, names = kept.best_count, (compare.keeping(kept), "keeping all")
    blocks.lead(compare.keep_fewer(kept, names), key="_keep")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        control("keep_by", width=230)
        if not kept.best_keeps_all:
            is_kept = (lab.spec.reduce, lab.spec.keep) == (reduce, count)
            adopt_button(f"Keep {count}", reduce=reduce, keep=count, disabled=is_kept)
        adopt_button("Keep all", reduce="none", disabled=lab.spec.reduce == "none", primary=False)
    if lab.spec.reduce != "none":
        st.success(f"The model now keeps {compare.kept_now(lab.spec)}.", icon=":material/check:")
    blocks.chart(charts.keep_curve(kept), "Score against how many are kept", kept.to_frame)
    shown = lab.spec.keep if lab.spec.reduce == "select" else count
    names_some = reduce == "select" and shown < len(lab.data.features)
    blocks.note(
        compare.best_features(compute(features.best_features, *lab.setup, shown)) if names_some else "",
        "Features are ranked one by one, which misses those that work only together." * (reduce == "select"),
        "What to keep is worked out afresh inside each fold, from that fold's training rows.",
    )
    pairs.show_test_scores(lab.set(reduce=reduce, keep=count), lab.set(reduce="none"), names)
