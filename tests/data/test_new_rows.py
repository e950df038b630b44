import io

import numpy as np
import pandas as pd
import pytest

from knn_core.errors import KnnError
from knn_core.loading import load_dataset, load_sample, read_new_rows, row_from_values, typical_row

TRAINING = "id;Size;town;zone;label\n1;1,5;Oslo;1;a\n2;2,5;Bern;2;b\n3;-9;Oslo;2;a\n4;4,5;Oslo;1;b\n"
DATA = load_dataset(TRAINING.encode(), kinds={"zone": "category"}, missing={"Size": -9})


def read(text, data=DATA):
    return read_new_rows(data, text.encode())


def test_the_training_file_replays_to_the_same_rows():
    rows = read(TRAINING)
    np.testing.assert_array_equal(rows.X, DATA.X)
    assert rows.y.tolist() == DATA.y.tolist()


def test_names_match_in_any_order_case_and_dialect():
    rows = read("ZONE,memo,Town,size\n2.0,=hi,OSLO ,01.250\n")
    assert rows.X.tolist() == [[1.25, 1, 1]]
    assert rows.y is None
    assert rows.table.to_dict("index") == {2: {"ZONE": "2.0", "memo": "=hi", "Town": "OSLO ", "size": "01.250"}}
    assert [(finding.code, finding.columns) for finding in rows.findings] == [("extra_columns", ("memo",))]


def test_the_fitted_decimal_mark_settles_a_doubtful_cell():
    assert read("Size;town;zone\n1.250;Oslo;1\n").X[0, 0] == 1250


def test_unseen_categories_gaps_and_unknown_labels():
    rows = read("Size,town,zone,label\n,Rome,1,A\noops,,3,c\n2,Bern,1,\n")
    np.testing.assert_array_equal(rows.X, [[np.nan, -1, 0], [np.nan, np.nan, -1], [2, 0, 0]])
    assert rows.y.tolist() == [0, -1, -1]
    assert {finding.code for finding in rows.findings} == {
        "unseen_categories",
        "unknown_labels",
        "stray_text",
        "gaps",
        "blank_rows",
    }


def test_a_nearly_empty_row_still_gets_an_answer():
    assert read("name,Size,town,zone\nAnn,1,Oslo,1\nBo,,,\nCy,2,Bern,2\n").lines.tolist() == [2, 3, 4]


def test_missing_columns_are_named():
    with pytest.raises(KnnError, match="“Size” and “zone”"):
        read("town,sise\nOslo,1\n")


@pytest.mark.parametrize(("line", "y"), [("9,2.5,Bern,1,b", [1]), ("9,2.5,Bern,1", None), ("2.5,Bern,1", None)])
def test_one_headerless_row_matches_by_position(line, y):
    rows = read(line)
    assert rows.X.tolist() == [[2.5, 0, 0]]
    assert (rows.y if y is None else rows.y.tolist()) == y


def test_headerless_rows_of_words():
    data = load_dataset(b"red,big,a\nblue,small,b\nred,small,a\nblue,big,b\n")
    assert read("blue,small\n", data).X.tolist() == [[0, 1]]
    with pytest.raises(KnnError, match="Give 2 in this order"):
        read("a,b,c,d,e\n", data)


def test_a_cut_target_is_cut_at_the_same_places():
    data = load_dataset(("x,price\n" + "".join(f"{i}.5,{i * 10}\n" for i in range(30))).encode(), cut=3)
    assert read("x,price\n1,-5\n1,90\n1,91\n1,999\n1,\n", data).y.tolist() == [0, 0, 1, 2, -1]


def test_another_unit_is_refused():
    data = load_dataset(b"mass,label\n5 kg,a\n7 kg,b\n")
    with pytest.raises(KnnError, match="Convert"):
        read("mass\n5000 g\n", data)


@pytest.mark.parametrize("name", ["wine", "penguins"])
def test_a_frame_replays_exactly(name):
    data = load_sample(name)
    rows = read_new_rows(data, data.to_frame())
    np.testing.assert_array_equal(rows.X, data.X)
    np.testing.assert_array_equal(rows.y, data.y)


def test_an_empty_frame():
    with pytest.raises(KnnError, match="no rows"):
        read_new_rows(DATA, pd.DataFrame())


def test_a_typed_row():
    assert typical_row(DATA) == {"Size": 2.5, "town": "Oslo", "zone": "1"}
    assert row_from_values(DATA, typical_row(DATA)).tolist() == [2.5, 1, 0]
    np.testing.assert_array_equal(row_from_values(DATA, {"Size": 1.125, "town": None}), [1.125, np.nan, np.nan])
    for wrong in ({"Size": "large"}, {"weight": 1}):
        with pytest.raises(KnnError):
            row_from_values(DATA, wrong)


HEADERLESS = load_dataset(b"1.5,110,a\n2.5,130,b\n3.5,150,a\n4.5,170,b\n")


def test_an_id_in_front_is_not_taken_for_a_feature():
    rows = read("901,2.5,120\n902,3.5,160\n", HEADERLESS)
    assert rows.X.tolist() == [[2.5, 120], [3.5, 160]]
    assert rows.pairing.to_frame()["file"].tolist()[:2] == ["column 2", "column 3"]
    assert not rows.pairing.by_name


def test_a_doubtful_pairing_warns_and_can_be_corrected():
    content = b"mass,length\n120,2.5\n160,3.5\n"
    assert read_new_rows(HEADERLESS, content).findings[0].code == "misfit"
    rows = read_new_rows(HEADERLESS, content, pairs={"column 1": 1, "column 2": 0})
    assert rows.X.tolist() == [[2.5, 120], [3.5, 160]]
    assert not rows.findings
    with pytest.raises(KnnError, match="lack 1 column"):
        read_new_rows(HEADERLESS, content, pairs={"column 1": 1})


@pytest.mark.parametrize("training_sheet_too", [True, False])
def test_the_training_sheet_is_not_the_one_predicted(training_sheet_too):
    training = pd.DataFrame({"x": np.arange(30) / 2, "label": ["a", "b"] * 15})
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        training.to_excel(book, sheet_name="train", index=False)
        pd.DataFrame({"notes": ["by hand", "in May"]}).to_excel(book, sheet_name="about", index=False)
        pd.DataFrame({"x": [0.25, None, 9], "label": ["a", None, "b"]}).to_excel(book, sheet_name="new", index=False)
    data = load_dataset(buffer.getvalue() if training_sheet_too else training.to_csv(index=False).encode())
    rows = read_new_rows(data, buffer.getvalue())
    assert (rows.reading.sheet, rows.lines.tolist()) == ("new", [2, 3, 4])
