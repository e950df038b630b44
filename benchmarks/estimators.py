"""`predict` of a fitted estimator beside scikit-learn's, both with their defaults, with the answers checked."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import knn_core as knn
from benchmarks.timing import heading, ratios, row, timed

BATCHES = (1, 10, 100, 1000, 100_000)
SHAPES = ((20, 20), (20, 800), (150, 4), (200, 800), (5000, 2), (5000, 12), (5000, 50), (5000, 800))
LARGE_SHAPES = ((100_000, 2), (100_000, 8), (100_000, 20), (100_000, 800))
MOST_WORK = 1e11  # rows × features × queries; a larger batch would take scikit-learn minutes


def seconds_a_call(call: Callable[[], object]) -> float:
    """Quick calls are timed many at a time."""
    start = time.perf_counter()
    call()
    first = time.perf_counter() - start
    if first > 3:
        return first
    repeats = int(0.02 / first) + 1
    return timed(lambda: [call() for _ in range(repeats)])[0] / repeats


def race(rows: int, features: int, task: str, as_frame: bool = False) -> None:
    rng = np.random.default_rng(features)

    def table(count: int) -> np.ndarray | pd.DataFrame:
        values = rng.normal(size=(count, features))
        return pd.DataFrame(values).add_prefix("x") if as_frame else values

    X, y = table(rows), rng.integers(3, size=rows)
    kinds = (knn.KNNClassifier, KNeighborsClassifier) if task == "classes" else (knn.KNNRegressor, KNeighborsRegressor)
    ours, theirs = (kind().fit(X, y) for kind in kinds)
    checked = table(100)
    np.testing.assert_allclose(ours.predict(checked), theirs.predict(checked))
    cells = []
    for batch in BATCHES:
        if rows * features * batch > MOST_WORK:
            cells.append("")
            continue
        queries = table(batch)
        our_time, their_time = (seconds_a_call(partial(each.predict, queries)) for each in (ours, theirs))
        cells += ratios(our_time, [their_time])
    row(f"{rows:,} × {features}, {task}{', data frames' if as_frame else ''}", *cells)


def main() -> None:
    heading("Fitted estimators, times as fast as scikit-learn's", "Training rows", *(f"{n:,} at once" for n in BATCHES))
    for shape in (*SHAPES, *LARGE_SHAPES):
        race(*shape, "classes")
    for shape in ((150, 4), (100_000, 2), (5000, 50), (5000, 800)):
        race(*shape, "amounts")
    race(5000, 12, "amounts", as_frame=True)
