"""Public files as people download them. They are not ours to ship, so these tests need a copy."""

import json
from pathlib import Path

import pytest

import knn_core as knn
from knn_core.loading import load_dataset

FOLDER = Path(__file__).parents[3] / "shared" / "data"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.is_dir() else {}


@pytest.mark.skipif(not EXPECTED, reason="the public sample files are not beside this checkout")
@pytest.mark.parametrize("name", EXPECTED or ["absent"])
def test_a_real_file_loads_with_no_options(name):
    expected, data = EXPECTED[name], load_dataset(FOLDER / name)

    def named(column):
        return data.columns[column] if isinstance(column, int) else column

    assert data.target == named(expected["target"])
    assert data.n_rows == expected["rows"]
    assert data.class_counts == expected["class_counts"]
    assert data.table.has_header == expected["header"]
    assert set(data.features).isdisjoint(map(named, expected["id_columns"]))
    assert len(data.findings) < 10
    assert data.dependence.by == "rows"
    assert not [name for name, unfit in data.unfit.items() if unfit.code == "leak"]


MORE = FOLDER.with_name("more-data")
MORE_EXPECTED = json.loads((MORE / "expected.json").read_text("utf-8")) if MORE.is_dir() else {}
needs_more = pytest.mark.skipif(not MORE_EXPECTED, reason="the public sample files are not beside this checkout")


@needs_more
@pytest.mark.parametrize("name", MORE_EXPECTED or ["absent"])
def test_a_real_file_gets_its_question_and_an_honest_score(name):
    expected = MORE_EXPECTED[name]
    data = load_dataset(MORE / name, encoding=expected.get("encoding"))
    target = expected["target"]
    assert data.target == (data.columns[target] if isinstance(target, int) else target)
    assert (data.task, data.n_rows, len(data.classes)) == (
        expected["task"],
        expected["rows"],
        expected.get("classes", 0),
    )
    assert data.subject == (expected.get("subject", "").partition(" (")[0] or None)
    assert set(data.features).isdisjoint(expected.get("leak_columns", ()))
    if "best_cv_at_most" in expected:
        assert knn.sweep_k(data).best_score < expected["best_cv_at_most"]


@needs_more
def test_the_figures_of_an_introduction_to_statistical_learning():
    market = load_dataset(MORE / "Smarket.csv", test_where=("Year", 2005), ignore=["Lag3", "Lag4", "Lag5", "Volume"])
    tested = knn.evaluate(market, knn.ModelSpec(scaling="none"), k=3)
    assert [round(252 * tested.at(k).score("accuracy")) for k in (1, 3)] == [126, 134]
    tested = knn.evaluate(load_dataset(MORE / "Caravan.csv", test_first=1000), knn.ModelSpec(interest="Yes"), k=1)
    assert tested.score("precision") == pytest.approx(9 / 76, abs=0.015)
