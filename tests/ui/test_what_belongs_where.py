"""A pin keeps its rows, a pairing its file, and a dataset its work."""

import io
from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_ui import internals
from knn_ui.session import loading, opening, owners
from knn_ui.wording.text import md
from tests.ui.driving import call, click, go, open_page, reload, run, saved_project, says, table, text, upload, visit
from tests.ui.test_kept_work import pick, read_with
from tests.ui.test_owners import file
from tests.ui.test_predict import HEADERLESS, menu, predictions, report_of


@pytest.fixture(scope="module")
def workbook():
    rng, saved = np.random.default_rng(0), io.BytesIO()
    with pd.ExcelWriter(saved) as writer:
        for sheet, rows, gap, target in (("2023", 80, 3, "class"), ("2024", 60, 1, "class"), ("other", 50, 1, "label")):
            y = np.arange(rows) % 2
            frame = pd.DataFrame({"size": rng.normal(y * gap), target: np.array(["a", "b"])[y]})
            frame.to_excel(writer, sheet_name=sheet, index=False)
    return saved.getvalue()


def pinned(test):
    return click(go(test, "compare", compare="attempts"), "Pin this")


def scores(test):
    return table(go(test, "compare", compare="attempts"), "Pinned attempts")["score"].tolist()


@pytest.mark.parametrize("sheet", ["2024", "other"])
def test_a_pin_keeps_its_sheet(workbook, sheet):
    test = pinned(upload(open_page("data"), "years.xlsx", workbook))
    first = scores(test)[0]
    read_with(test, sheet=sheet)
    assert f"rows on the sheet “{sheet}”" in report_of(test)
    for tab in (test, upload(open_page("data"), "years.knnlab", saved_project(test))):
        assert scores(tab)[0] == first != scores(tab)[1]
        assert "on the sheet “2023”" in table(tab, "Pinned attempts")["columns"][0]
        assert scores(click(tab, "Restore #1")) == [first, first]


def test_a_pin_keeps_its_draw():
    test = pinned(open_page("compare", data="rings", v=2))
    first = scores(test)[0]
    call(test, loading.resimulate, replace(visit(test).source.simulation, seed=7, rows=90))
    assert scores(test)[0] == first != scores(test)[1]
    assert scores(click(test, "Restore #1")) == [first, first]


def test_a_pin_that_cannot_be_scored_says_why_and_blocks_nothing():
    test = open_page("compare", data="iris", compare="attempts", v=2)
    tab = visit(test)
    tab.work.pin(replace(opening.attempt(tab, "odd"), choices=replace(tab.as_shown, target="nowhere")))
    says(run(test), "odd cannot be scored. There is no column")
    assert scores(pinned(test))[0] == "–" and "There is no column" in report_of(test)
    assert len(scores(click(go(test, "compare"), "Remove"))) == 2 and not test.main.warning


def test_the_report_counts_looks_after_the_test_rows_are_hidden_again():
    test = open_page("verdict", data="iris", v=2)
    assert "stayed hidden" in report_of(test)
    report = report_of(go(go(test, "verdict", reveal=True), "verdict", reveal=False))
    assert "stayed hidden" not in report and "looked at for 1 set-up" in report


def test_a_pairing_stays_with_its_file():
    test = go(upload(open_page("data"), "old.csv", HEADERLESS), "predict", predict="file")
    upload(test, "new.csv", b"price,size\n330,1\n330,19\n")
    run(menu(test, "column 1").set_value(1) and test)
    address, opened = dict(test.query_params), upload(open_page("data"), "old.knnlab", saved_project(test))
    assert menu(go(opened, "predict"), "column 1").value == 1
    upload(test, "next.csv", b"101,1,330\n102,19,331\n")
    back = open_page("predict", browser=test, **address)
    assert (menu(back, "column 1").value, menu(back, "column 2").value) == (1, 2)
    assert menu(back, "column 1").options[2] == "column 2: 1, 19"
    assert predictions(back)["column 2"].tolist() == [1, 19]


def test_pins_wait_for_a_file_that_has_gone():
    test = pinned(upload(open_page("data"), "first.csv", file(0)))
    before, address = scores(test), dict(test.query_params)
    for number in range(1, 6):
        upload(go(test, "data"), "same.csv", file(number))
    says(test, "first.csv has gone")
    assert test.sidebar.selectbox[0].options[3:5] == ["Yours: same.csv (2)", "Yours: same.csv"]
    back = open_page("compare", browser=test, **address)
    says(back, "its settings and pinned attempts come back")
    assert scores(upload(back, "first.csv", file(0))) == before
    owners.owners.clear()
    says(reload(back), "only from a saved project")


def test_a_typed_row_is_found_as_it_was_left():
    test = open_page("predict", data="iris", v=2)
    before = text(run(test.main.number_input[2].set_value(1.4) and test))
    assert not visit(pick(test, "wine")).row
    assert pick(test, "iris").main.number_input[2].value == 1.4 and text(test) == before


def test_forgetting_draws_the_other_tabs_anew():
    test = upload(open_page("data"), "first.csv", file(0))
    visit(second := reload(test)).session = "second"
    with mock.patch.object(internals, "drop_files"), mock.patch.object(internals, "rerun") as rerun:
        click(test, "Forget my data")
    rerun.assert_called_once_with(visit(second).session)


def test_an_overlong_line_has_one_reason_and_keeps_its_cells():
    data = knn.load_dataset(b"mass,age,kind\n1.5,3,a\n2.5,4,b\n")
    rows = knn.read_new_rows(data, b"mass,age\n2.5\nx,50,5,9\n1,2\n3,4\n")
    assert [(each.code, "line 3" in each.message) for each in rows.findings if each.code != "gaps"] == [
        ("long_rows", True),
        ("short_rows", False),
    ]
    assert rows.table.loc[3].tolist() == ["x", "50,5,9"] and np.isnan(rows.X[1]).all()


def test_examples_and_neighbours_show_no_gaps_and_no_midnights():
    lines = [f"{i * 7 % 23 if i else ''},2022-03-{i * 5 % 9 + 1:02},{'ab'[i % 2]}\n" for i in range(40)]
    test = go(upload(open_page("data"), "days.csv", ("size,day,class\n" + "".join(lines)).encode()), "predict")
    call(test, loading.choose, visit(test).as_shown.with_use("day", True))
    shown = "".join(each.proto.body for each in test.get("html")) + test.main.text_input[0].value
    assert shown.count("2022-03-0") > 1 and "00:00" not in shown
    upload(go(test, "predict", predict="file"), "new.csv", b"3,2022-03-04\n5,2022-03-05\n")
    assert menu(test, "size").label.endswith(md("7, 14")) and "00:00" not in menu(test, "day").label
