import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import knn_core as knn
from knn_core.engine import searcher
from tests import oracles


@pytest.mark.parametrize("kind", [knn.KNNClassifier, knn.KNNRegressor])
def test_it_passes_scikit_learns_own_checks(kind):
    results = check_estimator(kind(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_it_answers_as_scikit_learn_does(wine):
    X, X_test, y, _ = oracles.split(wine)
    ours, theirs = (kind(7, weights="distance").fit(X, y) for kind in (knn.KNNClassifier, KNeighborsClassifier))
    np.testing.assert_allclose(ours.predict_proba(X_test), theirs.predict_proba(X_test))
    for queries in (X_test, None):
        np.testing.assert_allclose(ours.kneighbors(queries), theirs.kneighbors(queries))


def test_it_works_in_a_grid_search(wine):
    X, _, y, _ = oracles.split(wine)
    grid = {"knnclassifier__n_neighbors": [1, 5, 22]}
    search = GridSearchCV(make_pipeline(StandardScaler(), knn.KNNClassifier()), grid).fit(X, y)
    assert search.cv_results_["mean_test_score"].round(4).tolist() == [0.9197, 0.9440, 0.9760]


def test_importing_the_core_loads_no_ui():
    code = "import sys, knn_core; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("kind", [knn.KNNClassifier, knn.KNNRegressor])
def test_predicting_builds_nothing_again(kind, monkeypatch):
    X = np.random.default_rng(0).normal(size=(5000, 2))
    fitted = kind(1).fit(X, X[:, 0] > 0)
    monkeypatch.setattr(searcher, "Tree", None)
    monkeypatch.setattr(searcher, "RoughTrain", None)
    np.testing.assert_array_equal(fitted.predict(X[:1]), X[:1, 0] > 0)


@pytest.mark.parametrize("k", [0, -1, 2.5, "5", None])
def test_a_k_that_is_no_count_is_refused(k):
    with pytest.raises(knn.KnnError, match="whole number"):
        knn.KNNClassifier(k).fit([[0], [1], [2]], [0, 1, 1])


def test_a_data_frame_is_held_to_the_columns_that_were_fitted():
    frame = pd.DataFrame({"a": [0, 1, 9], "b": [5.0, 2, 0]})
    fitted = knn.KNNRegressor(1).fit(frame, [1, 2, 3])
    assert fitted.predict(frame[::-1]).tolist() == [3, 2, 1]
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(frame[["b", "a"]])
    with pytest.raises(ValueError, match="NaN"):
        fitted.predict(frame.assign(b=np.nan))
    with pytest.warns(UserWarning, match="feature names"):
        fitted.predict(frame.to_numpy())
