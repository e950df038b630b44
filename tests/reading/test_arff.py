"""ARFF files are read as Weka reads them: the declared values are the values."""

import numpy as np
import pandas as pd
import pytest

from knn_core.data import read_table
from knn_core.errors import KnnError


def arff(kind, *rows):
    return read_table(
        "\n".join(["@relation r", "@attribute x numeric", f"@attribute y {kind}", "@data", *rows]).encode()
    )


def values(table):
    return [None if pd.isna(value) else value for value in table.columns[1].shown(slice(None))]


@pytest.mark.parametrize(
    ("kind", "rows", "expected"),
    [
        ("{hid,hId}", ["1,hid", "2,hId"], ["hid", "hId"]),
        ("{1.10,1.1}", ["1,1.10", "2,1.1"], ["1.10", "1.1"]),
        ("{yes,no}", ["1,'yes'", '2,"yes"', "3,yes", "4,no"], ["yes", "yes", "yes", "no"]),
        ("{yes,no} % two", ["1,yes % it's a note, too", "% 7,no", "2,no%"], ["yes", "no"]),
        ("{yes no}", ["1\tyes", "2   no", "3 ,\tyes"], ["yes", "no", "yes"]),
        ("{'5%', 'a, b', 'it\\'s'}", ["1,'5%' % five", "2,'a, b'", "3,'it\\'s'"], ["5%", "a, b", "it's"]),
        ("{NA,null,total}", ["1,NA", "2,null", "3,?", "4,total"], ["NA", "null", None, "total"]),
        ("{'?',a}", ["1,'?'", "2,?", "3,a"], ["?", None, "a"]),
        ("{very high, low}", ["1,very high", "2,low", "3,"], ["very high", "low", None]),
        ("{a,\n  b}", ["1,a", "2,b,{1}"], ["a", "b"]),
        ("{2020-01-01,2021-01-01}", ["1,2020-01-01", "2,2021-01-01"], ["2020-01-01", "2021-01-01"]),
    ],
)
def test_nominal_values(kind, rows, expected):
    table = arff(kind, *rows)
    assert (values(table), table.columns[1].kind, table.notes) == (expected, "category", ())
    np.testing.assert_array_equal(table.columns[0].values, 1 + np.arange(len(expected)))


def test_weights_are_set_aside_with_a_finding():
    table = arff("{a,b}", "1,a,{2}", "2,b", "3 b {0.5}")
    assert values(table) == ["a", "b", "b"]
    assert [note.message for note in table.notes] == ["The row weights on lines 5 and 7 are not used."]


def test_an_undeclared_value_is_named():
    assert "“c”" in arff("{a,b}", "1,a", "2,c").notes[0].message


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("date yyyyMMdd", "20230211"),
        ('DATE "dd/MM/yyyy HH:mm"', '"11/02/2023 00:00"'),
        ("date \"yyyy-MM-dd'T'HH\"", "2023-02-11T00"),
        ("date", "2023-02-11T00:00:00"),
    ],
)
def test_dates_follow_their_declared_format(kind, cell):
    table = arff(kind, f"1,{cell}", "2,?")
    assert (table.columns[1].kind, values(table)) == ("date", ["2023-02-11", None])


@pytest.mark.parametrize(
    ("kind", "row", "cause"),
    [
        ("{a,b}", "1,a,b", "Line 5 has 3 values"),
        ("{a,b}", "1", "Line 5 has 1 value,"),
        ("{a,b}", "{0 1, 1 b}", "sparse"),
        ("relational", "1,a", "no number, date, text"),
        ("date yyyyMMdd", "1,2023-02", "do not all fit"),
    ],
)
def test_a_message_names_the_cause(kind, row, cause):
    with pytest.raises(KnnError, match=cause):
        arff(kind, row)
