import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, NeighborhoodComponentsAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.evaluation import features, leaks
from knn_core.evaluation.unseen import sweep_unseen_rows
from knn_core.model import fit_model
from tests import oracles


def among_junk(rows=300, seed=0):
    X = np.random.default_rng(seed).normal(size=(rows, 16))
    return knn.Dataset.from_arrays(X, X[:, 3] + X[:, 7] > 0)


def test_gower_beside_its_definition():
    rng = np.random.default_rng(0)
    columns = {
        "a": rng.normal(size=60) * 99,
        "b": rng.choice(list("xyz"), 60),
        "c": rng.random(60),
        "d": rng.choice(["u", "v"], 60),
    }
    frame = pd.DataFrame(columns)
    frame.loc[59, "b"] = "never trained on"
    model = fit_model(knn.Dataset.from_arrays(frame, np.arange(60) % 2), knn.ModelSpec(metric="gower"), np.arange(40))
    train, asked = frame[:40], frame[40:]
    numbers = sum(abs(asked[c].to_numpy()[:, None] - train[c].to_numpy()) / np.ptp(train[c].to_numpy()) for c in "ac")
    expected = (numbers + sum(asked[c].to_numpy()[:, None] != train[c].to_numpy() for c in "bd")) / 4
    np.testing.assert_allclose(model.neighbors(model.points_of(np.arange(40, 60)), 40).distances, np.sort(expected))


def test_learned_distances_beside_scikit_learn():
    data = among_junk()
    X, X_test, y, _ = oracles.split(data)
    nca = make_pipeline(
        StandardScaler(), NeighborhoodComponentsAnalysis(init="identity", max_iter=15), KNeighborsClassifier()
    )
    np.testing.assert_array_equal(
        knn.evaluate(data, knn.ModelSpec(learn="nca")).predictions, nca.fit(X, y).predict(X_test)
    )
    X, X_test = map(StandardScaler().fit(X).transform, (X, X_test))
    weights = RandomForestClassifier(30, random_state=0).fit(X, y).feature_importances_
    expected = KNeighborsClassifier().fit(X * weights, y).predict(X_test * weights)
    np.testing.assert_array_equal(knn.evaluate(data, knn.ModelSpec(learn="weights")).predictions, expected)


@pytest.mark.parametrize("learn", ["weights", "nca"])
def test_what_is_learned_comes_from_training_rows_alone(learn):
    data, spec = among_junk(), knn.ModelSpec(learn=learn)
    table, test = features.learned_weights(data, spec, knn.SplitPlan()), knn.split_rows(data).test
    assert set(table.feature[:2]) == {data.features[3], data.features[7]}
    rows, y = np.setdiff1d(np.arange(300), test), data.y.copy()
    y[test] = 1 - y[test]
    np.testing.assert_array_equal(*(fit_model(each, spec, rows).train for each in (data, data.changed(y=y))))


def test_the_recommendation_cures_junk_columns():
    data = among_junk()
    best = knn.recommend(data)
    assert best.spec.learns and best.score == knn.sweep_k(data, best.spec).score_at(best.k)
    assert best.nested > knn.sweep_k(data).best_score + 0.05


def test_picking_among_set_ups_earns_nothing_on_random_labels():
    rngs = map(np.random.default_rng, range(3))
    found = [knn.recommend(knn.Dataset.from_arrays(rng.normal(size=(150, 8)), np.arange(150) % 2)) for rng in rngs]
    assert np.mean([each.nested for each in found]) < 0.56 < np.mean([each.score for each in found])


def test_picking_features_before_the_folds_is_a_leak():
    leaky, sound = np.mean([leaks.selection_leak(seed).scores for seed in range(4)], axis=0)
    assert leaky > 0.72 and sound == pytest.approx(0.5, abs=0.07)


def test_nca_refuses_what_would_not_fit():
    data = knn.Dataset.from_arrays(np.random.default_rng(0).normal(size=(20, 400)), np.arange(20) % 2)
    with pytest.raises(knn.KnnError, match="at most 300 columns"):
        knn.evaluate(data, knn.ModelSpec(learn="nca"))


def test_forests_in_threads_leave_the_warning_filters_alone():
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda seed: knn.evaluate(among_junk(seed=seed), knn.ModelSpec(learn="weights")), range(8)))
    assert warnings.filters == before


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_forests_take_a_value_beyond_float32(task):
    X = np.random.default_rng(0).normal(size=(100, 3))
    X[0, 0] = 1e100
    data, plan = (
        knn.Dataset.from_arrays(X, X[:, 1] > 0 if task == "classification" else X[:, 1], task=task),
        knn.SplitPlan(0),
    )
    guessing, forest = (knn.score_rival(data, plan=plan, rival=each) for each in ("constant", "forest"))
    learned = knn.sweep_k(data, knn.ModelSpec(scaling="none", learn="weights"), plan)
    assert all(knn.Comparison(each, guessing, each.best_k, 1).gain > 0 for each in (forest, learned))


def test_rows_beyond_the_sample_are_scored_by_models_of_all_the_others():
    data, sample = among_junk(rows=3000), 600
    found, split = sweep_unseen_rows(data, knn.ModelSpec(), knn.SplitPlan(), 5, sample=sample), knn.split_rows(data)
    picked_on = knn.split_rows(data, knn.SplitPlan(max_train=sample)).train
    rows, expected = np.random.default_rng(0).permutation(split.train), []
    for fit, held in StratifiedKFold().split(rows, data.y[rows]):
        model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(data.X[rows[fit]], data.y[rows[fit]])
        unseen = np.setdiff1d(rows[held], picked_on)
        expected.append(model.score(data.X[unseen], data.y[unseen]))
    assert found.rows_scored == 2100 - sample
    np.testing.assert_allclose(found.fold_scores_at(5), expected)


def test_too_few_rows_or_rows_of_the_samples_subjects_cannot_judge_a_pick():
    data, setup = among_junk(rows=3000), (knn.ModelSpec(), knn.SplitPlan(), 5)
    assert sweep_unseen_rows(data, *setup, sample=1200) is None
    frame = among_junk(rows=12_000).to_frame().assign(patient=np.arange(12_000) // 4)
    visits = knn.load_dataset(frame.to_csv(index=False).encode(), target=data.target, subject="patient")
    assert sweep_unseen_rows(visits, *setup, sample=1200) is None
    assert sweep_unseen_rows(visits, knn.ModelSpec(), knn.SplitPlan(by="rows"), 5, sample=1200)
