"""The sweep, the map, the noise grid and the set-up search beside scikit-learn, with the answers checked."""

from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

import knn_core as knn
from benchmarks.timing import heading, ratios, row, seconds, synthetic, timed
from knn_core.evaluation.setups import GRID_METRICS
from knn_core.maps.frame import grid_positions

KS = range(1, 31)


def split(data: knn.Dataset) -> list[np.ndarray]:
    return train_test_split(data.X, data.y, test_size=0.3, random_state=0, stratify=data.y)


def sweep(name: str, data: knn.Dataset) -> None:
    X, _, y, _ = split(data)

    def loop() -> list[float]:
        return [cross_val_score(make_pipeline(StandardScaler(), KNeighborsClassifier(k)), X, y).mean() for k in KS]

    def one_search_a_fold() -> np.ndarray:
        scores = []
        for fit, held in StratifiedKFold(5).split(X, y):
            scaler = StandardScaler().fit(X[fit])
            model = KNeighborsClassifier(KS[-1]).fit(scaler.transform(X[fit]), y[fit])
            labels = y[fit][model.kneighbors(scaler.transform(X[held]), return_distance=False)]
            winners = np.eye(y.max() + 1, dtype=np.int16)[labels].cumsum(axis=1).argmax(axis=2)
            scores.append((winners == y[held, None]).mean(axis=0))
        return np.mean(scores, axis=0)

    ours, result = timed(lambda: knn.sweep_k(data, k_max=KS[-1]))
    peers = [timed(loop), timed(one_search_a_fold)]
    for _, scores in peers:
        np.testing.assert_allclose(result.scores, scores)
    row(name, seconds(ours), *ratios(ours, [time for time, _ in peers]))


def sweep_of_amounts(name: str, classes: knn.Dataset) -> None:
    data = knn.Dataset.from_arrays(classes.X, classes.y + np.sin(classes.X[:, 0]), task="regression")
    X, _, y, _ = train_test_split(data.X, data.y, test_size=0.3, random_state=0)
    models = [make_pipeline(StandardScaler(), KNeighborsRegressor(k)) for k in KS]
    ours, result = timed(lambda: knn.sweep_k(data, k_max=KS[-1], measure="r2"))
    theirs, scores = timed(lambda: [cross_val_score(model, X, y).mean() for model in models])
    np.testing.assert_allclose(result.scores, scores)
    row(f"{name}, an amount", seconds(ours), *ratios(ours, [theirs]), "")


def decision_map(name: str, data: knn.Dataset) -> None:
    ours, chart = timed(lambda: knn.decision_map(data, view="pca", k_max=KS[-1], resolution=400))

    def one_k() -> np.ndarray:
        X, _, y, _ = split(data)
        X = StandardScaler().fit_transform(X)
        pixels = PCA(2).fit(X).inverse_transform(grid_positions(chart.xs, chart.ys))
        return KNeighborsClassifier(15).fit(X, y).predict(pixels)

    theirs, classes = timed(one_k)
    np.testing.assert_array_equal(chart.classes_at(15).ravel(), classes)
    row(name, seconds(ours), *ratios(ours, [theirs]))


def noise_grid(name: str, data: knn.Dataset, draws: int) -> None:
    levels = (10, 50, 200)

    def loop() -> np.ndarray:
        X, X_test, y, y_test = split(data)
        scaler, scores = StandardScaler().fit(X), np.zeros((len(levels), draws, len(KS)))
        for place, draw in np.ndindex(len(levels), draws):
            rng = np.random.default_rng(draw)
            a, b = (np.c_[scaler.transform(x), rng.standard_normal((len(x), levels[place]))] for x in (X, X_test))
            scores[place, draw] = [KNeighborsClassifier(k).fit(a, y).score(b, y_test) for k in KS]
        return scores

    ours, curve = timed(lambda: knn.noise_curve(data, levels=levels, draws=draws, k_max=KS[-1]))
    theirs, scores = timed(loop)
    np.testing.assert_allclose(curve.scores, scores)
    row(f"Junk-column grid, {name}, {draws} draws", seconds(ours), *ratios(ours, [theirs]))


def best_setup(name: str, data: knn.Dataset) -> None:
    X, _, y, _ = split(data)
    choices = {
        "a": [StandardScaler(), MinMaxScaler(), RobustScaler(), "passthrough"],
        "b__metric": GRID_METRICS,
        "b__n_neighbors": KS,
        "b__weights": ["uniform", "distance"],
    }
    search = GridSearchCV(Pipeline([("a", None), ("b", KNeighborsClassifier())]), choices, refit=False, n_jobs=-1)
    ours, grid = timed(lambda: knn.setup_grid(data))
    theirs, _ = timed(lambda: search.fit(X, y))
    scores = search.cv_results_["mean_test_score"].reshape(16, len(KS), 2).transpose(0, 2, 1).reshape(32, len(KS))
    np.testing.assert_allclose(grid.scores, scores)
    row(f"Best set-up, {name}", seconds(ours), *ratios(ours, [theirs]))


def sweeps() -> None:
    heading("Sweep over k = 1..30, five folds", "Data", "Ours", "`cross_val_score` loop", "One search a fold")
    for rows, features in ((2000, 20), (5000, 8), (5000, 100), (20_000, 20)):
        sweep(f"{rows:,} × {features}", synthetic(rows, features))
    sweep_of_amounts("20,000 × 20", synthetic(20_000, 20))


def recommendations() -> None:
    heading("The recommendation with its nested score", "Data", "Time")
    for rows in (150, 1000, 20_000):
        row(f"{rows:,} × 20", seconds(timed(partial(knn.recommend, synthetic(rows, 20)), 2)[0]))


def maps() -> None:
    heading("Map of the full model, 400 × 400", "Data", "Ours, k = 1..30", "scikit-learn, k = 15")
    decision_map("wine", knn.load_sample("wine"))
    decision_map("digits", knn.load_sample("digits"))
    decision_map("2,000 × 20", synthetic(2000, 20))
    decision_map("20,000 × 20", synthetic(20_000, 20))


def grids() -> None:
    heading("Grids, each over k = 1..30", "Work", "Ours", "scikit-learn")
    noise_grid("wine", knn.load_sample("wine"), 20)
    noise_grid("5,000 × 20", synthetic(5000, 20), 3)
    best_setup("1,000 × 20", synthetic(1000, 20))


def main() -> None:
    sweeps()
    maps()
    grids()
    recommendations()
