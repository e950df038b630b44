"""Is k-NN the right tool? Other models, on the same folds."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from knn_core import Comparison
from knn_core.evaluation.baselines import rival_rows
from knn_core.evaluation.budget import WORK
from knn_core.tasks import Rival
from knn_ui.charts.verdict import scores_side_by_side
from knn_ui.parts import blocks
from knn_ui.parts.controls import adopt_button
from knn_ui.parts.estimate import affordable
from knn_ui.session import working
from knn_ui.session.lab import Lab
from knn_ui.wording import compare, sentences

_ON_ALL_ROWS = replace(WORK["sweep"], holds_all_rows=True)  # on a sample, another model may win
_QUICK: tuple[Rival, ...] = "linear", "constant"


def show(whole: Lab) -> None:
    is_singly = whole.plan.scheme == "loo"
    lab = affordable(whole.set(scheme="kfold") if is_singly else whole, "sweep", _ON_ALL_ROWS)
    sweep, names = lab.sweep(), lab.task.rivals

    def against(rival: Rival) -> Comparison:
        return Comparison(sweep, lab.rival(rival), sweep.capped(lab.k), 1)

    pairs, answer = {rival: against(rival) for rival in _QUICK}, st.empty()
    so_far = None
    if not lab.is_small:
        working.status().let_others_go_first()
        known = compare.beside_rival(pairs["linear"], names["linear"])
        so_far = partial(blocks.lead_so_far, answer, known, "The forest is still growing.")
    with working.status().if_it_must_wait(so_far):
        pairs = {"forest": against("forest"), **pairs}
    with answer.container():
        blocks.lead(*compare.right_tool(pairs, names))
    scores = {"k-NN": pairs["linear"].scores[0]} | {
        names[each].capitalize(): pair.scores[1] for each, pair in pairs.items()
    }
    table = pd.DataFrame({"model": list(scores), lab.measure.name: list(scores.values())})
    blocks.chart(scores_side_by_side(scores, lab.measure, "cross-validated"), "k-NN beside other models", lambda: table)
    fewest, has_cutoff = rival_rows(lab.data, "forest"), lab.task.votes and lab.spec.cutoff is not None
    blocks.note(
        f"k-NN is your set-up: {sentences.short_model(lab.spec)}, {sentences.k_scored(sweep, lab.k)}.",
        f"The others are scikit-learn's, untuned, on the same folds{', with balanced classes' * lab.spec.balance}.",
        "They use k-NN's cut-off too, which may not suit them: remove it for an even contest." * has_cutoff,
        "These figures are by k-fold: leave-one-out would grow a forest for every row." * is_singly,
        f"To be quick, the forest is fitted on at most {fewest:,} rows." if fewest < lab.sizes[0] else "",
    )
    adopt_button("Find k-NN's best set-up", compare="setup", primary=False)
