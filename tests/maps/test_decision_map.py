import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.manifold import trustworthiness
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.maps.decision_map import k_ladder
from knn_core.maps.explain import explain_spot
from knn_core.maps.frame import grid_positions
from knn_core.maps.paint import Painter
from knn_core.maps.runs import run_lengths
from knn_core.maps.sketch import Sketch
from knn_core.model import fit_model
from tests import oracles

SPEC, PLAN = knn.ModelSpec(), knn.SplitPlan()


def pixels(chart):
    return grid_positions(chart.xs, chart.ys)


@pytest.mark.parametrize("view", ["features", "pca", "lda", "unfolded"])
@pytest.mark.parametrize(
    "spec", [SPEC, knn.ModelSpec(weights="distance"), knn.ModelSpec("manhattan", "minmax"), knn.ModelSpec("cosine")]
)
def test_every_pixel_is_scikit_learns_prediction_there(mixed, view, spec):
    X, _, y, _ = oracles.split(mixed)
    chart = knn.decision_map(mixed, spec, view=view, resolution=75)
    # Ours puts a category's gap column first, scikit-learn last.
    train = oracles.preprocessing(mixed, spec.scaling).fit_transform(X)[:, [0, 1, 2, 3, 7, 4, 5, 6]]
    points = chart.view.lift(pixels(chart))
    for k in (1, 4, 30):
        theirs = oracles.classifier(spec, k).fit(train, y)
        np.testing.assert_array_equal(chart.classes_at(k).ravel(), theirs.predict(points))
    shares = np.sort(theirs.predict_proba(points))
    np.testing.assert_allclose(chart.shares_at(30).ravel(), shares[:, -1], atol=1 / 59)
    np.testing.assert_array_equal(chart.ties_at(30).ravel(), shares[:, -1] == shares[:, -2])


@pytest.mark.parametrize(("rows", "features"), [(40, 2), (9000, 2), (3000, 30)])
def test_the_pca_plane_and_its_refit_from_scikit_learn_alone(rows, features):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, features)) @ rng.normal(size=(features, features))
    data = knn.Dataset.from_arrays(X, np.digitize(X[:, 0] + rng.normal(size=rows), [-1, 1]))
    X, _, y, _ = oracles.split(data)
    X = StandardScaler().fit_transform(X)
    pca, oracle = PCA(2).fit(X), oracles.classifier(SPEC, 15)
    full, refit = (knn.decision_map(data, view="pca", k_max=15, resolution=130, refit=flag) for flag in (False, True))
    np.testing.assert_array_equal(
        full.classes_at(15).ravel(), oracle.fit(X, y).predict(pca.inverse_transform(pixels(full)))
    )
    np.testing.assert_array_equal(refit.classes_at(15).ravel(), oracle.fit(pca.transform(X), y).predict(pixels(refit)))


@pytest.mark.parametrize("axes", [("c", "d"), ("shade", "a"), ("b",)])
def test_a_slice_holds_the_other_features_at_typical_values(mixed, axes):
    X, _, y, _ = oracles.split(mixed)
    chart = knn.decision_map(mixed, view="features", features=axes, k_max=5, resolution=40)
    rows = np.tile(np.nanmedian(X, axis=0), (1600, 1))
    rows[:, 4] = np.bincount(X[~np.isnan(X[:, 4]), 4].astype(int)).argmax()
    for name, values in zip(axes, pixels(chart).T, strict=False):
        rows[:, mixed.features.index(name)] = (
            np.array([np.nan, 0, 1, 2])[values.round().astype(int)] if name == "shade" else values
        )
    np.testing.assert_array_equal(chart.classes_at(5).ravel(), oracles.pipeline(mixed).fit(X, y).predict(rows))


def test_a_second_model_is_painted_on_the_same_surface(wine):
    X, _, y, _ = oracles.split(wine)
    chart, raw = knn.decision_map(wine, view="lda", resolution=40), knn.ModelSpec(scaling="none")
    borrowed = chart.view.showing(fit_model(wine, raw, chart.model.rows))
    cells = Painter(borrowed, False).paint(chart.ks, 40)
    rows = StandardScaler().fit(X).inverse_transform(chart.view.lift(pixels(chart)))
    np.testing.assert_array_equal(cells[:, :, 4].ravel() % 1024, oracles.classifier(raw, 5).fit(X, y).predict(rows))


