"""Simulated data and its experiments, against closed forms, counting and scikit-learn."""

import doctest
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import norm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.data import Choices
from knn_core.data.pixels import find_pixels
from knn_core.data.shapes import SHAPES
from knn_core.evaluation import bias, ends, fresh, growth, luck
from knn_core.loading import build_dataset, simulation

SPEC, PLAN = knn.ModelSpec(), knn.SplitPlan()


def scaled(model):
    return make_pipeline(StandardScaler(), model)


@pytest.mark.parametrize("module", [simulation, bias, growth])
def test_the_examples_run(module):
    results = doctest.testmod(module)
    assert results.attempted and not results.failed


@pytest.mark.parametrize(("noise", "balance"), [(1, 0.5), (0.5, 0.5), (2, 0.1)])
def test_two_clouds_have_their_closed_forms(noise, balance):
    truth = knn.simulate("two_gaussians", noise=noise, balance=balance).truth
    first, second, border = norm(-1, noise), norm(1, noise), noise**2 / 2 * math.log((1 - balance) / balance)
    bayes = (1 - balance) * first.sf(border) + balance * second.cdf(border)
    nearest = quad(lambda x: 2 / (1 / ((1 - balance) * first.pdf(x)) + 1 / (balance * second.pdf(x))), -14, 14)[0]
    assert truth.bayes_error == pytest.approx(bayes, abs=1e-6)
    assert 1 - truth.limit_scores(1)["accuracy"] == pytest.approx(nearest, abs=1e-6)
    assert 1 - truth.limit_scores(5001)["accuracy"] == pytest.approx(bayes, abs=1e-3)
    assert bayes < nearest < 1 - truth.bound_scores["accuracy"] == pytest.approx(2 * bayes * (1 - bayes), abs=1e-5)
    assert truth.predict(np.array([[border - 1e-6, 9], [border + 1e-6, -9]])).tolist() == [0, 1]


@pytest.mark.parametrize("name", SHAPES)
def test_a_truth_describes_the_rows_that_are_drawn_from_it(name):
    data = knn.simulate(name, rows=40_000, features=3, balance=0.3, seed=1)
    truth, misses = data.truth, data.truth.predict(data.X) - data.y
    error = np.abs(misses).mean() if data.classes else np.sqrt(np.square(misses).mean())
    assert error == pytest.approx(truth.bayes_error, abs=0.005)
    assert ((truth.bounds[:, 0] <= data.X) & (truth.bounds[:, 1] >= data.X)).mean() > 0.995
    if data.classes:
        assert data.class_counts == {"A": 28_000, "B": 12_000}
        assert np.polyfit(truth.mean(data.X), data.y, 1) == pytest.approx([1, 0], abs=0.02)
    else:
        assert truth.best_scores["r2"] == pytest.approx(1 - misses.var() / data.y.var(), abs=0.01)
        assert truth.best_scores["mae"] == pytest.approx(np.abs(misses).mean(), abs=0.005)


def test_more_features_keep_the_rows_and_another_seed_keeps_the_truth():
    narrow, wide, again = knn.simulate("arcs"), knn.simulate("arcs", features=9), knn.simulate("arcs", seed=1)
    assert (wide.X[:, :2] == narrow.X).all() and (wide.y == narrow.y).all()
    assert again.digest != narrow.digest and (again.truth.bounds == narrow.truth.bounds).all()


def test_the_truth_is_dropped_where_the_choices_make_it_untrue():
    table = knn.simulate("hills", features=4).table
    assert build_dataset(table, Choices(ignore=("x3",))).truth.draw(5, 0)[0].shape == (5, 3)
    for choices in (Choices(ignore=("x2",)), Choices(target="x1"), Choices(cut=3, task="classification")):
        assert build_dataset(table, choices).truth is None
    with pytest.raises(knn.KnnError, match="truth is known"):
        knn.bias_variance(knn.load_sample("wine"))


@pytest.mark.parametrize("wrong", [{"rows": 3}, {"features": 1}, {"noise": -1}, {"noise": math.nan}, {"balance": 1}])
def test_a_simulation_that_cannot_be_is_refused(wrong):
    with pytest.raises(knn.KnnError, match=f"{next(iter(wrong))} must be from"):
        knn.simulate("rings", **wrong)


@pytest.mark.parametrize(("name", "weights"), [("wave", "uniform"), ("mixture", "distance")])
def test_bias_and_variance_equal_a_scikit_learn_loop(name, weights):
    data, draws = knn.simulate(name, rows=60), 12
    parts, truth = knn.bias_variance(data, knn.ModelSpec(weights=weights), 9, draws), data.truth
    places, sets = truth.draw(bias.PLACES, (0, 2))[0], [truth.draw(60, (0, 4, draw)) for draw in range(draws)]
    for k in (1, 9):
        found = np.array([scaled(KNeighborsRegressor(k, weights=weights)).fit(*each).predict(places) for each in sets])
        assert parts.variance[k - 1] == pytest.approx(found.var(axis=0).mean())
        assert parts.bias2[k - 1] == pytest.approx(np.square(found.mean(axis=0) - truth.mean(places)).mean())


