"""What each way of splitting promises."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.splits import SCHEMES, findings_under
from tests.data.dependent import by_subject, drifting, independent


def load(frame, **options):
    return knn.load_dataset(frame.to_csv(index=False).encode(), **options)


def every_fold(split):
    return (*split.folds, split.test_fold, *split.inside(split.folds[-1]).folds)


def finding(data, plan, code):
    return next((each for each in findings_under(data, plan) if each.code == code), None)


@pytest.mark.parametrize("amount", [False, True])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_subjects_and_their_copies_stay_on_one_side(scheme, amount):
    frame = by_subject(0, amount=amount).sample(frac=0.7, random_state=0)
    frame = pd.concat([frame, frame.head(4).assign(patient=[1, 2, 3, 4])])
    data = load(frame)
    split = knn.split_rows(data, knn.SplitPlan(scheme=scheme))
    for fold in every_fold(split):
        for labels in (frame.patient.to_numpy(), data.groups):
            assert not set(labels[fold.fit]) & set(labels[fold.score])
    assert sorted([*split.train, *split.test]) == list(range(data.n_rows))
    assert len(split.test) / data.n_rows == pytest.approx(0.3, abs=0.05)
    assert split.count_units(np.arange(data.n_rows)) <= frame.patient.nunique()


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("moments", [5, 40, 400])
def test_time_trains_on_the_past_alone(scheme, moments):
    when = np.random.default_rng(0).integers(0, moments, 400)
    split = knn.split_rows(load(independent(0).assign(when=when), time="when"), knn.SplitPlan(scheme=scheme))
    assert len(split.folds) == (5 if moments > 5 else len(split.train_units) - 1)
    for fold in every_fold(split):
        assert when[fold.fit].max() < when[fold.score].min()
    assert split.count_units(split.test) >= 3


def test_blocks_are_runs_that_move_with_the_seed():
    data, starts = load(drifting(1)), set()
    for seed in range(5):
        split = knn.split_rows(data, knn.SplitPlan(seed=seed))
        assert len(split.test) == 360 and split.count_units(split.test) == 6
        assert all((np.diff(np.sort(fold.score)) > 1).sum() <= 2 for fold in (*split.folds, split.test_fold))
        starts.add(split.test.sum())
    assert len(starts) > 2


def test_blocks_of_a_file_sorted_by_class_hold_every_class():
    data = load(independent(0).sort_values("target"))
    assert all(len(set(data.y[fold.score])) == 3 for fold in knn.split_rows(data, knn.SplitPlan(by="blocks")).folds)


@pytest.mark.parametrize("by", ["rows", "subjects", "blocks", "time"])
def test_every_way_can_be_sampled_and_can_train_on_all_rows(by):
    data, plan = load(by_subject(0)), knn.SplitPlan(by=by, max_train=120, max_scored=50)
    split = knn.split_rows(data, plan)
    for whole, small in zip(split.folds, split.compact().folds, strict=True):
        np.testing.assert_array_equal(data.lines[whole.fit], split.compact().data.lines[small.fit])
    assert len(knn.split_rows(data, knn.SplitPlan(0, by=by)).train) == data.n_rows


def test_the_first_rows_of_a_fold_are_a_fair_sample():
    rng = np.random.default_rng(0)
    data = knn.Dataset.from_arrays(rng.normal(size=(100_000, 1)), rng.random(100_000) < 0.1)
    for seed in range(3):
        for fold in knn.split_rows(data, knn.SplitPlan(seed=seed)).folds:
            for rows in (fold.score[:200], fold.thinned(200).fit):
                assert 0.03 < data.y[rows].mean() < 0.18


def test_one_row_with_2000_copies_cannot_decide_the_score():
    frame = independent(0, 1000)
    data = load(pd.concat([frame, frame.iloc[[0] * 2000]]))
    splits = [knn.split_rows(data, knn.SplitPlan(seed=seed)) for seed in range(10)]
    assert {len(split.test) for split in splits} == {300}
    assert all(len(fold.score) <= 140 for fold in splits[0].folds)
    assert finding(data, knn.SplitPlan(), "overwhelming_copies")


def test_too_large_a_test_share_is_named():
    with pytest.raises(knn.KnnError, match="test share of 90% leaves 1 "):
        knn.split_rows(load(independent(0, 12), target="target"), knn.SplitPlan(0.9))


def test_the_refusal_of_leave_one_out_counts_all_training_rows():
    data = load(independent(0, 2000))
    with pytest.raises(knn.KnnError, match="here there are 1,400"):
        _ = knn.split_rows(data, knn.SplitPlan(scheme="loo", max_train=1100)).folds


def test_findings_follow_the_plan():
    data, plan = load(pd.concat([independent(0)] * 2)), knn.SplitPlan()
    assert "on one side" in finding(data, plan, "identical_rows").reason
    assert "both sides" in finding(data, replace(plan, group_identical=False), "identical_rows").reason
    assert "only 6 subjects" in finding(load(by_subject(0, 20)), plan, "few_units").message
    assert finding(load(by_subject(0), test_first=7), plan, "shared_subjects").message.startswith("2 test rows")


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"test_first": 30}, range(30)),
        ({"test_last": 30}, range(370, 400)),
        ({"test_where": ("year", 2005)}, range(300, 400)),
        ({"test_where": ("part", "Test")}, range(0, 400, 4)),
    ],
)
def test_chosen_test_rows_are_the_test_under_any_seed(options, rows):
    frame = independent(0).assign(year=2002 + np.arange(400) // 100, part=np.resize(["test"] + ["train"] * 3, 400))
    data = load(frame, **options)
    assert "part" not in data.features and options.get("test_where", [""])[0] not in data.features
    for plan in (knn.SplitPlan(), knn.SplitPlan(0.5, seed=7, by="blocks")):
        split = knn.split_rows(data, plan)
        assert sorted(split.test) == list(rows)
        assert sorted(np.concatenate([fold.score for fold in split.folds])) == sorted(set(range(400)) - set(rows))


def test_a_column_that_says_train_and_test_is_offered():
    data = load(independent(0).assign(Set=np.resize(["Train", "Train", "Test"], 400)))
    assert data.tested is None
    assert finding(data, knn.SplitPlan(), "test_column").fix.choices.test_where == ("Set", "Test")


@pytest.mark.parametrize(
    "options", [{"test_first": 399}, {"test_where": ("site", "z")}, {"test_first": 1, "test_last": 1}]
)
def test_test_rows_that_cannot_be_had(options):
    with pytest.raises(knn.KnnError, match=r"test"):
        load(independent(0), **options)


@pytest.mark.parametrize("header", [True, False])
def test_a_second_file_is_the_test(header):
    train, test = independent(0), independent(1, 50)
    first, second = train, test[test.columns[::-1]] if header else test
    first, second = (each.to_csv(index=False, header=header, sep=";", decimal=",").encode() for each in (first, second))
    data = knn.load_dataset(first, -1, test_file=second)
    np.testing.assert_array_equal(data.X[np.sort(knn.split_rows(data).test), :3], test.iloc[:, :3])
    assert len(data.features) == 4
    with pytest.raises(knn.KnnError, match="test file has"):
        knn.load_dataset(
            first, -1, test_file=test.iloc[:, :-1].to_csv(index=False, header=header, sep=";", decimal=",").encode()
        )
