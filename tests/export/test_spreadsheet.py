import csv
import io

import pandas as pd
import pytest

from knn_core.export import predictions_csv, to_csv
from knn_core.loading import load_dataset, read_new_rows


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "＝1", "-inf"])
def test_no_text_can_run_as_a_formula(text):
    frame = pd.DataFrame({text: ["1", text], "kind": pd.Categorical([text, "a"])})
    assert cells(to_csv(frame)) == [["'" + text, "kind"], ["1", "'" + text], ["'" + text, "a"]]


def test_numbers_and_ordinary_text_stay_as_they_are():
    frame = pd.DataFrame({"n": [-1.5, None], "typed": ["-2,5", "-1e-3"], "é": ['a,"b"\nc', None]})
    assert cells(to_csv(frame)) == [["n", "typed", "é"], ["-1.5", "-2,5", 'a,"b"\nc'], ["", "-1e-3", ""]]


def test_predictions_follow_the_users_own_table():
    data = load_dataset(b"x,label\n1.5,a\n2.5,b\n")
    rows = read_new_rows(data, b"predicted,X\n007,-1.50\n\n=A1,?\n")
    assert cells(predictions_csv(rows, pd.DataFrame({"predicted": ["a", None, "b"], "share": [1, None, 0.5]}))) == [
        ["predicted", "X", "line", "predicted (2)", "share"],
        ["007", "-1.50", "2", "a", "1"],
        ["", "", "3", "", ""],
        ["'=A1", "?", "4", "b", "0.5"],
    ]