@pytest.mark.parametrize("name", ["wine", "penguins", "breast_cancer", "digits"])
def test_the_default_view_agrees_with_the_model(name):
    data = knn.load_sample(name)
    chart = knn.decision_map(data, k_max=5, resolution=250)
    columns, rows = (
        np.abs(axis[:, None] - chart.test_positions[:, i]).argmin(axis=0) for i, axis in enumerate((chart.xs, chart.ys))
    )
    counted = (chart.classes_at(5)[rows, columns] == knn.evaluate(data).predictions[: len(rows)]).mean()
    assert chart.agreement_at(5) == pytest.approx(counted)
    assert counted >= 0.95


def test_two_classes_get_a_plane_whose_first_axis_is_the_discriminant():
    data = knn.load_sample("breast_cancer")
    chart = knn.decision_map(data, view="lda", resolution=10)
    model, positions = chart.model, chart.view.place_rows(chart.model.rows)
    theirs = LinearDiscriminantAnalysis().fit_transform(model.train, model.targets)[:, 0]
    assert abs(np.corrcoef(positions[:, 0], theirs)[0, 1]) > 0.999
    assert abs(np.corrcoef(positions.T)[0, 1]) < 1e-6


def test_the_unfolded_sheet_keeps_neighbours_together():
    view = knn.decision_map(knn.load_sample("digits"), view="unfolded", k_max=1, resolution=2).view
    assert trustworthiness(view.landmarks, view.spots) > 0.95


def test_unlike_ranges_get_the_same_pixels_and_padding():
    X = np.random.default_rng(0).uniform([0.01, 15_000], [0.25, 150_000], (200, 2))
    chart = knn.decision_map(knn.Dataset.from_arrays(X, X[:, 0] > 0.1), resolution=50)
    assert chart.classes_at(5).shape == (50, 50)
    np.testing.assert_allclose(chart.view.frame.size / np.ptp(X, axis=0), 1.15, atol=0.04)


@pytest.mark.parametrize("view", ["features", "lda", "unfolded"])
@pytest.mark.parametrize("refit", [False, True])
def test_a_spots_explanation_is_the_vote_that_painted_it(mixed, view, refit):
    chart = knn.decision_map(mixed, view=view, k_max=7, resolution=12, refit=refit)
    for (x, y), colour in zip(pixels(chart), chart.classes_at(7).ravel(), strict=True):
        assert np.bincount(mixed.y[explain_spot(chart.painter, x, y, 7).rows]).argmax() == colour


def test_a_rows_explanation_lists_its_true_neighbours(wine):
    split = knn.split_rows(wine, PLAN)
    model, scaled = fit_model(wine, SPEC, split.train), StandardScaler().fit(wine.X[split.train]).transform(wine.X)
    for row, skip in ((split.test[0], 0), (split.train[0], 1)):
        squares = (scaled[split.train] - scaled[row]) ** 2
        order = np.argsort(squares.sum(axis=1))[skip : skip + 5]
        why = knn.explain_row(model, row, 5)
        assert why.rows.tolist() == split.train[order].tolist()
        assert why.to_frame().proline.tolist() == wine.X[why.rows, -1].tolist()
        shares = (squares[order] / squares[order].sum(axis=1, keepdims=True)).mean(axis=0)
        np.testing.assert_allclose(why.distance_shares().set_index("feature").share[list(wine.features)], shares)


def test_runs_unpack_to_the_same_cells(wine):
    cells = knn.decision_map(wine, resolution=33, k_max=9).cells
    starts, lengths, values = run_lengths(cells)
    np.testing.assert_array_equal(np.repeat(values, lengths).reshape(9, 33, 33), cells.transpose(2, 0, 1))
    assert np.add.reduceat(lengths, starts[:-1]).tolist() == [33 * 33] * 9


def test_the_ladder_reaches_all_rows_on_small_data_only():
    assert k_ladder(124)[:50].tolist() == list(range(1, 51)) and k_ladder(124)[-1] == 124
    assert k_ladder(5000, [73])[-2:].tolist() == [50, 73]


def test_a_sketch_is_edited_and_undone():
    sketch = Sketch().add(1, 1, "A").add(5, 5, "B")
    assert sketch.relabel(1.2, 1.1, "C").points == ((1, 1, "C"), (5, 5, "B"))
    assert sketch.remove(5, 5.1).points == ((1, 1, "A"),)
    assert sketch.remove(9, 9) is sketch
    assert sketch.remove(5, 5).undo().undo().points == ((1, 1, "A"),)
