"""Paired comparisons of the choices that go into a model."""

import streamlit as st

import knn_core as knn
from knn_core import Comparison
from knn_core.evaluation.budget import Workload
from knn_ui.charts import bars, curves, grids
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks, experiments
from knn_ui.parts.controls import adopt_button, setter, tabs
from knn_ui.parts.estimate import affordable
from knn_ui.parts.experiments import SCALING_NAMES, VOTE_NAMES
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session.lab import Lab
from knn_ui.wording import sentences
from knn_ui.wording.text import counted, points

GRID_K = 30


def test_scores(first: Lab, second: Lab, names: tuple[str, str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        reveal_button(first)
        if first.settings.reveal:
            sweeps = [(each.test_sweep(), each.k) for each in (first, second)]
            a, b = (sweep.score_at(sweep.capped(k)) for sweep, k in sweeps)
            ks = " and ".join(dict.fromkeys(str(sweep.capped(k)) for sweep, k in sweeps))
            st.markdown(f"On the test rows at k = {ks}, {names[0]} scores **{a:.4f}** and {names[1]} **{b:.4f}**.")


def scaling(lab: Lab) -> None:
    lab = affordable(lab, "scaling", Workload(searches=2.6, fits=2.8))
    pair, scaled = experiments.scaling_pair(lab), lab.set(scaling=lab.spec.scaling_when_on)
    blocks.lead(sentences.comparison(pair, SCALING_NAMES))
    test_scores(scaled, lab.set(scaling="none"), SCALING_NAMES)
    experiments.show_pair(pair, SCALING_NAMES)
    st.header("Which features decide the distance", anchor=False)
    experiments.show_distance_shares(lab)


def leak(lab: Lab) -> None:
    lab = affordable(lab.set(scaling=lab.spec.scaling_when_on), "leak", Workload(searches=2, fits=3))
    pair, names = (
        Comparison(lab.sweep(leak=True), lab.sweep(), lab.sweep().capped(lab.k)),
        ("a leaky scaler", "a sound one"),
    )
    blocks.lead(sentences.comparison(pair, names))
    st.warning(
        "The leaky scaler is fitted before the split, so it has seen the rows that it is scored on. "
        "However small the effect, it is a leak. It is used on this tab alone."
    )
    experiments.show_pair(pair, names)


def votes(lab: Lab) -> None:
    lab = affordable(lab, "votes", Workload(searches=2.6, fits=2.4))
    pair = experiments.vote_pair(lab)
    blocks.lead(sentences.comparison(pair, VOTE_NAMES))
    test_scores(lab.set(weights="uniform"), lab.set(weights="distance"), VOTE_NAMES)
    experiments.show_pair(pair, VOTE_NAMES)
    blocks.note("In weighted voting each neighbour counts 1/distance, so the nearest count most.")


def setup(lab: Lab) -> None:
    plain = lab.set(scaling="standard", metric="euclidean", weights="uniform")
    plan = affordable(plain, "setup", Workload(searches=120, fits=60)).plan
    plain, lab = plain.set(plan=plan), lab.set(plan=plan)
    grid = compute(knn.setup_grid, *plain.setup, GRID_K, measure=lab.measure.name)
    nested = compute(knn.nested_score, *plain.setup, GRID_K, measure=lab.measure.name)
    best, best_k, score = grid.ranking[0]
    blocks.lead(
        f"The best of {grid.scores.size:,} set-ups is {sentences.short_model(best)}, k = {best_k}, with {score:.4f}.",
        f"Picking the best of so many flatters it: picked afresh inside each fold, it scores {nested:.4f}.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spec, k, _ = st.selectbox(
            "Set-ups, best first",
            grid.ranking,
            format_func=lambda r: f"{r[2]:.4f} · {sentences.short_model(r[0])}, k = {r[1]}",
        )
        adopt_button("Use this set-up", spec=spec, k=k, disabled=(spec, k) == (lab.spec, lab.k))
    chosen, names = lab.set(spec=spec, k=k), ("this set-up", "yours")
    blocks.note(sentences.comparison(experiments.paired(chosen, lab), names))
    blocks.chart(grids.setup_grid(grid, lab.measure.label), "Every set-up against k", grid.to_frame)
    test_scores(chosen, lab, names)


def importance(lab: Lab) -> None:
    lab = affordable(lab, "importance", experiments.importance_work(lab))
    table = experiments.importance(lab)
    feature, drop, spread = table.iloc[0]
    size = "more" if drop > spread else "no more"
    blocks.lead(
        f"Shuffling “{feature}” costs the most: {points(max(drop, 0))}, which is {size} than its spread over folds."
    )
    blocks.chart(bars.importance_bars(table, lab.measure.label), "Permutation importance", lambda: table)
    blocks.note(
        "Each feature is shuffled in turn among the rows being scored. Features that repeat each other both look idle."
    )


def keep(lab: Lab) -> None:
    reduce = tabs("keep_by")
    lab = affordable(lab, "keep", Workload(searches=10, fits=40))
    kept = lab.keep_curve(reduce)
    names = (
        f"keeping {counted(kept.best_count, 'feature' if reduce == 'select' else 'component')}",
        "keeping all",
    )
    blocks.lead(sentences.comparison(kept.best_against_all, names))
    with st.container(horizontal=True):
        adopt_button(f"Keep {kept.best_count}", reduce=reduce, keep=kept.best_count)
        st.button("Keep all", on_click=setter(reduce="none"), disabled=lab.spec.reduce == "none")
    blocks.chart(
        curves.keep_curve(kept, f"{lab.measure.label}, cross-validated"),
        "Score against how many are kept",
        kept.to_frame,
    )
    blocks.note("What to keep is worked out afresh inside each fold, from that fold's training rows.")
    test_scores(lab.set(reduce=reduce, keep=kept.best_count), lab.set(reduce="none"), names)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Compare", anchor=False, width="stretch")
    tab = tabs("compare")
experiment = {"scaling": scaling, "leak": leak, "votes": votes, "setup": setup, "importance": importance, "keep": keep}
experiment[tab](labs.current())
