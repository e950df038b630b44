"""Regression, beside scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.evaluation.corrupt import noise_kinds, spoil
from knn_core.evaluation.extrapolation import extrapolation

SCORING = {"rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error", "r2": "r2"}


def amounts(rows=300, seed=0, shift=0.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 4)) * [1, 10, 100, 0.1]
    return knn.Dataset.from_arrays(
        X, shift + 3 * X[:, 0] + np.sin(X[:, 1] / 5) + rng.normal(size=rows), task="regression"
    )


def split(data):
    return train_test_split(data.X, data.y, test_size=0.3, random_state=0)


def theirs(k, *steps, **settings):
    return make_pipeline(StandardScaler(), *steps, KNeighborsRegressor(k, **settings))


def test_the_samples_figures():
    data = knn.load_sample("diabetes")
    sweep, tested = knn.sweep_k(data), knn.evaluate(data, k=12)
    assert (sweep.best_k, *sweep.scores[[0, 4, 11]].round(3)) == (12, 77.544, 59.849, 56.247)
    assert round(knn.baselines(data).linear(), 3) == 54.835
    assert [tested.score(name) for name in SCORING] == pytest.approx([57.413, 45.975, 0.3539], abs=5e-4)


@pytest.mark.parametrize("measure", SCORING)
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_the_sweep_and_its_baselines(measure, weights):
    data = amounts(shift=1e9)  # far from zero, where sums of squares lose their precision
    X, _, y, _ = split(data)
    sweep, rivals = knn.sweep_k(data, knn.ModelSpec(weights=weights), measure=measure), knn.baselines(data)

    def folds(model):
        return sweep.measure.merit(cross_val_score(model, X, y, scoring=SCORING[measure]))

    for k in (1, 4, 50):
        np.testing.assert_allclose(sweep.fold_scores_at(k), folds(theirs(k, weights=weights)), rtol=1e-5)
    assert rivals.mean(measure) == pytest.approx(folds(DummyRegressor()).mean(), abs=1e-5)
    assert rivals.linear(measure) == pytest.approx(folds(LinearRegression()).mean(), rel=1e-5)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_predictions(metric):
    data, spec = amounts(), knn.ModelSpec(metric, weights="distance", reduce="select", keep=3)
    X, X_test, y, _ = split(data)
    model = theirs(7, SelectKBest(f_regression, k=3), metric=metric, weights="distance").fit(X, y)
    np.testing.assert_allclose(knn.evaluate(data, spec, k=7).predictions, model.predict(X_test), rtol=1e-6)


@pytest.mark.parametrize("plan", [knn.SplitPlan(scheme="loo"), knn.SplitPlan(folds=42)])
def test_single_rows_are_scored_together(plan):
    data = amounts(60)
    X, _, y, _ = split(data)
    guesses = cross_val_predict(theirs(3), X, y, cv=LeaveOneOut())
    sweep = knn.sweep_k(data, plan=plan)
    assert sweep.score_at(3) == pytest.approx(metrics.root_mean_squared_error(y, guesses))
    assert sweep.measured_by("r2").score_at(3) == pytest.approx(metrics.r2_score(y, guesses))


def test_a_shuffled_target_explains_nothing_through_any_path():
    scores = []
    for seed in range(2):
        rng, spec, plan = np.random.default_rng(seed), knn.ModelSpec(), knn.SplitPlan()
        data = knn.Dataset.from_arrays(rng.normal(size=(200, 15)), rng.normal(size=200), task="regression")
        best = knn.recommend(data, measure="r2")
        scores.append(
            [
                knn.sweep_k(data, measure="r2").best_score,
                *(knn.sweep_k(data, knn.ModelSpec(learn=how), measure="r2").best_score for how in ("weights", "nca")),
                *(knn.keep_curve(data, k=20, reduce=how, measure="r2").scores.max() for how in ("select", "pca")),
                best.nested,
                knn.evaluate(data, best.spec, plan, best.k).score("r2"),
                knn.noise_curve(data, spec, plan, "outliers", k=20, draws=1, measure="r2").mean.max(),
                knn.score_rival(data, rival="forest", measure="r2").best_score,
            ]
        )
    assert (np.mean(scores, axis=0) < 0.03).all()


def test_a_range_holds_nine_new_rows_in_ten():
    data, fresh = amounts(1500), amounts(4000, seed=1)
    low, high = knn.predict(knn.final_model(data), fresh.X, 8).to_frame()[["low", "high"]].to_numpy().T
    assert np.mean((low <= fresh.y) & (fresh.y <= high)) == pytest.approx(0.9, abs=0.025)
    assert knn.evaluate(data, k=8).share_within(knn.cross_predict(data, k=8).residual_range) == pytest.approx(
        0.9, abs=0.04
    )


def test_it_cannot_extrapolate():
    data = amounts()
    found = extrapolation(data, knn.ModelSpec(), knn.SplitPlan(), 5)
    assert found.feature == data.features[0]
    assert found.knn.max() <= data.y.max() < found.linear[-1] == pytest.approx(3 * found.values[-1], rel=0.1)


def test_noise_on_the_target_spares_the_test_rows():
    data = amounts(2000)
    rows = knn.split_rows(data)
    noisy, thrown = (spoil(rows, knn.ModelSpec(), kind, 0.2).data.y - data.y for kind in ("target_noise", "outliers"))
    assert not noisy[rows.test].any() and not thrown[rows.test].any()
    assert noisy[rows.train].std() == pytest.approx(0.2 * data.y.std(), rel=0.1)
    assert np.count_nonzero(thrown) == 0.2 * len(rows.train)
    assert "label_flips" not in noise_kinds(data)
    with pytest.raises(knn.KnnError, match="target_noise"):
        knn.noise_curve(data, kind="label_flips")


def test_the_other_tasks_words_are_refused():
    with pytest.raises(knn.KnnError, match="rmse, mae, r2"):
        knn.sweep_k(amounts(), measure="accuracy")
    with pytest.raises(knn.KnnError, match="not right or wrong"):
        _ = knn.evaluate(amounts()).accuracy
