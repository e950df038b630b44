"""The Choose k and Noise pages: the tutorials' figures, and sentences that follow their numbers."""

import json
import random
import re

import numpy as np
import pytest

import knn_core as knn
from knn_core.data.shapes import SHAPES
from knn_core.evaluation import ends, sweep
from knn_core.evaluation.corrupt import noise_kinds
from knn_core.tasks import task_of
from knn_ui.wording import choose_k, noise
from tests.ui.driving import click, go, open_page, run, table, text, visit


def shows(test, *figures):
    shown = text(test)
    assert [figure for figure in figures if figure not in shown] == [], shown


def lines(test, at=0):
    return {trace["name"]: trace for trace in json.loads(test.get("plotly_chart")[at].proto.spec)["data"]}


def test_choose_k_hides_the_test_score_until_it_is_revealed():
    test = open_page("choose_k")
    shows(test, "Use k = 22: about 97.6% right", "k = 1 overfits: 100.0%", "k = 99 underfits: 40.3%")
    shows(test, "with 0.9760, tied with k = 24 to 27 and 29", "0.9680", "k = 5 scores 0.9440", "weakest is k = 2")
    assert "Test rows" not in lines(test)
    click(test, "Use k = 22")
    for page in ("choose_k", "compare", "noise", "verdict"):
        assert not re.search(r"0\.9815|98\.1%", text(go(test, page)))
    assert "(test row)" in table(go(test, "data"), "The first rows").cultivar.tolist()
    shows(go(test, "choose_k", choose_k="luck"), "on the held-out rows", "stops being a fair test")
    shows(click(test, "Reveal the test rows"), "Over 30 shuffles", "on the test rows")
    shows(go(test, "choose_k", choose_k="best"), "53 of 54", "98.1%")
    assert round(lines(test)["Test rows"]["y"][21], 4) == 0.9815


def test_choose_k_at_each_k():
    test = open_page("choose_k")
    for k, figure in {1: "0.9197", 3: "0.9277", 10: "0.9437", 20: "0.9597", 30: "0.9677"}.items():
        shows(go(test, "choose_k", k=k), f"k = {k} scores {figure}")
        assert ("no larger than the number of classes" in text(test)) == (k <= 3)


def test_the_chosen_measure_is_the_only_one_and_its_baselines_follow_it():
    test = open_page("choose_k", data="rings", share=0.1, measure="balanced_accuracy", v=2)
    assert "accuracy" not in text(test).lower().replace("balanced accuracy", "")
    shows(test, "always guessing one class (50.0%)")
    shows(open_page("choose_k", data="diabetes"), "Use k = 12: RMSE about 56.25", "Linear regression scores 54.835")


def test_no_k_is_offered_where_none_beats_guessing():
    test = open_page("choose_k", data="checkerboard", spread=30, share=0.4, draw=0, k_max=30, v=2)
    shows(test, "No k up to 30 helps", "yet beats every k up to 30")
    assert not [button for button in test.button if "Use k" in button.label]


def test_a_score_past_the_bayes_limit_is_put_down_to_luck():
    test = open_page("choose_k", data="two_gaussians", rows=1000, share=0.05, v=2)
    shows(test, "expect no better than the Bayes limit, 84.1%", "luck of few rows: 89.5%")


def test_two_models_that_both_guess_are_not_ranked():
    curse = knn.curse_of_dimensions(knn.simulate("checkerboard"))
    assert "ahead of" in noise.race(curse, 0, "the line")
    assert "could be luck" in noise.race(curse, -1, "the line")


def test_a_tab_that_needs_a_truth_offers_one_for_the_same_task():
    test = click(open_page("choose_k", data="diabetes", choose_k="bias"), "Show them on simulated data")
    shows(test, "Noise adds 0.090")
    assert visit(test).source.key == "wave"


def test_a_split_by_time_has_no_luck_to_show():
    test = open_page("choose_k", data="diabetes", by="time", choose_k="luck")
    assert "no luck of the split" in text(test) and not test.get("plotly_chart")


def test_drawing_again_and_the_sliders_change_the_rows_and_keep_the_settings():
    test = open_page("data", data="arcs", k=9, rows=120)
    before = visit(test).loaded.data
    test.session_state["simulation_settings"] = True
    assert (visit(click(test, "Draw again")).loaded.data.X != before.X).all()
    test.session_state["simulation_settings"] = True
    next(slider for slider in run(test).sidebar.select_slider if slider.label == "Share of class B").set_value(0.1)
    assert visit(run(test)).loaded.data.class_counts == {"A": 108, "B": 12}
    assert (visit(test).settings.k, visit(test).source.simulation.seed) == (9, 1)


def test_noise_scores_by_cross_validation_until_asked():
    test = open_page("noise")
    shows(test, "cross-validated accuracy at k = 5 worsens from 94.4%")
    shown = table(click(test, "Score on the test rows"), "Score at each level")
    assert shown["k-NN"].tolist() == ["0.9630", "0.9630", "0.8713", "0.6907"]
    assert shown["± spread"].tolist() == ["0.0000", "0.0211", "0.0436", "0.0580"]
    shows(go(test, "noise", noise_chart="ks"), "the best k is", "Its cross-validated accuracy")


def test_the_cures_start_from_all_columns_whatever_the_model_keeps():
    test = open_page("noise", noise="cause", reduce="select", keep=4)
    shown = table(test, "Score at each level").astype(float)
    assert shown["all"].tolist() == table(open_page("noise"), "Score at each level")["k-NN"].astype(float).tolist()
    assert min(shown.selected.iloc[-1], shown.weighted.iloc[-1]) > 0.9 > shown["all"].iloc[-1]


def test_flipped_labels_become_noisy_targets_for_an_amount():
    shows(open_page("noise", data="diabetes", kind="label_flips"), "on the training targets, cross-validated RMSE")


