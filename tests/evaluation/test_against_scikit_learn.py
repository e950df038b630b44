"""Each experiment beside an independent version of it."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_core.evaluation import classes, features, verdict
from knn_core.evaluation.corrupt import spoil
from knn_core.evaluation.dimensions import distances_with_junk
from knn_core.spec import METRICS, SCALINGS
from tests import oracles

SPEC, PLAN = knn.ModelSpec(), knn.SplitPlan()
SCORING = {"accuracy": "accuracy", "balanced_accuracy": "balanced_accuracy", "macro_f1": "f1_macro"}


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("metric", [metric for metric in METRICS if metric != "gower"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_predictions(mixed, scaling, metric, weights):
    # Under Chebyshev, a category's gap of exactly 1 ties, so it is tried on numbers alone.
    data = knn.Dataset.from_arrays(mixed.X[:, [0, 2, 3]], mixed.y) if metric == "chebyshev" else mixed
    spec, (X, X_test, y, _) = knn.ModelSpec(metric, scaling, weights), oracles.split(data)
    theirs, ours = oracles.pipeline(data, spec, 6).fit(X, y), knn.evaluate(data, spec, PLAN, 6)
    np.testing.assert_array_equal(ours.predictions, theirs.predict(X_test))
    np.testing.assert_allclose(ours.votes.class_shares, theirs.predict_proba(X_test), atol=1e-5)


@pytest.mark.parametrize("measure", SCORING)
def test_the_sweep_and_its_baselines(mixed, measure):
    X, _, y, _ = oracles.split(mixed)
    sweep, rivals = knn.sweep_k(mixed, measure=measure), knn.baselines(mixed)

    def folds(model):
        return cross_val_score(model, X, y, scoring=SCORING[measure])

    for k in (1, 4, 50):
        np.testing.assert_allclose(sweep.fold_scores_at(k), folds(oracles.pipeline(mixed, k=k)))
    logistic = make_pipeline(oracles.preprocessing(mixed), LogisticRegression(max_iter=1000))
    assert rivals.logistic(measure) == pytest.approx(folds(logistic).mean())
    assert rivals.majority(measure) == pytest.approx(folds(DummyClassifier()).mean())


def test_leave_one_out_and_repeated_folds(wine):
    X, _, y, _ = oracles.split(wine)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(4))
    singly = knn.sweep_k(wine, SPEC, knn.SplitPlan(scheme="loo"), 4, measure="macro_f1")
    guesses = cross_val_predict(model, X, y, cv=LeaveOneOut())
    assert singly.scores[3] == pytest.approx(metrics.f1_score(y, guesses, average="macro"))
    dealers = [StratifiedKFold(5), *(StratifiedKFold(5, shuffle=True, random_state=turn) for turn in range(1, 5))]
    expected = np.concatenate([cross_val_score(model, X, y, cv=dealer) for dealer in dealers])
    np.testing.assert_allclose(knn.sweep_k(wine, SPEC, knn.SplitPlan(scheme="repeated"), 4).fold_scores_at(4), expected)


def test_the_leaky_scaler(wine):
    X, _, y, _ = oracles.split(wine)
    X = StandardScaler().fit(wine.X).transform(X)
    expected = [cross_val_score(KNeighborsClassifier(k), X, y).mean() for k in range(1, 11)]
    np.testing.assert_allclose(knn.sweep_k(wine, k_max=10, leak=True).scores, expected)
    assert not np.allclose(knn.sweep_k(wine, k_max=10).scores, expected)


def test_the_paired_comparison(wine):
    pair = knn.Comparison(knn.sweep_k(wine), knn.sweep_k(wine, knn.ModelSpec(scaling="none")), 5)
    X, _, y, _ = oracles.split(wine)
    gains = cross_val_score(oracles.pipeline(wine), X, y) - cross_val_score(KNeighborsClassifier(), X, y)
    assert pair.difference == pytest.approx(gains.mean())
    assert pair.margin == pytest.approx(stats.t.ppf(0.975, 4) * gains.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4))
    assert pair.is_clear
    assert not knn.Comparison(knn.sweep_k(wine), knn.sweep_k(wine, knn.ModelSpec(weights="distance")), 22).is_clear


def test_the_set_up_grid_and_its_nested_score(mixed):
    data = knn.Dataset.from_arrays(mixed.X[:, [0, 2, 3]], mixed.y)
    X, _, y, _ = oracles.split(data)
    grid = knn.setup_grid(data, k_max=1)
    # With k = 1 the weighting is idle, so every second set-up covers them all, in the order that breaks ties.
    choices = [{"scale": [oracles.SCALERS[s.scaling]()], "vote__metric": [s.metric]} for s in grid.specs[::2]]
    search = GridSearchCV(Pipeline([("scale", None), ("vote", KNeighborsClassifier(1))]), choices)
    np.testing.assert_allclose(grid.scores[::2, 0], search.fit(X, y).cv_results_["mean_test_score"])
    assert knn.nested_score(data, k_max=1) == pytest.approx(cross_val_score(search, X, y).mean())
    spec, k, score = knn.setup_grid(data).ranking[3]
    assert score == pytest.approx(cross_val_score(oracles.pipeline(data, spec, k), X, y).mean())


@pytest.mark.parametrize(("reduce", "step"), [("select", lambda n: SelectKBest(k=n)), ("pca", PCA)])
def test_keeping_fewer(wine, reduce, step):
    X, _, y, _ = oracles.split(wine)
    kept = knn.keep_curve(wine, SPEC, PLAN, 5, reduce=reduce)
    expected = [cross_val_score(oracles.pipeline(wine, SPEC, 5, step(n)), X, y).mean() for n in kept.counts]
    np.testing.assert_allclose(kept.scores[1:], expected[1:])  # on one feature alone, distances tie


def test_permutation_importance(wine):
    X, _, y, _ = oracles.split(wine)
    drops = []
    for fit, held in StratifiedKFold(5).split(X, y):
        model = oracles.pipeline(wine).fit(X[fit], y[fit])
        for order in features.shuffles(0, len(held), 3):
            shuffled = np.column_stack([X[held, :-1], X[held[order], -1]])
            drops.append(model.score(X[held], y[held]) - model.score(shuffled, y[held]))
    table = knn.permutation_importance(wine, SPEC, PLAN, 9).at(5).to_frame().set_index("feature")
    assert table["drop"]["proline"] == pytest.approx(np.mean(drops))


@pytest.mark.parametrize(("kind", "level"), [("label_flips", 0.3), ("feature_jitter", 1), ("missing_cells", 0.1)])
def test_noise_by_cross_validation(wine, kind, level):
    split = knn.split_rows(wine, PLAN)
    expected = []
    for draw in range(3):
        seen = spoil(split, SPEC, kind, level, draw).data
        X, noisy, clean = seen.X[split.train], seen.y[split.train], wine.y[split.train]
        folds = StratifiedKFold(5).split(X, clean)
        expected.append(np.mean([oracles.pipeline(wine).fit(X[a], noisy[a]).score(X[b], clean[b]) for a, b in folds]))
    curve = knn.noise_curve(wine, kind=kind, levels=[level], draws=3, score_on="cv")
    assert (curve.mean[0], curve.std[0]) == pytest.approx((np.mean(expected), np.std(expected)))


def test_each_noise_does_what_it_says(wine):
    split = knn.split_rows(wine, PLAN)
    flipped = spoil(split, SPEC, "label_flips", 0.2)
    assert sorted(flipped.rows) == np.flatnonzero(flipped.data.y != wine.y).tolist()
    assert len(flipped.rows) == 25 and set(flipped.rows) <= set(split.train)
    assert np.isnan(spoil(split, SPEC, "missing_cells", 0.4).data.X).mean() == pytest.approx(0.4, abs=0.03)
    added = spoil(split, SPEC, "feature_jitter", 0.5).data.X - wine.X
    assert (added / wine.X[split.train].std(axis=0)).std() == pytest.approx(0.5, abs=0.03)


def test_junk_closes_the_distances_in_and_selection_cures_it(wine):
    gaps = np.sort(metrics.pairwise_distances(StandardScaler().fit_transform(oracles.split(wine)[0])))[:100]
    contrast = distances_with_junk(wine, SPEC, PLAN, (0, 10, 50, 200))
    assert contrast.ratio[0] == pytest.approx(gaps[:, 1].mean() / gaps[:, -1].mean())
    assert (np.diff(contrast.ratio) > 0).all()
    assert knn.noise_curve(wine, knn.ModelSpec(reduce="select", keep=13), levels=[200], draws=5).mean[0] > 0.93


def test_the_verdict(mixed):
    X, X_test, y, y_test = oracles.split(mixed)
    guesses, result = oracles.pipeline(mixed).fit(X, y).predict(X_test), knn.evaluate(mixed, k=30).at(5)
    np.testing.assert_array_equal(result.confusion, metrics.confusion_matrix(y_test, guesses))
    np.testing.assert_allclose(classes.by_class(result).recall, metrics.recall_score(y_test, guesses, average=None))
    assert result.score("balanced_accuracy") == pytest.approx(metrics.balanced_accuracy_score(y_test, guesses))
    assert result.interval == pytest.approx(stats.binomtest(result.right, 72).proportion_ci(method="wilson"))
    assert len(result.mistakes()) == 72 - classes.by_share(result).right.sum() == (guesses != y_test).sum()
    others = KNeighborsClassifier().fit(oracles.preprocessing(mixed).fit_transform(X), y).predict(None)
    np.testing.assert_array_equal(verdict.outvote_training_rows(mixed, SPEC, PLAN, 5).predictions, others)


def test_split_luck(wine):
    luck = knn.split_luck(wine, SPEC, PLAN, 8, seeds=3)
    X, X_test, y, y_test = oracles.split(wine, seed=2)
    search = GridSearchCV(oracles.pipeline(wine), {"kneighborsclassifier__n_neighbors": range(1, 9)}).fit(X, y)
    assert luck.best_ks[2] == search.best_index_ + 1
    assert luck.test_scores[2] == pytest.approx(search.score(X_test, y_test))


def test_new_rows_are_predicted_from_all_rows(mixed, mixed_frame):
    fresh = mixed_frame.head(30).assign(a=lambda frame: frame.a + 0.3)
    fresh.loc[0, "d"] = 1e6
    rows = knn.read_new_rows(mixed, fresh[fresh.columns[::-1]])
    found = knn.predict(knn.final_model(mixed), rows.X, 5)
    np.testing.assert_array_equal(
        found.answers.predicted, oracles.pipeline(mixed).fit(mixed.X, mixed.y).predict(rows.X)
    )
    assert np.flatnonzero(found.far).tolist() == [0]


@pytest.mark.parametrize(("rows", "columns"), [(12_000, 60), (1500, 500)])
def test_a_large_logistic_fit_scores_within_a_point_of_a_full_one(rows, columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    data = knn.Dataset.from_arrays(X, (2 * X[:, :3] + rng.normal(size=(rows, 3))).argmax(axis=1))
    X_train, _, y_train, _ = oracles.split(data)
    full = cross_val_score(make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)), X_train, y_train)
    assert knn.baselines(data).logistic() == pytest.approx(full.mean(), abs=0.01)
