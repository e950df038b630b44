"""What an automatic split holds out together, and the scores that follow."""

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.splits import findings_under
from tests.data.dependent import by_subject, drifting, independent

AUTO, ROWS = knn.SplitPlan(), knn.SplitPlan(by="rows")
SEEDS = range(4)


def load(frame, **options):
    return knn.load_dataset(frame.to_csv(index=False).encode(), **options)


def merit(data, plan=AUTO):
    """Of one neighbour: accuracy above a coin's, or R² above that of a neighbour picked at random."""
    score = knn.sweep_k(data, plan=plan, k_max=1, measure="accuracy" if data.classes else "r2").scores[0]
    return score - 0.5 if data.classes else (score + 1) / 4


def dated(frame):
    return frame.assign(when=pd.date_range("2020-01-01", periods=len(frame)).strftime("%Y-%m-%d"))


def shuffled(frame):
    return frame.sample(frac=1, random_state=0)


def with_stems(frame):
    return frame.assign(patient=[f"S{who}_{row}" for row, who in enumerate(frame.patient)]).rename(
        columns={"patient": "file"}
    )


DEPENDENT = {
    "subjects in order": (by_subject, "subjects"),
    "subjects shuffled": (lambda *a, **k: shuffled(by_subject(*a, **k)), "subjects"),
    "stems of ids": (lambda *a, **k: shuffled(with_stems(by_subject(*a, **k))), "subjects"),
    "subjects under any name": (lambda *a, **k: shuffled(by_subject(*a, name="q", **k)), "subjects"),
    "subjects with no id": (lambda *a, **k: by_subject(*a, **k).drop(columns="patient"), "blocks"),
    "drift": (drifting, "blocks"),
    "drift beside a counter": (lambda *a, **k: drifting(*a, **k).assign(f=np.arange(1200) / 8), "blocks"),
    "drift with dates": (lambda *a, **k: dated(drifting(*a, **k)), "time"),
    "drift with dates, shuffled": (lambda *a, **k: shuffled(dated(drifting(*a, **k))), "time"),
}


@pytest.mark.parametrize("amount", [False, True])
@pytest.mark.parametrize("case", DEPENDENT)
def test_a_target_that_cannot_be_learned_scores_at_chance(case, amount):
    make, by = DEPENDENT[case]
    sets = [load(make(seed, amount=amount)) for seed in SEEDS]
    assert {knn.split_rows(data).by for data in sets} == {by}
    assert all(set(data.features) <= set("abcdef") for data in sets)
    assert np.mean([merit(data) for data in sets]) < 0.08
    assert merit(sets[0], ROWS) > 0.3


def test_the_reason_gives_both_scores_and_the_shuffle_carries_it_as_a_warning():
    data = load(drifting(0))
    evidence = data.dependence.evidence
    assert evidence.startswith("Shuffled, this would score 0.") and evidence in knn.split_rows(data).reason
    warning = findings_under(data, ROWS)[0]
    assert (warning.code, warning.severity) == ("shuffled_apart", "warning") and evidence in warning.reason
    assert knn.split_rows(load(drifting(0), independent=True)).by == "rows"


def test_arrays_and_long_files_are_judged_too():
    frame = drifting(0)
    assert knn.split_rows(knn.Dataset.from_arrays(frame.iloc[:, :-1], frame.target)).by == "blocks"
    assert load(by_subject(0, subjects=5000, each=3).drop(columns="patient")).dependence.by == "blocks"


@pytest.mark.parametrize("amount", [False, True])
@pytest.mark.parametrize("keys", [[], ["target"], ["x0"], ["target", "x1"], ["site"], ["site", "x2"]], ids=str)
def test_sorting_raises_no_alarm(keys, amount):
    for seed in SEEDS:
        frame = independent(seed, amount=amount).sort_values(keys, ascending=bool(seed % 2), kind="stable")
        data = load(frame if seed < 2 else dated(frame))
        assert (data.dependence.by, len(data.features)) == ("rows", 4)


