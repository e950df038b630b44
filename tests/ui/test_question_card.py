"""The Data page's card, and the question that comes before any score."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.data.dependent import by_subject, drifting, independent
from tests.ui.driving import SHARED_DATA, TABS, click, go, open_page, reload, run, text, upload, visit

MORE_DATA = SHARED_DATA.with_name("more-data")


def csv(frame):
    return frame.to_csv(index=False).encode()


def data_of(test):
    return visit(test).loaded.data


def choose(test, label, value):
    next(each for each in test.main.selectbox if each.label == label).select(value)
    return run(test)


@pytest.fixture
def visits():
    return upload(open_page("data"), "visits.csv", csv(by_subject(0)))


def test_no_page_shows_a_score_until_the_target_is_chosen():
    rng = np.random.default_rng(0)
    columns = {"loan_status": rng.choice(["paid", "late"], 60), "age": rng.normal(40, 9, 60).round(1)}
    frame = pd.DataFrame(columns | {"education": rng.choice(["school", "college"], 60)})
    test = upload(open_page("data"), "loans.csv", csv(frame), answer=False)
    for page in TABS:
        assert "no target yet" in text(go(test, page, reveal=True))
        assert not test.get("plotly_chart") and not re.search(r"\d%", text(test))
    test = click(reload(test), "education")
    assert "predicting **education**" in text(test)
    assert go(test, "choose_k").get("plotly_chart")


def test_the_shuffled_split_is_one_click_away_and_warns_on_every_page(visits):
    assert "All rows with the same “patient”" in text(visits) and "on unseen subjects" in text(visits)
    click(visits, "Shuffle the rows anyway")
    assert "on unseen subjects" in visits.main.warning[0].value
    assert "flatters" in go(visits, "choose_k").sidebar.warning[0].value
    assert not click(go(visits, "data"), "Keep them together").warning


def test_other_test_rows_keep_the_reasons_and_warn_of_training_on_the_future():
    frame = drifting(0, 600).assign(date=pd.date_range("2020-01-01", periods=600))
    test = choose(upload(open_page("data"), "series.csv", csv(frame)), "Test rows", "first")
    assert data_of(test).choices.time == "date"
    for words in ("Its name says", "near in “date” are alike", "trains on the future"):
        assert words in text(test)
    assert "trains on the future" not in text(click(test, "Test on the latest rows"))


def test_the_question_writes_years_without_a_comma():
    frame = independent(0, 60)[["x0", "x1"]].assign(year=np.resize(range(1982, 1989), 60))
    assert "numbered 1982 to 1988" in text(upload(open_page("data"), "years.csv", csv(frame), answer=False))


def test_a_split_that_cannot_be_made_keeps_the_controls_that_mend_it():
    test = choose(open_page("data", data="penguins"), "Hold out together", "subjects")
    assert "subject column" in test.main.error[0].value
    assert go(test, "choose_k").error and test.sidebar.selectbox(key="by")
    choose(go(test, "data"), "Subject column", "island")
    assert not test.error and data_of(test).subject == "island" and "island" not in data_of(test).features


def test_twelve_rows_and_a_test_share_that_leaves_one():
    content = "size,label\n" + "".join(f"{i * 1.37},{'ab'[i % 2]}\n" for i in range(12))
    test = upload(open_page("data"), "twelve.csv", content.encode())
    for page in TABS:
        assert ["test share of 90" in error.value for error in go(test, page, test_share=0.9).error] == [True]
        assert test.sidebar.number_input(key="test_share")


def test_leave_one_out_on_too_many_rows_keeps_its_menu():
    test = upload(open_page("data"), "many.csv", csv(independent(0, 2000)))
    test.session_state["split_settings"] = True
    assert "there are 1,400" in text(go(test, "choose_k", scheme="loo"))
    assert test.sidebar.selectbox(key="scheme").value == "loo"


@pytest.mark.parametrize("settings", [{}, {"by": "blocks"}, {"by": "time", "scheme": "repeated"}], ids=str)
def test_every_page_works_under_every_split(visits, settings):
    for page in TABS:
        assert not go(visits, page, reveal=True, **settings).error


def test_a_second_file_is_the_test(visits):
    visits.main.file_uploader[1].upload("later.csv", csv(by_subject(1).head(30)))
    data = data_of(reload(run(visits)))
    assert (data.n_rows, data.tested[-30:].all(), data.tested.sum()) == (len(by_subject(0)) + 30, True, 30)


@pytest.mark.skipif(not MORE_DATA.is_dir(), reason="the folder of real files is absent")
def test_the_textbook_test_rows_can_be_set_up():
    test = upload(open_page("data"), "Smarket.csv", (MORE_DATA / "Smarket.csv").read_bytes())
    choose(test, "Test rows", "where")
    for name in ("Lag3", "Lag4", "Lag5", "Volume"):
        test.multiselect[0].select(name)
    assert data_of(run(test)).features == ("Lag1", "Lag2")
    assert "134 of 252" in text(go(test, "verdict", k=3, scaling="none", reveal=True))

    upload(go(test, "data"), "Caravan.csv", (MORE_DATA / "Caravan.csv").read_bytes())
    choose(test, "Test rows", "first").number_input(key="test count").set_value(1000)
    assert np.flatnonzero(data_of(run(test)).tested).tolist() == list(range(1000))
