import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.evaluation.corrupt import noise_kinds
from knn_core.maps.choose_view import VIEWS

SPEC, PLAN = knn.ModelSpec(), knn.SplitPlan()


def test_ten_rows_cap_k():
    sweep = knn.sweep_k(knn.Dataset.from_arrays(np.arange(10)[:, None], [0, 1] * 5), k_max=30)
    assert sweep.ks[-1] == 5
    assert np.isfinite(sweep.scores).all()


def test_a_class_with_one_row_always_trains():
    data = knn.Dataset.from_arrays(np.arange(33)[:, None], [0] * 15 + [1] * 15 + [2, 2, 3])
    assert all(32 in knn.split_rows(data, knn.SplitPlan(seed=seed)).train for seed in range(10))


def test_a_constant_column_adds_nothing():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    plain, padded = (knn.Dataset.from_arrays(x, X[:, 0] > 0) for x in (X, np.c_[X, np.full(1000, 14.62)]))
    np.testing.assert_array_equal(*(knn.evaluate(data).trials[0].neighbors.distances for data in (plain, padded)))


def test_a_file_sorted_by_class_favours_no_class():
    data = knn.Dataset.from_arrays(np.zeros((100, 1)), np.repeat([0, 1], 50))
    winners = [knn.evaluate(data, plan=knn.SplitPlan(seed=seed), k=1).predictions[0] for seed in range(30)]
    assert 8 < sum(winners) < 22
    assert all(data.y[fold.score].mean() == 0.5 for fold in knn.split_rows(data, PLAN).folds)


def test_the_order_of_the_files_columns_changes_nothing():
    frame = knn.load_sample("breast_cancer").to_frame()
    first, second = (
        knn.sweep_k(knn.load_dataset(table.to_csv(index=False).encode(), target="class")).scores
        for table in (frame, frame[frame.columns[::-1]])
    )
    np.testing.assert_array_equal(first, second)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_gives_finite_results_or_a_plain_error(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([2, 3, 5, 8, 16, 40]))
    makers = [
        lambda: rng.normal(size=rows) * 10.0 ** rng.integers(-9, 9),
        lambda: rng.integers(0, 2, rows),
        lambda: np.ones(rows),
        lambda: np.where(rng.random(rows) < 0.7, np.nan, rng.normal(size=rows)),
        lambda: rng.choice(["a", "b", "c", None], rows),
    ]
    X = pd.DataFrame({f"f{i}": makers[rng.integers(5)]() for i in range(rng.integers(1, 5))})
    data = knn.Dataset.from_arrays(X, [0, 1, *rng.integers(0, 4, rows - 2)])
    spec = knn.ModelSpec(
        rng.choice(["euclidean", "cosine", "chebyshev"]),
        rng.choice(["standard", "robust", "none"]),
        rng.choice(["uniform", "distance"]),
        reduce=rng.choice(["none", "select", "pca"]),
    )
    experiments = [
        lambda: knn.sweep_k(data, spec),
        lambda: knn.baselines(data),
        lambda: knn.evaluate(data, spec, k=1),
        lambda: knn.setup_grid(data, spec),
        lambda: knn.keep_curve(data, spec, PLAN),
        lambda: knn.permutation_importance(data, spec, PLAN),
        lambda: knn.explain_row(knn.final_model(data, spec), 0, 1),
        *(lambda kind=kind: knn.noise_curve(data, spec, kind=kind, draws=2) for kind in noise_kinds(data)),
        *(lambda view=view: knn.decision_map(data, spec, view=view, resolution=9) for view in VIEWS),
    ]
    for experiment in experiments:
        try:
            result = experiment()
        except knn.KnnError:
            assert rows < 16
        else:
            numbers = result.to_frame().select_dtypes("number").drop(columns=list(X), errors="ignore")
            assert np.isfinite(numbers).all(axis=None), result
