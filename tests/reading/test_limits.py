import io

import openpyxl
import pytest

from knn_core.data import FixableError, read_table
from knn_core.errors import KnnError
from knn_core.loading import build_dataset, load_dataset

FILE = ("x,town,label\n" + "".join(f"{i}.5,t{i % 6},c{i % 4}\n" for i in range(40))).encode()


def workbook(cells):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for place, value in cells.items():
        book.active[place] = value
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(("variable", "needed"), [("ROWS", 40), ("COLUMNS", 7), ("CLASSES", 4)])
def test_a_limit_admits_its_own_size_and_no_more(monkeypatch, variable, needed):
    monkeypatch.setenv(f"KNN_LAB_MAX_{variable}", str(needed))
    assert load_dataset(FILE).n_rows == 40
    monkeypatch.setenv(f"KNN_LAB_MAX_{variable}", str(needed - 1))
    with pytest.raises(KnnError, match=f"limit is {needed - 1} .*KNN_LAB_MAX_{variable}"):
        load_dataset(FILE)


def test_too_many_encoded_columns_come_with_a_fix(monkeypatch):
    monkeypatch.setenv("KNN_LAB_MAX_COLUMNS", "5")
    with pytest.raises(FixableError) as refusal:
        load_dataset(FILE)
    assert build_dataset(read_table(FILE), refusal.value.fix.choices).features == ("x",)


def test_size_counts_for_bytes_paths_and_unpacked_workbooks(monkeypatch, tmp_path):
    monkeypatch.setenv("KNN_LAB_MAX_MB", "1")
    (tmp_path / "large.csv").write_bytes(FILE * 3000)
    packed = workbook({f"A{row}": f"{row}" + "a" * 30_000 for row in range(1, 50)})
    assert len(packed) < 100_000
    for source in (FILE * 3000, tmp_path / "large.csv", packed):
        with pytest.raises(KnnError, match="limit is 1 MB"):
            read_table(source)


def test_one_far_cell_does_not_blow_up_a_sheet(monkeypatch):
    monkeypatch.setenv("KNN_LAB_MAX_MB", "1")
    with pytest.raises(KnnError, match="reach row 2,000"):
        read_table(workbook({"A1": "x", "ZZ2000": 1}))


def test_a_megabyte_is_a_million_bytes_as_in_the_browser(monkeypatch):
    monkeypatch.setenv("KNN_LAB_MAX_MB", "1")
    assert read_table(FILE.ljust(1_000_000)).n_rows == 40
    with pytest.raises(KnnError, match="limit is 1 MB"):
        read_table(FILE.ljust(1_000_001))


def test_a_file_far_too_wide():
    with pytest.raises(KnnError, match="3,000 columns"):
        read_table((",".join(["1"] * 3000) + "\n").encode() * 3)


def test_a_limit_that_is_no_number(monkeypatch):
    monkeypatch.setenv("KNN_LAB_MAX_ROWS", "many")
    with pytest.raises(KnnError, match="whole number"):
        load_dataset(FILE)
