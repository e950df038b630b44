"""Two leaks: one that makes skill out of nothing, and one that hides."""

import streamlit as st

from knn_core import Comparison
from knn_core.evaluation import leaks
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.estimate import affordable
from knn_ui.session.lab import Lab
from knn_ui.wording import compare


def show(whole: Lab) -> None:
    pair = compute(leaks.selection_leak, whole.plan.seed)
    pair = Comparison(pair.first, pair.second, pair.first.capped(whole.k))
    blocks.lead(*compare.selection_leak(pair))
    pairs.show_pair(pair, ("picked before the folds", "picked inside each fold"))
    blocks.note("This experiment has its own random data, drawn from the seed. The app always picks inside each fold.")

    st.header("A quieter leak, on your data", anchor=False)
    lab = affordable(pairs.scaled_and_raw(whole)[0], "leak")
    sound, names = lab.sweep(), ("a leaky scaler", "a sound one")
    pair = Comparison(lab.sweep(leak=True), sound, sound.capped(lab.k))
    blocks.lead(compare.comparison(pair, names), key="_scaler")
    pairs.show_pair(pair, names)
    blocks.note(
        "The leaky scaler is fitted before the split, so it has seen the rows that it is scored on.",
        "It never sees their targets, so it gains little; but it is the same mistake. It is used on this tab alone.",
    )
