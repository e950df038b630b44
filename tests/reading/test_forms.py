"""One small table, saved in the ways that people save it, always gives the same dataset."""

import io
import unicodedata

import numpy as np
import openpyxl
import pytest

from knn_core.data import ReadOptions, read_table
from knn_core.errors import KnnError
from knn_core.loading import build_dataset, load_dataset

HEADER = ["länge", "weight", "colour", "kind"]
ROWS = [
    [f"{1.5 + 0.37 * (i * 7 % 24):.2f}", str(900 + 53 * (i * 5 % 24)), ["red", "grün", "blue"][i % 3], kind]
    for i, kind in enumerate(["café", "tea"] * 12)
]


def text(rows=ROWS, header=HEADER, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in ([header] if header else []) + rows)


def changed(column, change, rows=ROWS):
    return [[change(cell) if at == column else cell for at, cell in enumerate(row)] for row in rows]


def with_cell(row, column, cell):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = cell
    return rows


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def load(content, **options):
    return load_dataset(content.encode() if isinstance(content, str) else content, **options)


def codes(data):
    return {finding.code for finding in data.findings}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def assert_is_the_table(data, *, named=True):
    assert data.classes == ("café", "tea")
    assert data.categories == (None, None, ("blue", "grün", "red"))
    assert data.y.tolist() == [0, 1] * 12
    np.testing.assert_array_equal(data.X, [[float(a), float(b), 2 - i % 3] for i, (a, b, *_) in enumerate(ROWS)])
    assert data.columns == (tuple(HEADER) if named else ("column 1", "column 2", "column 3", "column 4"))


COMMAS = changed(0, lambda cell: cell.replace(".", ","))
TYPED = [[float(a), int(b), c, d] for a, b, c, d in ROWS]
FULL_WIDTH = str.maketrans("0123456789.", "０１２３４５６７８９．")
ARFF = (
    "% a comment\n@RELATION drinks\n@attribute 'länge' real\n@attribute weight numeric\n"
    "@attribute colour {red, 'grün', blue}\n@attribute kind {café,tea}\n\n@data\n% rows\n"
) + text(changed(2, lambda cell: f"'{cell}'"), None, ", ")

