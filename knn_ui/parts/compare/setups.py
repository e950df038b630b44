"""One recommended set-up, and a closer look at each choice that goes into it."""

import streamlit as st

import knn_core as knn
from knn_core.evaluation import features
from knn_core.evaluation.budget import WORK, Estimate
from knn_core.evaluation.recommend import Recommendation, reach_of_search, worth_of_recommending
from knn_core.evaluation.unseen import sweep_unseen_rows
from knn_ui.charts import compare as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.compare import pairs
from knn_ui.parts.controls import adopt_button, control
from knn_ui.parts.estimate import affordable
from knn_ui.parts.map import maps
from knn_ui.session import working
from knn_ui.session.lab import Lab
from knn_ui.wording import compare, sentences
from knn_ui.wording.text import md


def show(whole: Lab) -> None:
    neutral = whole.set(scaling="standard", metric="euclidean", weights="uniform", learn="none", scheme="kfold")
    plain, answer = affordable(neutral, "setup"), st.empty()
    best, yours, sample = recommendation(plain), whole.set(plan=plain.plan), plain.plan.max_train
    so_far = None if whole.is_small else lambda: blocks.lead_so_far(answer, *compare.winner_so_far(best))
    with working.status().if_it_must_wait(so_far):
        checked = _on_unseen_rows(whole.set(spec=best.spec, k=best.k), whole, sample)
        pair = checked[0] if checked else pairs.paired(yours.set(spec=best.spec, k=best.k), yours)
    loses = pair.gain < 0
    with answer.container():
        blocks.lead(*compare.recommendation(best, whole.plan, on_sample=bool(sample), loses_to_yours=loses))
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Use the winner anyway" if loses else "Use this set-up"
        is_in_use = (best.spec, best.k) == (whole.spec, whole.k)
        adopt_button(label, spec=best.spec, k=best.k, disabled=is_in_use, primary=not loses)
        if not checked:
            blocks.note(compare.against_yours(pair))
    worth = st.container(key="worth")
    if checked:
        worth.markdown(md(compare.on_unseen_rows(*checked)))
    blocks.chart(charts.best_of_each_kind(best, on_sample=bool(sample)), "The best set-up of each kind")
    _look_closer(whole, yours, best)
    if not checked:
        working.status().let_others_go_first()
        worth.markdown(md(compare.worth_of_winning(plain.measure, nested_score(plain))))


def recommendation(lab: Lab) -> Recommendation:
    k_max = reach_of_search(lab.data, lab.spec)
    return compute(knn.recommend, *lab.setup, k_max, measure=lab.measure.name, nested=False)


def nested_score(lab: Lab) -> float | None:
    """Most of the work, so the rest of the page does not wait for it."""
    return compute(worth_of_recommending, *lab.setup, reach_of_search(lab.data, lab.spec), measure=lab.measure.name)


def _on_unseen_rows(winner: Lab, yours: Lab, sample: int | None) -> tuple[knn.Comparison, Estimate] | None:
    """A pick that was made on a sample needs no nested score, where enough other rows can judge it."""
    if not sample:
        return None
    larger = winner.set(scheme="kfold").estimate(WORK["sweep"])
    first, second = (
        compute(sweep_unseen_rows, lab.data, lab.spec, larger.plan, lab.k, sample=sample, measure=lab.measure.name)
        for lab in (winner, yours)
    )
    if first is None or second is None:
        return None
    return knn.Comparison(first, second, first.capped(winner.k), second.capped(yours.k)), larger


def _look_closer(whole: Lab, as_searched: Lab, best: Recommendation) -> None:
    control("detail", width=320)
    if whole.settings.detail == "grid":
        _every_setup(as_searched, best)
        return
    lab = affordable(whole, "sweep")
    if as_searched.plan.max_scored and not lab.plan.max_scored:
        blocks.note("From here on, all training rows are used and scored.")
    {"scaling": _scaling, "votes": _votes, "learned": _learned}[whole.settings.detail](lab)


def _scaling(lab: Lab) -> None:
    both = pairs.scaled_and_raw(lab)
    _show_both(both, pairs.SCALING_NAMES)
    with st.container(horizontal=True):
        for each, label in zip(both, ("Use scaled features", "Use raw features"), strict=True):
            adopt_button(label, spec=each.spec, disabled=each.spec == lab.spec, primary=False)
    st.header("Which features decide the distance", anchor=False)
    pairs.show_distance_shares(lab)


def _votes(lab: Lab) -> None:
    _show_both(pairs.equal_and_weighted(lab), pairs.VOTE_NAMES)
    blocks.note("In weighted voting each neighbour counts 1/distance, so the nearest count most.")


def _learned(lab: Lab) -> None:
    control("learned_by", width=320)
    after, before = lab.set(learn=lab.settings.learned_by), lab.set(learn="none")
    _show_both((after, before), ("the learned distance", "the plain one"))
    adopt_button("Use the learned distance", learn=after.spec.learn, disabled=after.spec == lab.spec, primary=False)
    st.header("What was learned", anchor=False)
    weights = compute(features.learned_weights, *after.setup)
    blocks.chart(charts.learned_weights(weights), "Learned weights", lambda: weights)
    st.header("The map before and after", anchor=False)
    _maps(before, after)


def _every_setup(lab: Lab, best: Recommendation) -> None:
    blocks.chart(charts.setup_grid(best.grid), "Every set-up against k", best.to_frame)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spec, k, _ = st.selectbox(
            "Set-ups, best first",
            best.grid.ranking,
            format_func=lambda entry: f"{entry[2]:.4f} · {sentences.short_model(entry[0])}, k = {entry[1]}",
        )
        adopt_button("Use that one", spec=spec, k=k, disabled=(spec, k) == (lab.spec, lab.k), primary=False)
    pairs.show_test_scores(lab.set(spec=spec, k=k), lab, ("that set-up", "yours"))


def _show_both(both: tuple[Lab, Lab], names: tuple[str, str]) -> None:
    pair = pairs.paired(*both)
    blocks.lead(compare.comparison(pair, names), key="_detail")
    pairs.show_pair(pair, names)
    pairs.show_test_scores(*both, names)


def _maps(before: Lab, after: Lab) -> None:
    before = affordable(before.set(refit=False), "map")
    after = before.set(spec=after.spec)
    maps.pair_of_maps(before, "learned", (maps.panel(before, title="Before"), maps.panel(after, title="After")))
