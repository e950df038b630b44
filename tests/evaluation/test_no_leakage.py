import sys
from dataclasses import replace

import numpy as np
import pytest

import knn_core as knn
from knn_core.evaluation import budget
from knn_core.evaluation.uncertainty import sampling_margin
from knn_core.model import fit_model
from knn_core.spec import SCALINGS

PLAN = knn.SplitPlan()


def wrecked(data, rows):
    X = data.X.copy()
    X[rows] = np.where([names is None for names in data.categories], X[rows] * 1000 + 7, 9)
    return replace(data, X=X)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("reduce", ["none", "select", "pca"])
def test_held_out_rows_change_nothing_that_is_fitted(mixed, scaling, reduce):
    spec, split = knn.ModelSpec(scaling=scaling, reduce=reduce), knn.split_rows(mixed, PLAN)
    for fold in (*split.folds, split.test_fold):
        changed = wrecked(mixed, np.union1d(fold.score, split.test))
        before, after = (fit_model(data, spec, fold.fit).space.points(mixed.X) for data in (mixed, changed))
        np.testing.assert_array_equal(before, after)


@pytest.mark.parametrize("view", ["features", "pca", "lda"])
def test_test_rows_change_neither_the_curve_nor_the_map(mixed, view):
    changed = wrecked(mixed, knn.split_rows(mixed, PLAN).test)
    np.testing.assert_array_equal(knn.sweep_k(mixed).scores, knn.sweep_k(changed).scores)
    before, after = (knn.decision_map(data, view=view, k_max=5, resolution=30) for data in (mixed, changed))
    np.testing.assert_array_equal(before.cells, after.cells)
    assert before.view.frame == after.view.frame


@pytest.mark.parametrize("view", ["auto", "unfolded"])
def test_a_sheet_through_the_test_rows_never_sees_their_classes(mixed, view, monkeypatch):
    split, y = knn.split_rows(mixed, PLAN), mixed.y.copy()
    y[split.test] = 0
    monkeypatch.setattr(sys.modules[knn.decision_map.__module__], "split_rows", lambda *_: split)
    before, after = (knn.decision_map(data, view=view, k_max=5, resolution=30) for data in (mixed, replace(mixed, y=y)))
    np.testing.assert_array_equal(before.cells, after.cells)


def test_random_labels_score_at_chance_through_every_path():
    scores = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        data, spec = knn.Dataset.from_arrays(rng.normal(size=(120, 150)), np.arange(120) % 2), knn.ModelSpec()
        best, k, _ = knn.setup_grid(data, k_max=10).ranking[0]
        scores.append(
            [
                knn.sweep_k(data).scores.mean(),
                knn.keep_curve(data, spec, PLAN).scores.mean(),
                knn.keep_curve(data, spec, PLAN, reduce="pca").scores.mean(),
                knn.nested_score(data, k_max=10),
                knn.evaluate(data, best, PLAN, k).accuracy,
                knn.noise_curve(data, replace(spec, reduce="select", keep=5), draws=1, score_on="cv").mean.mean(),
                knn.baselines(data).logistic(),
            ]
        )
    np.testing.assert_allclose(np.mean(scores, axis=0), 0.5, atol=0.06)


@pytest.mark.parametrize("scheme", ["kfold", "repeated", "loo"])
def test_identical_rows_stay_on_one_side(scheme):
    rng = np.random.default_rng(0)
    originals = rng.integers(0, 200, 700)
    data = knn.Dataset.from_arrays(rng.normal(size=(200, 3))[originals], rng.integers(0, 2, 200)[originals])
    split = knn.split_rows(data, knn.SplitPlan(scheme=scheme))
    for fold in (*split.folds, split.test_fold, *split.inside(split.folds[0]).folds):
        assert not set(originals[fold.fit]) & set(originals[fold.score])
    assert sorted([*split.train, *split.test]) == list(range(700))
    assert knn.sweep_k(data, k_max=1).best_score < 0.62
    assert knn.sweep_k(data, plan=knn.SplitPlan(group_identical=False), k_max=1).best_score > 0.85


def test_an_estimate_scores_fewer_rows_and_lies_within_its_margin():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(20_000, 3))
    data, spec = knn.Dataset.from_arrays(X, X[:, 0] + rng.normal(size=len(X)) > 0), knn.ModelSpec()
    assert budget.first_estimate(data, spec, PLAN, budget.Workload()).plan == PLAN
    estimate = budget.first_estimate(data, spec, PLAN, budget.Workload(searches=300))
    rough, exact = knn.sweep_k(data, spec, estimate.plan), knn.sweep_k(data)
    assert rough.rows_scored == estimate.scored_rows < exact.rows_scored == estimate.all_rows
    assert abs(rough.score_at(15) - exact.score_at(15)) < sampling_margin(estimate.scored_rows, estimate.all_rows)
    assert knn.noise_curve(data, spec, estimate.plan, levels=[0], k=15, score_on="cv").mean[0] == pytest.approx(
        rough.score_at(15)
    )
