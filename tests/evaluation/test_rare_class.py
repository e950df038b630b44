"""Balanced votes, the class of interest and the cut-off, beside scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.evaluation import budget
from knn_core.evaluation.classes import by_class
from tests import oracles


def rare(rows=800, share=0.1, signal=1.0, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < share
    return knn.Dataset.from_arrays(rng.normal(size=(rows, 4)) + signal * y[:, None] * [1, 1, 0, 0], y.astype(int))


@pytest.mark.parametrize(("measure", "scoring"), [("precision",) * 2, ("recall",) * 2, ("f1",) * 2, ("auc", "roc_auc")])
def test_the_measures(measure, scoring):
    data = rare(signal=1.5)
    X, _, y, _ = oracles.split(data)
    sweep, validated = knn.sweep_k(data, measure=measure), knn.cross_predict(data, k=9)
    for k in (1, 5, 9):
        expected = cross_val_score(oracles.pipeline(data, k=k), X, y, scoring=scoring)
        np.testing.assert_allclose(sweep.fold_scores_at(k), expected)
        assert validated.at(k).score(measure) == pytest.approx(expected.mean())


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_balanced_votes_are_divided_by_class_size(mixed, weights):
    X, X_test, y, _ = oracles.split(mixed)
    spec = knn.ModelSpec(weights=weights, balance=True)
    shares = oracles.pipeline(mixed, spec, 9).fit(X, y).predict_proba(X_test) / np.bincount(y)
    ours = knn.evaluate(mixed, spec, k=9).votes
    np.testing.assert_allclose(ours.class_shares, shares / shares.sum(axis=1, keepdims=True), atol=1e-5)
    np.testing.assert_array_equal(ours.predicted, ours.class_shares.argmax(axis=1))


@pytest.mark.parametrize("cutoff", [0, 0.2, 0.3, 0.9, 1])
def test_a_cut_off_is_the_same_in_every_path(mixed, cutoff):
    X, X_test, y, _ = oracles.split(mixed)
    spec, shares = (
        knn.ModelSpec(interest=mixed.classes[1], cutoff=cutoff),
        oracles.pipeline(mixed, k=10).fit(X, y).predict_proba(X_test),
    )
    expected = np.where(shares[:, 1] >= cutoff, 1, (shares - [0, 2, 0]).argmax(axis=1))
    tested = knn.evaluate(mixed, k=10).voted_by(spec)
    np.testing.assert_array_equal(tested.predictions, expected)
    assert tested.sweep("recall").score_at(10) == tested.score("recall") == by_class(tested).recall[1]


def test_the_curves():
    data = rare()
    X, _, y, _ = oracles.split(data)
    shares = cross_val_predict(oracles.pipeline(data, k=15), X, y, method="predict_proba")[:, 1]
    ours, (precision, recall, cutoffs) = (
        knn.cutoff_curve(knn.cross_predict(data, k=15)),
        metrics.precision_recall_curve(y, shares),
    )
    np.testing.assert_allclose(
        [ours.precision, ours.recall, ours.cutoffs], [precision[-2::-1], recall[-2::-1], cutoffs[::-1]]
    )
    np.testing.assert_allclose(ours.false_alarm_rate, metrics.roc_curve(y, shares, drop_intermediate=False)[0][1:])
    assert ours.auc == pytest.approx(metrics.roc_auc_score(y, shares))
    assert metrics.f1_score(y, shares >= ours.best_cutoff) == pytest.approx(ours.f1.max())


def test_the_rivals_get_the_same_class_weighting():
    data, spec = rare(), knn.ModelSpec(balance=True)
    X, _, y, _ = oracles.split(data)
    linear = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    forest = make_pipeline(StandardScaler(), RandomForestClassifier(50, class_weight="balanced", random_state=0))
    for rival, model in (("linear", linear), ("forest", forest)):
        ours = knn.score_rival(data, spec, rival=rival, measure="balanced_accuracy").best_score
        assert ours == pytest.approx(cross_val_score(model, X, y, scoring="balanced_accuracy").mean())


@pytest.mark.parametrize("share", [0.02, 0.06, 0.17])
def test_the_starting_point_finds_both_classes(share):
    data = rare(12_000, share, signal=0.7)
    start = knn.starting_point(data)
    assert (start.spec.balance, start.measure, start.rare) == (True, "balanced_accuracy", "1")
    assert by_class(knn.evaluate(data, start.spec, start.plan, start.k)).recall.min() > 0.55
    assert by_class(knn.evaluate(data)).recall.min() < 0.3


def test_mild_or_unjudgeable_imbalance_starts_plainly():
    for data in (rare(share=0.3), rare(200, share=0.05), knn.load_sample("diabetes")):
        assert (knn.starting_point(data).spec, knn.starting_point(data).k) == (knn.ModelSpec(), 5)


def test_random_labels_score_at_chance():
    scores = []
    for seed in range(6):
        data, spec = rare(400, share=0.2, signal=0, seed=seed), knn.ModelSpec(balance=True)
        cut = replace(spec, cutoff=knn.cutoff_curve(knn.cross_predict(data, spec, k=15)).best_cutoff)
        others = [replace(spec, learn="weights"), replace(spec, learn="nca"), replace(spec, metric="gower")]
        scores.append([knn.evaluate(data, each, k=15).score("balanced_accuracy") for each in (spec, cut, *others)])
    np.testing.assert_allclose(np.mean(scores, axis=0), 0.5, atol=0.06)


def with_a_rare_class(rows, share):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 6))
    risk = X.sum(axis=1) + rng.normal(size=rows)
    return knn.Dataset.from_arrays(X, np.where(risk > np.quantile(risk, 1 - share), "rare", "usual"))


@pytest.mark.parametrize("work", ["cures", "setup", "luck", "map"])
def test_an_estimate_keeps_enough_of_a_rare_class(work):
    data = with_a_rare_class(80_000, 0.005)
    estimate = budget.first_estimate(data, knn.ModelSpec(balance=True), knn.SplitPlan(), budget.WORK[work])
    assert estimate.train_rows >= estimate.scored_rows >= 30 / 0.005 and estimate.lacks is None
    assert not estimate.is_exact


def test_an_estimate_that_cannot_keep_a_rare_class_stays_quick_and_names_it():
    data = with_a_rare_class(80_000, 0.0005)
    estimate = budget.first_estimate(data, knn.ModelSpec(balance=True), knn.SplitPlan(), budget.WORK["cures"])
    assert estimate.lacks == "rare" and estimate.train_rows < 2000


def test_the_recommendation_reaches_the_k_that_a_rare_class_needs():
    data = with_a_rare_class(1500, 0.02)
    start = knn.starting_point(data)
    best = knn.recommend(data, start.spec, measure=start.measure, nested=False)
    assert start.k == 120 and best.score >= knn.sweep_k(data, start.spec, k_max=120, measure=start.measure).best_score