SAME = {
    "clean": text(),
    "semicolons": text(separator=";"),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "runs of spaces": text(separator="   "),
    "uneven tabs": text(separator="\t").replace("\tred", "\t\tred"),
    "names as a comment": "# " + text(separator=" "),
    "quotes": text(quoted(ROWS), quoted([HEADER])[0]),
    "space after the separator": text(separator=", "),
    "space before quotes": text(quoted(ROWS), separator=", "),
    "sep line": "sep=;\n" + text(separator=";"),
    "sep line with CRLF": "sep=;\r\n" + text(separator=";", end="\r\n"),
    "arff with CRLF": ARFF.replace("\n", "\r\n"),
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "mixed line ends": text().replace("tea\n", "tea\r\n"),
    "no last line end": text().rstrip(),
    "BOM": text().encode("utf-8-sig"),
    "UTF-16": text(separator="\t").encode("utf-16"),
    "UTF-16 without a mark": text().encode("utf-16-be"),
    "Windows-1252": text().encode("cp1252"),
    "decomposed accents": unicodedata.normalize("NFD", text()),
    "accents both ways": text(with_cell(2, 3, "cafe\u0301")),
    "blank lines": "\n\n" + text(end="\n\n") + "   \n",
    "bare separators": text().replace("tea\n", "tea\n,,,\n"),
    "trailing separator": text(end=",\n"),
    "trailing separator in the header": text(header=[*HEADER, ""]),
    "trailing separator in the rows": text([[*row, ""] for row in ROWS]),
    "empty column": text([[row[0], "", *row[1:]] for row in ROWS], [HEADER[0], "", *HEADER[1:]]),
    "decimal commas": text(COMMAS, separator=";"),
    "quoted decimal commas": text(quoted(COMMAS)),
    "one decimal comma": text(with_cell(1, 0, COMMAS[1][0]), separator=";"),
    "thousands commas": text(changed(1, lambda cell: f'"{int(cell):,}"')),
    "thousands points": text(changed(1, lambda c: f"{int(c):,}".replace(",", "."), COMMAS), separator=";"),
    "thousands spaces": text(changed(1, lambda cell: f"{int(cell):,}".replace(",", "\u202f"))),
    "exponents": text(changed(1, lambda cell: f"{int(cell):.4E}")),
    "whole numbers with a point": text(changed(1, lambda cell: cell + ".0")),
    "full-width digits": text(changed(0, lambda cell: cell.translate(FULL_WIDTH))),
    "percent": text(changed(0, lambda cell: cell + "%")),
    "currency": text(changed(1, lambda cell: f'"${int(cell):,}.00"')),
    "currency behind": text(changed(0, lambda cell: cell + " €", COMMAS), separator=";"),
    "spaces around": text(changed(3, lambda cell: f" {cell}  "), [f" {name} " for name in HEADER]),
    "xlsx": workbook(data=[HEADER, *TYPED]),
    "xlsx with typed numbers": workbook(data=[HEADER, *COMMAS[:5], *TYPED[5:]]),
    "xlsx away from the corner": workbook(data=[[], ["Drinks"], *[[None, *row] for row in [HEADER, *TYPED]]]),
    "arff": ARFF,
}
SAME_WITH_A_FINDING = {
    "title": ("Drinks, tasted in 2024\n\n" + text(), "skipped_top"),
    "padded title": ("Drinks,,,\n" + text(), "skipped_top"),
    "export details": ("Exported,2024-01-05\nRows,24\nBy,Ann\n" + text(), "skipped_top"),
    "comments": ("# one, two, three, four, five\n" + text() + "# the end, at last\n", "note_rows"),
    "units": (text([["cm", "g", "", ""], *ROWS]), "skipped_top"),
    "no units": (text([["-", "-", "", ""], *ROWS]), "skipped_top"),
    "units throughout": (text([["(cm)", "(g)", "(name)", "(drink)"], *ROWS]), "skipped_top"),
    "two header rows": ("size,,looks,\n" + text(), "skipped_top"),
    "placeholder header": ("X1,X2,X3,Y\n" + text(), "skipped_top"),
    "repeated header": (text([*ROWS[:9], HEADER, *ROWS[9:]]), "repeated_header"),
    "files joined": (text(ROWS[:9]) + "\nSecond day\n\ufeff" + text(ROWS[9:]), "repeated_header"),
    "totals": (text([*ROWS, ["138.12", "36228", "", "Total"]]), "totals_row"),
    "bare sums": (text([*ROWS, ["138.12", "36228", "", ""]]), "totals_row"),
    "footnote": (text() + "Source: our own tasting\n", "note_rows"),
    "overlong line": (text([*ROWS, ["1", "5", "900", "red", "tea"]]), "long_rows"),
    "letter case": (text(with_cell(1, 3, "TEA")), "merged_spellings"),
    "stray spaces": (text(with_cell(1, 3, "tea  ")), "merged_spellings"),
    "full stop": (text(with_cell(1, 3, "tea.")), "merged_spellings"),
    "units in cells": (text(changed(1, lambda cell: cell + " g")), "number_format"),
    "no label": (text([*ROWS, ["2.5", "950", "red", ""]]), "no_label"),
    "second sheet": (workbook(about=[["Read me"]], data=[HEADER, *TYPED]), "sheet"),
}


@pytest.mark.parametrize("form", SAME)
def test_form_reads_as_the_clean_table(form):
    data = load(SAME[form])
    assert_is_the_table(data)
    assert all(finding.severity == "note" for finding in data.findings if finding.code != "unsure_target")


@pytest.mark.parametrize("form", SAME_WITH_A_FINDING)
def test_form_reads_as_the_clean_table_and_says_what_was_done(form):
    content, code = SAME_WITH_A_FINDING[form]
    assert_is_the_table(load(content))
    assert code in codes(load(content)) - codes(load(text()))


@pytest.mark.parametrize("content", [text(header=None), "Drinks\n" + text(COMMAS, None, ";"), workbook(a=TYPED)])
def test_no_header(content):
    assert_is_the_table(load(content, target=3), named=False)


