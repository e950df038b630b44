"""Rules that hold across the experiments."""

import doctest
import inspect
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import knn_core as knn
from knn_core import export
from knn_core.evaluation.corrupt import spoil
from tests import oracles

PUBLIC = [each for package in (knn, export) for name in package.__all__ if callable(each := getattr(package, name))]


def test_experiments_cap_k_and_say_so(wine):
    assert (knn.evaluate(wine, k=500).k, knn.cross_predict(wine, k=500).k, knn.sweep_k(wine, k_max=500).ks[-1]) == (
        124,
        99,
        99,
    )
    assert knn.keep_curve(wine, k=500).k == knn.permutation_importance(wine, k=500).k == 99
    assert knn.noise_curve(wine, k=500, draws=1).k == 124
    assert knn.predict(knn.final_model(wine), wine.X[:1], 500).k == 178


@pytest.mark.parametrize("k", [0, 25, 2.5])
def test_no_figure_is_given_under_a_k_that_it_is_not_for(wine, k):
    sweep = knn.sweep_k(wine, k_max=5)
    results = knn.evaluate(wine), knn.keep_curve(wine), knn.predict(knn.final_model(wine), wine.X[:1])
    for look_up in (sweep.score_at, lambda k: knn.Comparison(sweep, sweep, k), *(result.at for result in results)):
        with pytest.raises(knn.KnnError, match="k from 1 to 5"):
            look_up(k)


def test_only_like_sweeps_are_paired(wine):
    sweep = knn.sweep_k(wine)
    unlike = (
        knn.sweep_k(knn.load_sample("iris")),
        knn.sweep_k(wine, plan=knn.SplitPlan(seed=1)),
        sweep.measured_by("macro_f1"),
    )
    for other in unlike:
        with pytest.raises(knn.KnnError, match="different"):
            knn.Comparison(sweep, other, 5)


def test_a_changed_copy_has_its_own_digest(wine):
    noisy = spoil(knn.split_rows(wine), knn.ModelSpec(), "label_flips", 0.3).data
    assert len({wine.digest, noisy.digest, replace(wine, y=noisy.y).digest, wine.take(np.arange(99)).digest}) == 4


@pytest.mark.parametrize("scheme", ["kfold", "loo"])
def test_guessing_scores_the_commonest_class_share(scheme):
    plan, rng = knn.SplitPlan(scheme=scheme), np.random.default_rng(0)
    assert knn.score_rival(knn.load_sample("iris"), plan=plan, rival="constant").best_score == pytest.approx(
        1 / 3, abs=1e-3
    )
    for rows in (12, 100):
        coins = knn.Dataset.from_arrays(rng.normal(size=(rows, 2)), np.arange(rows) % 2)
        assert knn.score_rival(coins, plan=plan, rival="constant").best_score == pytest.approx(0.5)


def test_as_many_folds_as_rows_are_pooled(wine):
    X, _, y, _ = oracles.split(wine)
    guesses = cross_val_predict(oracles.pipeline(wine), X, y, cv=LeaveOneOut())
    sweep = knn.sweep_k(wine, plan=knn.SplitPlan(folds=124), measure="macro_f1")
    assert sweep.score_at(5) == pytest.approx(metrics.f1_score(y, guesses, average="macro"))


@pytest.mark.parametrize("public", PUBLIC, ids=lambda each: each.__name__)
def test_help_names_every_parameter_and_its_example_runs(public):
    words = inspect.getdoc(public) if public.__doc__ and not public.__doc__.startswith(f"{public.__name__}(") else ""
    parameters = inspect.signature(public).parameters if inspect.isfunction(public) else ()
    assert words and [name for name in parameters if name not in words] == []
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(public, globs=dict(vars(sys.modules[public.__module__]))):
        assert runner.run(example).failed == 0


def test_a_long_period_is_not_one_case_when_luck_is_judged():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 2))
    data, plan = knn.Dataset.from_arrays(X, X[:, 0] + 0.7 * rng.normal(size=6000) > 0), knn.SplitPlan(by="time")
    scaled, raw = (knn.sweep_k(data, knn.ModelSpec(scaling=each), plan) for each in ("standard", "none"))
    assert knn.Comparison(scaled, raw, 5).margin < 0.02
    assert knn.Comparison(scaled, knn.score_rival(data, plan=plan, rival="constant"), 1).is_clear
    stretches = knn.Dataset.from_arrays(X, np.arange(6000) // 300 % 2)
    split = knn.split_rows(stretches, knn.SplitPlan(by="blocks"))
    assert split.count_cases(split.train) < 50