def test_a_file_in_order_of_day_and_hour_is_not_merely_sorted():
    hours = np.arange(1200)
    assert load(drifting(0).assign(month=hours // 240, day=hours // 24 % 10, hour=hours % 24)).dependence.by != "rows"


def test_a_curve_on_a_grid_raises_no_alarm():
    x, noise = np.linspace(0, 20, 300), np.random.default_rng(0).normal(size=(2, 300))
    for frame in (pd.DataFrame({"x": x}), pd.DataFrame({"x": x, "other": noise[0]})):
        assert load(frame.assign(target=np.sin(x) + 0.2 * noise[1])).dependence.by == "rows"


def test_a_table_of_every_combination_raises_no_alarm():
    frame = pd.MultiIndex.from_product([["low", "mid", "high", "top"]] * 5, names=list("abcde")).to_frame(index=False)
    frame["target"] = np.where((frame.a == "low") | (frame.b == frame.c) | (frame.e == "top"), "no", "yes")
    assert load(frame).dependence.by == "rows"


def test_an_id_on_several_rows_is_the_subject_and_not_the_target():
    frame = by_subject(0, 20, 3, name="ID").rename(columns={"target": "Status"})[["ID", "Status", "a"]]
    data = load(frame.assign(ID=frame.ID.rank(method="dense").astype(int)))
    assert (data.target, data.subject, data.features) == ("Status", "ID", ("a",))


def test_one_row_for_each_country_and_year_marks_subjects():
    frame = independent(0, 300).assign(year=np.resize(range(2000, 2010), 300), country=np.arange(300) // 10 * 7)
    assert load(shuffled(frame)).subject == "country"
    assert load(frame.assign(year=shuffled(frame).year.to_numpy())).subject is None


def test_named_subjects_and_times_are_no_features_unless_put_back():
    frame = independent(0).assign(round=np.arange(400) // 7)
    data = load(frame, subject="site", time="round")
    assert (data.features, knn.split_rows(data).by) == (("x0", "x1", "x2"), "subjects")
    data = load(frame, time="round", use=["round"])
    assert ("round" in data.features, knn.split_rows(data).by) == (True, "time")
    for options, message in [({"time": "site"}, "neither dates nor numbers"), ({"subject": "target"}, "target")]:
        with pytest.raises(knn.KnnError, match=message):
            load(frame, target="target", **options)


@pytest.mark.parametrize("name", knn.SAMPLES)
def test_the_samples_are_shuffled(name):
    assert knn.split_rows(knn.load_sample(name)).by == "rows"


@pytest.mark.parametrize("target", ["target", "people"])
def test_a_column_that_only_grows_does_not_make_a_series_a_sorted_file(target):
    for seed in SEEDS:
        steps = np.random.default_rng(seed).normal(size=(400, 4))
        frame = pd.DataFrame(steps.cumsum(axis=0), columns=["a", "b", "people", "target"])
        assert load(dated(frame.assign(people=np.exp(steps[:, 2]).cumsum())), target=target).time == "when"


def test_a_recording_that_passes_midnight_and_changes_class_once_is_split_by_time():
    minutes, is_late = 600 + 10 * np.arange(120), np.arange(120) >= 72
    heat = np.random.default_rng(0).normal(size=120).cumsum()
    frame = pd.DataFrame({"day": minutes // 1440, "time": minutes % 1440, "heat": heat, "target": is_late})
    split = knn.split_rows(load(frame))
    assert split.by == "time" and split.train.max() < split.test.min()


def test_a_sorted_duration_is_no_clock_though_uneven_moments_are():
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        died, start = rng.random(300) < 0.4, rng.uniform(0, 10, 300)
        days = np.where(died, rng.exponential(500, 300), 365 * (14 - start)).round()
        frame = pd.DataFrame({"time": days, "year": start.round(), "size": rng.normal(size=300), "target": died})
        data = load(frame.sort_values("time"))
        assert (data.dependence.by, len(data.features)) == ("rows", 3)
        assert load(drifting(seed).assign(time=rng.exponential(size=1200).cumsum())).time == "time"


def warnings_of(data, code):
    return [finding for finding in findings_under(data) if finding.code == code]


def test_naming_another_subject_says_that_the_one_found_is_on_both_sides():
    frame = by_subject(0, name="q")
    frame = frame.assign(visit=np.resize(range(5), len(frame)), ward=np.arange(len(frame)) // 50)
    for options in ({"subject": "visit"}, {"time": "visit"}):
        data = load(frame, **options)
        (warning,) = warnings_of(data, "overruled_subjects")
        assert "“q”" in warning.message and warning.fix.choices.subject == "q"
    assert not warnings_of(load(frame, subject="ward"), "overruled_subjects")  # a ward holds whole subjects


@pytest.mark.parametrize(("step", "early", "late"), [(1, "test_first", "test_last"), (-1, "test_last", "test_first")])
def test_testing_on_the_past_gets_a_warning(step, early, late):
    frame = dated(drifting(0))[::step]
    (warning,) = warnings_of(load(frame, **{early: 200}), "trains_on_future")
    assert "1,000 training rows" in warning.message
    assert not warnings_of(load(frame, **{late: 200}), "trains_on_future")
