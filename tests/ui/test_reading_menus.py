"""The menus that correct how a file is read, on the Data page and for rows to predict."""

import io

import pandas as pd

from tests.ui.driving import open_page, run, text, upload, visit


def menu(test, label):
    return next(each for each in test.selectbox if each.label == label)


def workbook(**sheets):
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return buffer.getvalue()


def test_the_encoding_menu_shows_the_header_as_each_choice_reads_it():
    rows = "".join(f"{row * 7 % 30}.5,{'是否'[row % 2]}\n" for row in range(30))
    test = upload(open_page("data"), "melons.csv", f"密度,class\n{rows}".encode("gbk"))
    assert "not Unicode" in text(test)
    assert "Chinese, simplified (GBK): 密度,class" in menu(test, "Encoding").options
    menu(test, "Encoding").select("gb18030")
    assert visit(run(test)).loaded.data.features == ("密度",)


def test_a_refused_workbook_keeps_its_sheet_menu():
    table = pd.DataFrame({"x": [row * 7 % 30 + 0.5 for row in range(30)], "class": ["a", "b"] * 15})
    formulas = pd.DataFrame({"x": range(50), "class": "=1+1"})
    test = upload(open_page("data"), "book.xlsx", workbook(formulas=formulas, auto=table))
    assert "no saved value" in test.error[0].value
    menu(test, "Sheet").select("auto")
    assert visit(run(test)).loaded.data.n_rows == 30


def test_rows_to_predict_have_a_sheet_menu():
    rows = pd.DataFrame({"x1": [row / 7 for row in range(9)], "x2": 0.5})
    test = open_page("predict", data="moons", predict="file")
    rows.columns = visit(test).loaded.data.features
    upload(test, "book.xlsx", workbook(training=rows, new=rows[:3]))
    menu(test, "Sheet").select("new")
    assert "3 rows" in text(run(test))