@pytest.mark.parametrize("name", ["a.CSV", "a.txt", "a.data", "a.tsv", "a.xlsx", "a.arff", "a"])
def test_the_extension_does_not_matter(tmp_path, name):
    (tmp_path / name).write_bytes(text().encode())
    assert_is_the_table(load_dataset(tmp_path / name))


def test_columns_in_another_order():
    data = load(text([row[::-1] for row in ROWS], HEADER[::-1]))
    assert data.target == "kind"
    np.testing.assert_array_equal(data.X[:, ::-1], load(text()).X)


@pytest.mark.parametrize("cell", ["", " ", "?", "NA", "n/a", "NaN", "#DIV/0!", "inf", "-Infinity", "1e999", "oops"])
@pytest.mark.parametrize("header", [HEADER, None])
def test_a_gap_keeps_the_column_numeric(cell, header):
    data = load(text(with_cell(0, 0, cell), header))
    assert data.n_rows == 24
    assert data.categories[0] is None
    assert np.argwhere(np.isnan(data.X)).tolist() == [[0, 0]]
    assert "gaps" in codes(data)
    assert ("stray_text" in codes(data)) == (cell == "oops")


@pytest.mark.parametrize(
    ("cell", "value"), [("−2.5", -2.5), ("(2.5)", -2.5), ("2.5-", -2.5), ("-$2.5", -2.5), ("+.5", 0.5)]
)
def test_signs(cell, value):
    assert load(text(with_cell(3, 0, cell))).X[3, 0] == value


def test_another_unit_is_not_taken_for_the_same():
    rows = changed(1, lambda cell: cell + " g")
    rows[2][1] = "2 kg"
    assert np.isnan(load(text(rows)).X[2, 1])


def test_ambiguous_marks_are_reported_and_can_be_set():
    content = "size;kind\n1,250;a\n2,500;b\n3,750;a\n1,100;b\n"
    assert "ambiguous_numbers" in codes(load(content))
    assert load(content, decimal=".").X[0, 0] == 1250
    assert load(content, decimal=",").X[0, 0] == 1.25
    assert "ambiguous_numbers" not in codes(load(content, decimal=","))


def test_an_ambiguous_mark_that_would_reorder_the_numbers_is_refused():
    content = "size;kind\n1,250;a\n980;b\n2,400;a\n640;b\n"
    with pytest.raises(KnnError, match="Set the decimal mark"):
        load(content)
    assert load(content, decimal=".").X[:, 0].tolist() == [1250, 980, 2400, 640]


def test_export_details_above_a_narrow_table_of_words():
    rows = "".join(f"{['red', 'green', 'blue'][i % 3]},{['cat', 'dog'][i % 2]}\n" for i in range(40))
    data = load(f"Exported,yesterday\nSource,survey\n\ncolour,class\n{rows}")
    assert (data.columns, data.n_rows) == (("colour", "class"), 40)


@pytest.mark.parametrize(
    "pattern",
    ["2024-03-{:02}", "{}/03/2024", "{}.3.24", "{} March 2024", "Mar {} 2024", "2024-03-{:02}T08:00:00Z"],
)
def test_dates_are_left_out_and_count_in_days_when_put_back(pattern):
    content = text([[*row, pattern.format(i + 1)] for i, row in enumerate(ROWS)], [*HEADER, "seen"])
    assert "seen" not in load(content).features
    assert "date_column" in codes(load(content))
    np.testing.assert_allclose(np.diff(load(content, use=["seen"]).X[:, -1]), 1)


def test_rows_keep_their_line_numbers():
    content = 'Title\n\nx,note,kind\n1.5,a,p\n\n2.5,"two\nlines",q\n3.5,a,p\n4.5,a,q\n'
    assert load(content, target="kind").lines.tolist() == [4, 6, 8, 9]
    assert load(content + "The end\n", target="kind").lines.tolist() == [4, 6, 8, 9]
    assert load(ARFF).lines[0] == 10
    assert load(SAME["xlsx away from the corner"]).lines[0] == 4