@pytest.mark.parametrize("name", ["wave", "two_gaussians"])
def test_the_parts_add_up_to_the_measured_error_and_variance_is_the_noise_over_k(name):
    parts = knn.bias_variance(knn.simulate(name, rows=200), k_max=30)
    assert parts.total == pytest.approx(parts.error, rel=0.03)
    assert parts.variance[:5] == pytest.approx(parts.noise / parts.ks[:5], rel=0.08)
    assert parts.bias2[-1] > 3 * parts.bias2[4]


def test_bias_grows_with_the_features():
    biases = [knn.bias_variance(knn.simulate("wave", features=n), k_max=5, draws=30).bias2[-1] for n in (1, 5, 20)]
    assert biases[0] < biases[1] / 5 < biases[2] / 10


def test_more_fresh_rows_approach_cover_and_harts_limits():
    curve = growth.fresh_learning_curve(knn.simulate("two_gaussians"), SPEC)
    assert 1 - curve.scores_at(1)[-4:].mean() == pytest.approx(0.2248, abs=0.008)
    assert 1 - curve.scores_at(49)[-4:].mean() == pytest.approx(0.1587, abs=0.008)


@pytest.mark.parametrize("by", ["rows", "blocks", "time"])
def test_the_learning_curve_ends_at_the_sweep(by):
    data, plan = knn.load_sample("diabetes"), knn.SplitPlan(by=by)
    curve = knn.learning_curve(data, SPEC, plan, measure="mae")
    assert curve.scores[-1] == pytest.approx(knn.sweep_k(data, SPEC, plan, measure="mae").scores)
    assert curve.best_scores[0] > curve.best_scores[-1] and np.isnan(curve.scores_at(40)[0])


def test_the_true_score_is_that_of_the_training_rows_model_on_fresh_rows():
    data = knn.simulate("rings")
    train = knn.split_rows(data).train
    model = scaled(KNeighborsClassifier(7)).fit(data.X[train], data.y[train])
    assert fresh.true_scores(data, SPEC, PLAN, 7)[-1] == model.score(*data.truth.draw(fresh.FRESH_ROWS, (0, 1)))


def test_the_range_of_k_ends_at_guessing_and_its_estimates_are_near_the_exact_scores():
    data = knn.simulate("wave", rows=1500)
    far, exact = ends.far_scores(data, SPEC, PLAN, 50), knn.sweep_k(data, k_max=840)
    assert len(far) > 2 and max(far) == 840
    assert far == pytest.approx({k: exact.score_at(k) for k in far}, rel=0.05)
    assert far[840] == pytest.approx(knn.baselines(data).mean(), rel=0.01)


def test_k_nn_wins_on_one_curved_feature_and_loses_by_twenty():
    data = knn.simulate("wave")
    curse, train = knn.curse_of_dimensions(data, draws=1).to_frame().set_index("features"), knn.split_rows(data).train
    scores = cross_val_score(LinearRegression(), data.X[train], data.y[train], scoring="neg_root_mean_squared_error")
    assert curse.linear[1] == pytest.approx(-scores.mean()) and curse.knn[1] == knn.sweep_k(data).best_score
    assert curse.knn[1] < curse.linear[1] and curse.knn[20] > curse.linear[20]
    assert round(curse.cube_edge[10], 2) == 0.63 and curse.nearest_over_farthest.is_monotonic_increasing


def test_luck_within_the_training_rows_never_reads_a_test_row():
    data, plan = knn.simulate("mixture"), replace(PLAN, stratify=False)
    is_test = np.isin(np.arange(data.n_rows), knn.split_rows(data, plan).test)
    other = data.changed(y=np.where(is_test, 1 - data.y, data.y), X=data.X + is_test[:, None])
    first, second = (luck.luck_within_training_rows(each, SPEC, plan, 9, seeds=3).to_frame() for each in (data, other))
    assert first.equals(second)


def test_pixels_are_found_by_their_values_and_keep_their_places():
    from sklearn.datasets import load_digits

    digits, rng = load_digits(), np.random.default_rng(0)
    data = knn.load_sample("digits")
    assert len(data.features) < 64  # blank corners are left out
    assert (find_pixels(data).pictures(data.X[:5]) == (digits.images[:5] * 255 / 16).round()).all()
    walks, shuffled = rng.normal(size=(200, 64)).cumsum(axis=1), digits.data[:, rng.permutation(64)]
    for X in (walks, rng.normal(size=(200, 100)), shuffled, digits.data[:, :60]):
        assert find_pixels(knn.Dataset.from_arrays(X, np.arange(len(X)) % 2)) is None
