"""The score against k, and why it has that shape."""

import streamlit as st

import knn_core as knn
from knn_core.evaluation import bias, growth
from knn_core.evaluation.budget import WORK
from knn_core.evaluation.timing import fresh_prediction_times, prediction_times
from knn_core.phrases import quoted
from knn_core.spec import K
from knn_ui.charts import choose_k as charts
from knn_ui.jobs.cache import compute
from knn_ui.parts import blocks
from knn_ui.parts.controls import adopt_button, control, measure_control, title_and_tabs
from knn_ui.parts.curves.k_curve import k_curves, show_k_curve
from knn_ui.parts.curves.luck import split_luck
from knn_ui.parts.data.simulation import offer_a_truth
from knn_ui.parts.estimate import affordable
from knn_ui.parts.reveal import reveal_button
from knn_ui.session import lab as labs
from knn_ui.session.lab import Lab
from knn_ui.wording import choose_k as words
from knn_ui.wording import verdict
from knn_ui.wording.text import md


def best_k(whole: Lab) -> None:
    lab = affordable(whole, "sweep")
    answer = st.container(gap=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        buttons = st.container(horizontal=True, width="stretch")
        measure_control(lab, again=True, width=175)
        control("k_axis", width=165)
        control("k_max", width=90)
    sweep, guessing = lab.sweep(), None if lab.plan.max_train else lab.rival("constant").best_score
    with buttons:
        if words.helps(sweep.best_score, guessing, lab.measure):
            adopt_button(f"Use k = {sweep.best_k}", k=sweep.best_k, disabled=lab.k == sweep.best_k)
        reveal_button(lab)
    with answer:
        blocks.lead(words.best_k(sweep, guessing, lab.data.truth))
    found = k_curves(lab)  # the slower part, so the answer does not wait for it
    answer.container(key="ends").markdown(md(words.the_two_ends(sweep, found.training, found.whole)))
    show_k_curve(lab)
    if lab.settings.reveal:
        tested = affordable(whole, "test")
        blocks.lead(verdict.on_test(tested.evaluation(), lab.measure), key="_test")
    blocks.note(
        *words.about_the_sweep(sweep, lab.k, max(lab.reach, lab.settings.k_max), found.linear),
        words.further_out(sweep, found.whole, guessing),
    )
    if lab.data.truth and found.fresh is not None:
        blocks.note(words.against_the_truth(lab.measure, found.fresh, sweep.best_k, lab.data.truth))
    if lab.k <= len(lab.data.classes):
        st.warning(f"k = {lab.k} is no larger than the number of classes, so each neighbour could vote differently.")
    is_quick = not (lab.spec.learns or lab.split.splitter.forward) and whole.estimate(WORK["luck"]).is_exact
    if lab.settings.reveal and is_quick:
        blocks.note(words.split_luck(split_luck(lab), lab.measure, "test rows"))


def bias_and_variance(lab: Lab) -> None:
    meanings = (
        "Variance is how much a prediction changes from one training set to the next. Bias is how far the average "
        "prediction lies from the truth. Noise is what no model can predict."
    )
    if lab.data.truth is None:
        blocks.lead("Bias and variance can be measured only where the truth is known, as it is for simulated data.")
        offer_a_truth(lab, "Show them on simulated data", primary=True)
        blocks.note(meanings)
        return
    rows = max(lab.sizes[0], bias.FEWEST_ROWS)
    k_max, draws = bias.affordable_size(lab.data, lab.spec, rows, lab.reach)
    parts = compute(knn.bias_variance, lab.data, lab.spec, k_max, draws, rows=rows, seed=lab.plan.seed)
    blocks.lead(words.bias_and_variance(parts))
    chart = charts.error_parts(parts, lab.k, f"Squared error{' of the vote share' * lab.task.votes}, on fresh rows")
    blocks.chart(chart, "Bias and variance against k", parts.to_frame)
    share = "".join(
        f"They are those of {quoted(name)}'s share of the vote, before any balancing or cut-off."
        for name in lab.data.classes[1:]
    )
    blocks.note(meanings, share, f"Measured over {parts.draws} fresh training sets of {parts.rows:,} rows.")


def more_data(lab: Lab) -> None:
    truth, name = lab.data.truth, lab.measure.name
    if truth:
        found = compute(growth.fresh_learning_curve, lab.data, lab.spec, lab.reach, measure=name)
        rows, limits = "on fresh rows", growth.limits(truth, lab.measure)
        blocks.lead(words.towards_the_limit(found, truth))
    else:
        lab = affordable(lab, "more data")
        found = compute(knn.learning_curve, *lab.setup, lab.reach, measure=name)
        rows, limits = "by cross-validation", {}
        blocks.lead(words.more_data(found))
    scores, times = st.columns([5, 3], gap="medium")
    with scores:
        chart = charts.growth(found, lab.k, f"{lab.measure.label} {rows}", limits)
        blocks.chart(chart, "Score against training rows", found.to_frame)
        if truth:
            blocks.note(words.limits(found, truth))
        else:
            blocks.note("Each fold's training rows are thinned at random. The rows that are scored stay the same.")
            offer_a_truth(lab, "See the limits on simulated data")
    with times:
        table = compute(fresh_prediction_times if truth else prediction_times, *lab.setup, K)
        blocks.chart(charts.prediction_time(table), "Prediction time against training size", lambda: table)
        blocks.note(words.prediction_time(table))


def luck(lab: Lab) -> None:
    if lab.split.splitter.forward:
        blocks.lead(words.no_luck_in_time(lab.split))
        return
    lab, on_test = affordable(lab, "luck"), lab.settings.reveal
    found, rows = split_luck(lab, on_test=on_test), "test rows" if on_test else "held-out rows"
    blocks.lead(words.split_luck(found, lab.measure, rows))
    blocks.chart(charts.luck_dots(found, lab.measure, rows), "Best k and its score for each seed", found.to_frame)
    with st.container(horizontal=True, vertical_alignment="center"):
        if not on_test:
            blocks.note(
                "Only the training rows are shuffled and split here. Using all rows reveals the test score: settle "
                "on k and the model first, or it stops being a fair test."
            )
        elif lab.data.tested is not None:
            blocks.note("The test rows were chosen with the data, so only the folds are shuffled.")
        reveal_button(lab)


lab = labs.current()
tab = title_and_tabs("Choose k", "choose_k")
{"best": best_k, "bias": bias_and_variance, "more": more_data, "luck": luck}[tab](lab)