def test_a_file_of_several_blocks_with_late_surprises():
    rows = [f"{i}.5,{'a long and tiresome cell ' * 4},{'ab'[i % 2]}\n" for i in range(45_000)]
    rows[-2] = '?,"two\nlines",é\n'
    data = load(("x,note,kind\n" + "".join(rows)).encode("cp1252"), target="kind", ignore="note")
    np.testing.assert_array_equal(data.X[-3:, 0], [44_997.5, np.nan, 44_999.5])
    assert data.lines[-3:].tolist() == [44_999, 45_000, 45_002]
    assert data.classes == ("a", "b", "é")


def test_what_was_understood_is_shown_and_reads_the_same_when_set():
    content = ("Drinks\n" + text(COMMAS, separator=";")).encode("cp1252")
    reading = read_table(content).reading
    assert reading == ReadOptions("cp1252", ";", ",", 2)
    assert_is_the_table(build_dataset(read_table(content, reading)))


def test_overrides():
    assert load("x,вид\n1.5,да\n2.5,нет\n".encode("cp1251"), encoding="cp1251").classes == ("да", "нет")
    assert load("x:kind\n1.5:a\n2.5:b\n", separator=":").features == ("x",)
    assert load("7,3\n1.5,0\n2.5,1\n", header_line=1).columns == ("7", "3")
    assert load("a,b\nc,d\ne,b\n", header_line=0).n_rows == 3
    book = workbook(small=[HEADER, *TYPED[:6]], large=[HEADER, *TYPED])
    assert read_table(book).sheets == ("small", "large")
    assert load(book, sheet="small").n_rows == 6


@pytest.mark.parametrize(
    "names",
    [["0", "1", "2", "3"], ["400", "410", "420", "kind"], ["1", "7", "3", "label"], ["a", "7", "3", "b"]],
)
def test_numbers_as_column_names(names):
    rows = [[a, b, f"{float(a) * 3:.1f}", kind] for a, b, _, kind in ROWS]
    assert load(text(rows, names)).columns == tuple(names)


def test_header_of_a_table_without_numbers():
    rows = [row[2:] for row in ROWS]
    assert load(text(rows, HEADER[2:])).columns == ("colour", "kind")
    assert load(text(rows, None)).n_rows == 24


def test_row_names_without_a_heading():
    data = load(text([[f"r{i}", *row] for i, row in enumerate(ROWS)]))
    assert data.features == tuple(HEADER[:3])


def test_blank_and_repeated_names_become_unique():
    assert load(text(header=["a", "a", "", "kind"])).columns == ("a", "a (2)", "column 3", "kind")


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ", "GIF", "PK", "OTTO", "RIFF"])
def test_a_first_name_that_is_also_a_file_signature(name):
    assert load(text(header=[name, *HEADER[1:]])).columns[0] == name


def test_a_short_line_is_kept_and_named():
    data = load("kind,x,z\na,1.5,2\nb,2.5\na,3.5,4\nb,4.5,1\n")
    assert np.isnan(data.X[1, 1])
    assert "line 3" in next(finding.message for finding in data.findings if finding.code == "short_rows")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (" \n,,\n", "empty"),
        (text([]), "no rows"),
        (text(changed(3, lambda _: "tea"), [*HEADER[:3], "class"]), "only one class"),
        ("1.5,2.5,a\n2.5,3.1,a\n3.5,0.2,a\n", "only one class"),
        (text(changed(3, lambda _: ""), [*HEADER[:3], "label"]), "no row has a label"),
        ("kind\na\nb\na\n", "only one column"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "image/png"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        (workbook(data=[HEADER, *TYPED])[:900], "damaged"),
        (workbook(data=[]), "empty"),
        (text(COMMAS), "line 2 has 5 cells"),
        (text(with_cell(4, 2, '"red')), "line 6 is not closed"),
        (text(with_cell(4, 3, '"tea')), "line 6 is not closed"),
        (ARFF[: ARFF.index("% rows")], "no rows"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_a_message_names_the_cause(content, cause):
    with pytest.raises(KnnError, match=cause):
        load(content)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "base64"},
        {"encoding": "utf-16"},
        {"separator": ";;"},
        {"decimal": "x"},
        {"header_line": 99},
    ],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(KnnError):
        load(text(), **options)


def test_a_missing_file(tmp_path):
    with pytest.raises(KnnError, match="Cannot open"):
        load_dataset(tmp_path / "absent.csv")
