"""Maps of amounts, and maps under every rule of the vote and every distance."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

import knn_core as knn
from benchmarks.maps import patch_agreement
from knn_core.maps.circle import circle_of
from knn_core.maps.explain import explain_spot
from knn_core.maps.frame import grid_positions
from knn_core.maps.paint import LinearPainter
from knn_core.maps.probes import probes_of
from knn_core.maps.sketch import AMOUNT, Sketch
from tests.ui.driving import SHARED_DATA

VIEWS = ["features", "pca", "lda", "unfolded"]


def amounts(features, rows=150):
    rng = np.random.default_rng(features)
    X = rng.normal(size=(rows, features))
    return knn.Dataset.from_arrays(X, np.sin(2 * X[:, 0]) + X[:, -1] + rng.normal(0, 0.2, rows), task="regression")


@pytest.fixture(scope="module")
def rare():
    rng = np.random.default_rng(1)
    y = rng.choice(3, 200, p=[0.6, 0.3, 0.1])
    return knn.Dataset.from_arrays(rng.normal(size=(200, 3)) + 0.7 * y[:, None], y)


def points_under(chart):
    return chart.painter.points_at(grid_positions(chart.xs, chart.ys))


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("spec", [knn.ModelSpec(), knn.ModelSpec(weights="distance"), knn.ModelSpec("manhattan")])
def test_every_pixel_of_an_amount_is_scikit_learns_mean(view, spec):
    chart = knn.decision_map(amounts(4), spec, view=view, k_max=12, resolution=40)
    for k in (1, 12):
        theirs = KNeighborsRegressor(k, weights=spec.weights, metric=spec.metric, algorithm="kd_tree")
        theirs.fit(chart.model.train, chart.model.targets)
        np.testing.assert_allclose(chart.predicted_at(k).ravel(), theirs.predict(points_under(chart)), atol=1e-9)


def test_one_feature_gives_the_step_curve_and_the_least_squares_line():
    data = amounts(1)
    chart = knn.decision_map(data, k_max=9, resolution=60)
    X, y = data.X[chart.model.rows], chart.model.targets
    assert chart.view.is_curve and chart.view.frame.y.title == data.target
    np.testing.assert_allclose(chart.predicted_at(9)[0], KNeighborsRegressor(9).fit(X, y).predict(chart.xs[:, None]))
    line = LinearPainter(chart.view).paint(np.array([1]), 60)[0, :, 0]
    np.testing.assert_allclose(line, LinearRegression().fit(X, y).predict(chart.xs[:, None]))
    why = explain_spot(chart.painter, chart.xs[30], 0, 9)
    assert why.predicted == pytest.approx(why.to_frame()[data.target].mean()) == chart.predicted_at(9)[0, 30]


def test_the_linear_rival_of_classes_is_logistic_regression(rare):
    chart = knn.decision_map(rare, view="pca", k_max=1, resolution=30)
    cells = LinearPainter(chart.view).paint(np.array([1]), 30)
    theirs = LogisticRegression().fit(chart.model.train, chart.model.targets).predict(points_under(chart))
    np.testing.assert_array_equal(chart.painter.cells.predicted(cells).ravel(), theirs)


def by_hand(labels, everyone, spec):
    """One vote, from the labels of the neighbours, nearest first."""
    votes = np.bincount(labels, minlength=3) / (np.bincount(everyone) if spec.balance else 1)
    if spec.cutoff is not None:
        if votes[2] / votes.sum() >= spec.cutoff:
            return 2
        votes[2] = -1
    leaders = np.flatnonzero(votes == votes.max())
    return next(label for label in labels if label in leaders) if spec.ties == "nearest" else leaders[0]


@pytest.mark.parametrize("view", ["pca", "unfolded"])
@pytest.mark.parametrize("rule", [{"ties": "nearest"}, {"balance": True}, {"cutoff": 0.2}])
def test_the_map_follows_the_rule_of_the_vote(rare, view, rule):
    spec = knn.ModelSpec(**rule)
    chart, plain = (knn.decision_map(rare, each, view=view, k_max=4, resolution=36) for each in (spec, knn.ModelSpec()))
    targets = chart.model.targets
    nearest = targets[cdist(points_under(chart), chart.model.train).argsort(axis=1)[:, :4]]
    assert chart.classes_at(4).ravel().tolist() == [by_hand(labels, targets, spec) for labels in nearest]
    assert (chart.classes_at(4) != plain.classes_at(4)).any()


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("space", [{"metric": "gower"}, {"learn": "weights"}, {"learn": "nca"}])
def test_the_map_follows_the_distance(mixed, view, space):
    chart = knn.decision_map(mixed, knn.ModelSpec(**space), view=view, k_max=1, resolution=20)
    distances = cdist(points_under(chart), chart.model.train, "cityblock" if "metric" in space else "euclidean")
    np.testing.assert_array_equal(chart.classes_at(1).ravel(), chart.model.targets[distances.argmin(axis=1)])


@pytest.mark.parametrize("name", ["credit-g.arff", "glass.data", "../more-data/insurance.csv"])
def test_the_default_map_holds_under_whole_markers_on_real_files(name):
    if not (SHARED_DATA / name).exists():
        pytest.skip("the public sample files are not beside this checkout")
    chart = knn.decision_map(knn.load_dataset(SHARED_DATA / name), k_max=25, resolution=240)
    assert min(patch_agreement(chart, k) for k in (1, 5, 25)) >= 0.95


def test_the_sheet_holds_on_pure_noise_and_uses_no_test_label():
    rng = np.random.default_rng(0)
    X, y, plan = rng.normal(size=(500, 10)), rng.integers(0, 4, 500), knn.SplitPlan(stratify=False)
    chart = knn.decision_map(knn.Dataset.from_arrays(X, y), plan=plan, k_max=25, resolution=240)
    assert chart.view.kind == "unfolded" and min(patch_agreement(chart, k) for k in (1, 5, 25)) >= 0.95
    y[chart.test_rows] = 0
    other = knn.decision_map(knn.Dataset.from_arrays(X, y), plan=plan, k_max=25, resolution=240)
    np.testing.assert_array_equal(other.cells, chart.cells)


def test_the_neighbours_that_follow_the_pointer_are_the_true_ones():
    data = knn.load_sample("moons")
    chart = knn.decision_map(data, knn.ModelSpec(scaling="none"), k_max=60, resolution=40)
    for probes in probes_of(chart.painter, chart.ks, 250):
        order = cdist(probes.positions, data.X[chart.model.rows]).argsort(axis=1)
        np.testing.assert_array_equal(probes.neighbors, order[:, : probes.neighbors.shape[1]])
    assert probes.neighbors.shape[1] == 60


@pytest.mark.parametrize(("metric", "name"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
def test_the_circle_is_one_of_equal_distance_and_only_where_it_is_true(wine, metric, name):
    chart = knn.decision_map(knn.load_sample("moons"), knn.ModelSpec(metric), k_max=1, resolution=4)
    rim = chart.view.lift(circle_of(chart.painter).outline * chart.view.frame.size)
    distances = cdist(rim, chart.view.lift(np.zeros((1, 2))), name)
    np.testing.assert_allclose(distances, distances[0, 0])
    assert circle_of(knn.decision_map(wine, view="pca", k_max=1, resolution=4).painter) is None


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("refit", [False, True])
def test_what_if_with_nothing_edited_is_the_same_answer(mixed, view, refit):
    chart = knn.decision_map(mixed, view=view, k_max=5, resolution=5, refit=refit)
    for x, y in grid_positions(chart.xs, chart.ys):
        why = explain_spot(chart.painter, x, y, 5)
        assert why.with_values(why.values).rows.tolist() == why.rows.tolist()


def test_a_row_does_not_vote_for_itself_in_what_if(wine):
    why = knn.explain_row(knn.final_model(wine), 7, 5)
    assert 7 not in why.with_values(why.values * 1.001).rows
    assert 7 in knn.explain_values(why.model, why.values * 1.001, 5).rows


def test_months_stand_in_the_calendars_order_and_dates_are_dates():
    months = np.resize(["sep", "jan", "dec", "apr"], 40)
    days = pd.date_range("2021-01-01", periods=40)
    frame = pd.DataFrame({"month": months, "day": days, "kind": np.resize(list("aab"), 40)})
    data = knn.load_dataset(frame.to_csv(index=False).encode(), target="kind", use=["day"])
    axes = knn.decision_map(data, view="features", features=["month", "day"], resolution=8).view.frame
    assert axes.x.bands == ("jan", "apr", "sep", "dec") and axes.y.kind == "date"


def test_a_sketch_holds_classes_or_an_amount():
    curve = Sketch().add(1, 2, AMOUNT).add(3, 4, AMOUNT)
    assert curve.is_dataset and curve.to_csv() == b"x,y\n1.00,2.00\n3.00,4.00\n"
    with pytest.raises(knn.KnnError, match="not both"):
        curve.add(5, 5, "A")
