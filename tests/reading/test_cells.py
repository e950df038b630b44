"""What single cells mean: signs, dates, numbers among words, declared gaps, and bytes that are not Unicode."""

import codecs

import numpy as np
import pandas as pd
import pytest

from knn_core.data import read_table
from knn_core.errors import KnnError
from knn_core.loading import build_dataset, load_dataset, read_new_rows, row_from_values
from knn_core.reading.decoding import excerpts


def file_with(cells, labels="ab"):
    rows = (f'{row * 7 % 11}.5,"{cell}",{labels[row % len(labels)]}\n' for row, cell in enumerate(cells))
    return ("x,z,class\n" + "".join(rows)).encode()


def finding(data, code):
    return next((each for each in data.findings if each.code == code), None)


@pytest.mark.parametrize("others", [["+"], ["+", "++"], ["+", "+/-", "0"], ["x"]])
@pytest.mark.parametrize("number", ["3", "-"])
def test_a_rare_dash_beside_signs_is_a_class(others, number):
    labels = [*(others * 24)[:23], "-", "-"]
    assert load_dataset(file_with([number, *range(24)], labels)).class_counts["-"] == 2


def test_a_rare_dash_beside_words_is_a_gap():
    assert load_dataset(file_with(range(25), ["yes", "no"] * 12 + ["-"])).classes == ("no", "yes")


@pytest.mark.parametrize(
    "typed", ["2023-02-11", "2023/02/11", "2023.2.11", "2023年2月11日", "11/02/2023", "11 Feb 2023"]
)
def test_year_first_text_is_never_swapped(typed):
    day = (pd.Timestamp("2023-02-11") - pd.Timestamp(0)).days
    data = load_dataset(file_with([typed, *(f"{n}/03/2023" for n in range(10, 20))]), use=["z"])
    assert data.X[0, 1] == day
    assert row_from_values(data, {"z": typed})[1] == day
    assert read_new_rows(data, f"x,z\n1,{typed}\n".encode()).X[0, 1] == day


@pytest.mark.parametrize(("last", "warns"), [("04/02/2023", True), ("13/02/2023", False), ("02/13/2023", False)])
def test_dates_that_could_be_read_either_way_are_named(last, warns):
    data = load_dataset(file_with(["01/02/2023", "02/02/2023", "03/02/2023", last]), use=["z"])
    assert (finding(data, "ambiguous_dates") is not None) == warns


def test_times_past_24_hours_go_on_counting():
    data = load_dataset(file_with(["06:00:00", "12:00", "30:00:00", "120:00"]), use=["z"])
    assert data.X[:, 1].tolist() == [0.25, 0.5, 1.25, 5]


@pytest.mark.parametrize(("typed", "code"), [("2.0", 1), ("2.000", 1), ("+1", 0), (2.0, 1), ("3", -1), ("2 kg", -1)])
def test_a_number_among_words_is_known_however_it_is_spelled(typed, code):
    data = load_dataset(file_with(["1", "2", "many"] * 8))
    assert row_from_values(data, {"z": typed})[1] == code


def test_categories_merge_a_closing_zero_but_not_versions():
    data = load_dataset(file_with(["2", "2", "2.0", "1.1", "1.10", "many", "many", "many"] * 4))
    assert data.categories[1] == ("1.1", "1.10", "2", "many")


@pytest.mark.parametrize("typed", ["0, 846", "0,846", "0 846", "0; 846", "846.0, 0"])
def test_a_list_of_missing_values(typed):
    data = load_dataset(file_with([0, 846, 1, 1000]), missing={"z": typed}, use=["z"])
    np.testing.assert_array_equal(data.X[:, 1], [np.nan, np.nan, 1, 1000])
    assert finding(data, "unmatched_missing") is None
    assert np.isnan(row_from_values(data, {"z": 846})[1])


def test_a_comma_inside_one_missing_value():
    numbers = load_dataset(file_with([0, 846, 1, 1000]), missing={"z": "1,000"}, use=["z"])
    np.testing.assert_array_equal(numbers.X[:, 1], [0, 846, 1, np.nan])
    towns = file_with(["Paris, Texas", "Paris", "Rome", "Oslo"] * 4)
    assert load_dataset(towns, missing={"z": "Paris, Texas"}).categories[1] == ("Oslo", "Paris", "Rome")
    assert load_dataset(towns, missing={"z": "Rome, Oslo"}).categories[1] == ("Paris", "Paris, Texas")


def test_a_missing_value_that_matches_nothing_is_named():
    data = load_dataset(file_with([0, 846, "?", 5]), missing={"z": "0, 864, ?"}, use=["z"])
    assert finding(data, "unmatched_missing").message.startswith("No cell of “z” holds “864”,")


@pytest.mark.parametrize("labels", [["yes", "Yes", "no", "No"], ["1", "1.0", "0", "0"]])
def test_making_na_a_class_changes_nothing_else_and_can_be_undone(labels):
    before = load_dataset(file_with(range(21), [*labels * 5, "NA"]))
    after = build_dataset(before.table, finding(before, "no_label").fix.choices)
    assert after.class_counts == before.class_counts | {"NA": 1}
    assert finding(after, "gap_words_kept").fix.choices == before.choices


@pytest.mark.parametrize("cell", ["word " * 30_000, "one, two, three, four\n" * 7000], ids=["a line", "prose"])
@pytest.mark.parametrize("row", [0, 5])
@pytest.mark.parametrize("last_line", [b"", b"The end\n"])
def test_a_very_long_cell_is_read(cell, row, last_line):
    table = read_table(file_with(["a"] * row + [cell] + ["b"] * (7 - row)) + last_line)
    assert (table.n_rows, table.cells_at(1)[row].as_py()) == (8, cell)


@pytest.mark.parametrize(
    "content",
    [
        '<svg xmlns="a" width="9">\n<rect x="1" y="2"/>\n<rect x="3" y="4"/>\n<rect x="3" y="5"/>\n</svg>\n',
        "<!-- drawn, by hand -->\n<svg>\n<g a,b/>\n</svg>",
        '<rows n="2">\n<row a="1"/>\n<row a="2"/>\n</rows>\n',
        "P2\n2 2\n255\n0 1\n1 0\n",
    ],
)
def test_pictures_and_markup_are_refused(content):
    with pytest.raises(KnnError, match="not a table"):
        read_table(content.encode())


def test_markup_in_names_and_labels_is_text():
    assert read_table(b"<b>x</b>,class\n1,<b>a</b>\n2,<b>c</b>\n").names == ("<b>x</b>", "class")


@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF8, None), (b"", "utf-8")])
def test_a_bad_byte_in_utf8_is_placed(mark, encoding):
    with pytest.raises(KnnError, match="Line 4 is not UTF-8"):
        load_dataset(mark + "x,class\n1,é\n2,ü\n".encode() + b"\xe9,a\n", encoding=encoding)


@pytest.mark.parametrize(("encoding", "name"), [("gb18030", "颜色"), ("cp1251", "цвет"), ("cp1252", "größe")])
def test_a_file_that_is_not_unicode_says_so_and_offers_each_reading(encoding, name):
    content = f"x,{name},class\n1,2,a\n3,5,b\n".encode(encoding)
    assert "not Unicode" in finding(load_dataset(content), "encoding").message
    assert excerpts(content)[encoding] == f"x,{name},class"
    chosen = load_dataset(content, encoding=encoding)
    assert (chosen.columns[1], finding(chosen, "encoding")) == (name, None)