def figures_in(sentence):
    """Those with a decimal point, in order, with percentages as shares."""
    found = re.findall(r"(-?[\d,]*\d\.\d+)(%?)", sentence)
    return [float(number.replace(",", "")) / (100 if percent else 1) for number, percent in found]


def near(*values):
    return pytest.approx(list(values), abs=6e-4, rel=6e-4)


def check_change(sentence, before, after, lower_is_better):
    if "stays at" in sentence:
        assert figures_in(sentence)[-1:] * 2 == near(before, after)
    else:
        assert figures_in(sentence)[-2:] == near(before, after)
        assert ("improves" if (after < before) == lower_is_better else "worsens") in sentence


def random_case(seed):
    rng = random.Random(seed)
    drawn = {"rows": rng.choice([12, 40, 150]), "noise": rng.choice([0, 0.3, 1, 30]), "balance": rng.choice([0.2, 0.5])}
    data = knn.simulate(rng.choice(list(SHAPES)), features=rng.choice([2, 4]), seed=seed, **drawn)
    spec = knn.ModelSpec(weights=rng.choice(["uniform", "distance"]), balance=rng.random() < 0.3)
    plan = knn.SplitPlan(seed=seed, folds=rng.choice([2, 5]), by=rng.choice(["rows", "rows", "time"]))
    return rng, (data, spec, plan), rng.choice(task_of(data).measures)


@pytest.mark.parametrize("seed", range(30))
def test_each_lead_sentence_agrees_with_its_numbers(seed):
    rng, setup, name = random_case(seed)
    sign = -1 if name in ("rmse", "mae") else 1
    swept = knn.sweep_k(*setup, measure=name)
    whole = ends.WholeRange.joining(swept.scores, ends.far_scores(*setup, len(swept.ks), measure=name))
    guessing = knn.score_rival(*setup, "constant", measure=name).best_score
    said, best = choose_k.best_k(swept, guessing), sign * max(sign * swept.scores)
    assert figures_in(said) == near(best, guessing) or 0 in (best, guessing)
    assert swept.scores[int(re.search(r"k = (\d+)", said)[1]) - 1] == pytest.approx(best)
    assert said.startswith("Use k") == (sign * (best - guessing) > 1e-9)

    own = sweep.sweep_training_rows(*setup, measure=name)
    said = choose_k.the_two_ends(swept, own, whole)
    assert "overfits" not in said or sign * own.scores[0] > sign * swept.scores[0] < sign * best
    assert "underfits" not in said or sign * whole.scores[-1] < sign * best
    assert "about as well" not in said or sign * whole.scores[-1] > min(sign * swept.scores[swept.plateau - 1]) - 1e-6
    depth = np.ptp(swept.scores[swept.plateau - 1])
    assert ("beats every k" in said) == (sign * (whole.scores[-1] - best) > depth + 1e-9 * abs(best))

    curve = knn.learning_curve(*setup, measure=name)
    if len(curve.sizes) > 1 and curve.best_scores[-2:].all():
        said, (before, after) = choose_k.more_data(curve), curve.best_scores[-2:]
        check_change(said, before, after, sign < 0)
        assert "still help" not in said or "improves" in said

    spoiled = knn.noise_curve(*setup, rng.choice(noise_kinds(setup[0])), None, 3, 1, score_on="cv", measure=name)
    if spoiled.grid.all():
        check_change(noise.effect(spoiled), *spoiled.mean[[0, -1]], sign < 0)
        middle = spoiled.grid[len(spoiled.levels) // 2]
        assert figures_in(noise.against_k(spoiled).partition("Its")[2])[:1] == near(sign * max(sign * middle))

    parts = knn.bias_variance(*setup[:2], 10, 5)
    said = choose_k.bias_and_variance(parts)
    assert f"least at k = {np.argmin(parts.bias2 + parts.variance) + 1}." in said
    for subject, values in (("variance", parts.variance), ("bias", parts.bias2)):
        assert f"{subject} {'falls' if values[-1] > values[0] else 'rises'}" not in said


@pytest.mark.parametrize("seed", range(4))
def test_the_sentences_on_dimensions_and_luck_agree_with_their_numbers(seed):
    _, setup, name = random_case(100 + seed)
    curse, sign = knn.curse_of_dimensions(*setup, draws=1, measure=name), -1 if name in ("rmse", "mae") else 1
    for at, (ours, theirs) in enumerate(zip(curse.knn, curse.linear, strict=True)):
        said = noise.race(curse, at, "the line")
        assert figures_in(said)[:2] == near(ours, theirs) or not (ours and theirs)
        assert ("behind" if sign * (ours - theirs) > 0 else "ahead") not in said
        assert abs(ours - theirs) > curse.margins[at] or not re.search("ahead|behind", said)
    luck = knn.split_luck(*setup, seeds=4, measure=name)
    said = figures_in(choose_k.split_luck(luck, curse.measure, "test rows"))
    assert [said[0], said[-1]] == near(min(luck.test_scores), max(luck.test_scores))


@pytest.mark.parametrize("k", [10, 11])
def test_large_data_is_searched_only_as_far_as_the_k_shown_yet_the_grid_has_every_k(k):
    digits = knn.load_sample("digits")
    test = open_page("noise", data="digits", kind="label_flips", k=k)
    expected = knn.noise_curve(digits, kind="label_flips", k=k, draws=3, score_on="cv")
    assert table(test, "Score at each level")["k-NN"].tolist() == [f"{each:.4f}" for each in expected.mean]
    grid = json.loads(go(test, "noise", noise_chart="ks").get("plotly_chart")[0].proto.spec)["data"][0]
    assert np.shape(grid["z"]) == (5, 50)
