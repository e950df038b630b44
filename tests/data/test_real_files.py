"""Public files as people download them. They are not ours to ship, so these tests need a copy."""

import json
from pathlib import Path

import pytest

from knn_core.data import load_dataset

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
