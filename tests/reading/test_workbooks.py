"""What only a workbook can hold: merged cells, durations, formulas, errors and further sheets."""

import io
from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pytest

from knn_core.data import ReadOptions, read_table
from knn_core.errors import KnnError
from knn_core.loading import load_dataset
from knn_core.reading.workbook import sheet_names


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.title = "data"
    book.active.append(["x", "z", "class"])
    for row in range(12):
        book.active.append([row * 7 % 12 + 0.5, row * 5 % 12 + 0.25, "ab"[row // 6]])
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def codes(table):
    return [note.code for note in table.notes]


def test_merged_cells_are_filled_down(book):
    book.active.merge_cells("C2:C7")
    book.active.merge_cells("C8:C13")
    data = load_dataset(saved(book))
    assert data.class_counts == {"a": 6, "b": 6}
    assert codes(data.table) == ["merged_cells"]


def test_a_merged_title_stays_a_title(book):
    book.active.insert_rows(1, 2)
    book.active["A1"] = "Our survey"
    book.active.merge_cells("A1:C2")
    table = read_table(saved(book))
    assert (table.names, table.n_rows, codes(table)) == (("x", "z", "class"), 12, ["skipped_top"])


@pytest.mark.parametrize("shown_as", ["[h]:mm:ss", "h:mm"])
def test_durations_are_hours(book, shown_as):
    hours = 1.5 + 4 * np.arange(12)
    for row, duration in enumerate(hours, 2):
        book.active.cell(row, 2, timedelta(hours=duration)).number_format = shown_as
    table = read_table(saved(book))
    np.testing.assert_allclose(table.columns[1].values, hours)
    assert codes(table) == ["durations"]


def test_times_of_day_are_no_durations(book):
    for row in range(2, 14):
        book.active.cell(row, 2, time(row, 30))
    assert read_table(saved(book)).columns[1].kind == "date"


def test_true_dates_beside_day_first_text(book):
    for row in range(2, 14):
        book.active.cell(row, 2, datetime(2023, 2, row) if row < 13 else "13/02/2023")
    np.testing.assert_array_equal(np.diff(load_dataset(saved(book), use=["z"]).X[:, 1]), 1)


def test_a_column_of_formulas_with_no_saved_value_is_refused(book):
    for row in range(2, 14):
        book.active.cell(row, 3, f'=IF(A{row}>5,"a","b")')
    with pytest.raises(KnnError, match="no saved value, in C2, C3, C4 and 9 more"):
        read_table(saved(book))


def test_one_such_formula_is_a_gap_with_a_warning(book):
    book.active["B5"] = "=A5*2"
    table = read_table(saved(book))
    assert (table.columns[1].n_gaps, codes(table)) == (1, ["unsaved_formulas"])


@pytest.mark.parametrize("error", ["#FIELD!", "#BLOCKED!", "#N/A", "#FUTURE!"])
def test_any_error_is_a_gap(book, error):
    book.active["C2"] = error
    book.active["C2"].data_type = "e"
    assert load_dataset(saved(book)).class_counts == {"a": 5, "b": 6}


def test_a_long_list_is_not_taken_for_the_table(book):
    words = book.create_sheet("words")
    for row in range(100):
        words.append([f"word {row}"])
    assert read_table(saved(book)).reading.sheet == "data"
    with pytest.raises(KnnError, match="“words” has only one column"):
        read_table(saved(book), ReadOptions(sheet="words"))


@pytest.mark.parametrize("place", ["XFD1048576", "X1000000", "BZZ10000"])
def test_a_far_cell_counts_only_on_the_chosen_sheet(book, place):
    notes = book.create_sheet("notes")
    notes["A1"], notes[place] = "Read me", 1
    assert read_table(saved(book)).n_rows == 12
    book.active[place] = 1
    with pytest.raises(KnnError, match=f"“data” has stray cells.* column {place.rstrip('0123456789')}"):
        read_table(saved(book))
    assert sheet_names(saved(book)) == ("data", "notes")


def test_other_files_have_no_sheets(book):
    assert sheet_names(b"x,y\n1,a\n") == sheet_names(saved(book)[:900]) == ()
