"""The figures of the two tutorials, from the default settings."""

import numpy as np
import pytest

import knn_core as knn
from knn_core.data import Choices
from knn_core.engine import reference
from knn_core.evaluation.luck import evaluate_over_seeds
from knn_core.evaluation.sweep import sweep_training_rows
from knn_core.loading import build_dataset, sample_table
from knn_core.model import fit_model

SPEC, PLAN = knn.ModelSpec(), knn.SplitPlan()


@pytest.mark.parametrize(
    ("scaling", "k", "figure"),
    [("standard", 5, 0.9630), ("none", 5, 0.7222), ("standard", 22, 0.9815), ("standard", 1, 1)],
)
def test_test_scores(wine, scaling, k, figure):
    assert round(knn.evaluate(wine, knn.ModelSpec(scaling=scaling), PLAN, k=k).accuracy, 4) == figure


def test_the_from_scratch_code_agrees_on_all_54_rows(wine):
    split = knn.split_rows(wine, PLAN)
    model = fit_model(wine, SPEC, split.train)
    scratch = reference.predict(model.train, model.targets, model.points_of(split.test), 5)
    assert (scratch == knn.evaluate(wine).predictions).sum() == 54


def test_the_cross_validated_curve(wine):
    sweep = knn.sweep_k(wine, SPEC, PLAN, k_max=30)
    figures = {1: 0.9197, 2: 0.8633, 3: 0.9277, 5: 0.9440, 10: 0.9437, 20: 0.9597, 22: 0.9760, 30: 0.9677}
    assert {k: round(sweep.score_at(k), 4) for k in figures} == figures
    assert (sweep.best_k, sweep.tied_best.tolist(), sweep.worst_k) == (22, [22, 24, 25, 26, 27, 29], 2)
    assert round(knn.sweep_k(wine, knn.ModelSpec(weights="distance")).score_at(22), 4) == 0.9680
    assert round(knn.baselines(wine).logistic(), 4) == 0.9680
    assert sweep_training_rows(wine, SPEC, PLAN, 1).scores[0] == 1


def test_the_junk_column_table(wine):
    noise = knn.noise_curve(wine, SPEC, PLAN, kind="junk_columns", levels=[0, 10, 50, 200], k=5, draws=20)
    assert noise.mean.round(4).tolist() == [0.9630, 0.9630, 0.8713, 0.6907]
    assert noise.std.round(4).tolist() == [0, 0.0211, 0.0436, 0.0580]


def test_a_larger_k_absorbs_flipped_labels(wine):
    noise = knn.noise_curve(wine, kind="label_flips", levels=[0.2], k=15, draws=100)
    assert noise.at(1).mean[0] == pytest.approx(0.79, abs=0.025)
    assert noise.mean[0] == pytest.approx(0.97, abs=0.01)


@pytest.mark.parametrize(
    ("gaps", "use", "accuracy", "share"),
    [
        ("code", (), (0.967, 0.009), (0.972, 0.005)),
        ("median", (), (0.966, 0.009), (0.970, 0.005)),
        ("code", ("id",), (0.609, 0.024), (0.741, 0.015)),
    ],
)
def test_the_breast_cancer_recipe_lands_within_its_spread(gaps, use, accuracy, share):
    data = build_dataset(sample_table("breast_cancer"), Choices(use=use))
    spec = knn.ModelSpec(scaling="none", gaps=gaps, ties="nearest")
    runs = evaluate_over_seeds(data, spec, knn.SplitPlan(0.4, stratify=False, group_identical=False), 5, 25)
    assert np.abs(runs.accuracy.mean() - accuracy[0]) < accuracy[1]
    assert np.abs(runs.vote_share.mean() - share[0]) < share[1]


def test_arguments_out_of_range_name_their_remedy(wine):
    with pytest.raises(knn.KnnError, match="no row 9999"):
        knn.explain_row(knn.final_model(wine), 9999)
    with pytest.raises(knn.KnnError, match="at least one seed"):
        knn.split_luck(wine, seeds=0)
    with pytest.raises(knn.KnnError, match="from_arrays"):
        knn.load_dataset(wine.to_frame())
