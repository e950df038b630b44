import json

import numpy as np
import pandas as pd
import pytest

from knn_core.engine.search import Index
from tests.ui.driving import SHARED_DATA, TABS, click, go, open_page, run, table, text, upload, visit

REAL_FILES = sorted(json.loads((SHARED_DATA / "expected.json").read_bytes())) if SHARED_DATA.is_dir() else []
needs_real_files = pytest.mark.skipif(not REAL_FILES, reason="the folder of real files is absent")


@pytest.fixture
def uploaded(mixed_frame):
    return upload(open_page("data"), "bugs.csv", mixed_frame.to_csv(index=False, sep=";", decimal=",").encode())


def data_of(test):
    return visit(test).loaded.data


def menu(test, label):
    return next(each for each in test.selectbox if each.label.startswith(label))


def test_the_page_shows_how_a_file_was_read_and_takes_a_target(uploaded):
    assert "240 rows and 5 features" in text(uploaded)
    assert [menu(uploaded, name).options[0] for name in ("Separator", "Decimal")] == [
        "semicolon (detected)",
        "comma (detected)",
    ]
    menu(uploaded, "Target").select("shade")
    assert data_of(run(uploaded)).classes == ("dark", "mid", "pale")


@pytest.mark.parametrize("content", [b"", b"a,b\n", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b"a,kind\n1,x\n2,x\n"])
def test_a_failed_upload_leaves_the_dataset_in_place(uploaded, content):
    assert len(upload(uploaded, "bad.csv", content).error) == 1
    assert "240 rows" in text(click(uploaded, "Go on with bugs.csv"))


def test_a_wrong_override_can_be_taken_back(uploaded):
    menu(uploaded, "Separator").select("|")
    assert run(uploaded).error
    menu(uploaded, "Separator").select("")
    assert not run(uploaded).error


def test_fixes_take_one_click():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(300), "size": rng.normal(size=300), "target": rng.uniform(1e5, 9e5, 300).round()})
    test = upload(open_page("data"), "houses.csv", frame.to_csv(index=False).encode())
    assert (data_of(test).task, len(test.get("plotly_chart"))) == ("regression", 1)
    menu(test, "Predict it as").select("cut")
    run(test).number_input(key="cut").set_value(4)
    assert list(data_of(run(test)).class_counts.values()) == [75] * 4
    menu(test, "Predict it as").select("regression")
    assert data_of(run(test)).task == "regression"
    assert (data_of(test).n_rows, data_of(test).features) == (300, ("size",))
    assert data_of(click(test, "Use anyway")).features == ("id", "size")
    assert "Warning" in text(test)


def test_columns_can_be_left_out_retyped_and_given_missing_codes():
    test = open_page("data", data="penguins")
    test.multiselect[0].select("island")
    menu(run(test), "Change a column").select("year")
    menu(run(test), "Read it as a").select("category")
    run(test).text_input(key="missing").set_value("2007")
    data = data_of(run(test))
    assert "island" not in data.features
    assert data.categories[data.features.index("year")] == ("2008", "2009")
    assert table(test, "The file&#x27;s columns").set_index("column").gaps["year"] == "110"


def test_settings_survive_pages_and_new_data_resets_what_no_longer_fits(uploaded):
    uploaded.number_input(key="k").set_value(9)
    go(run(uploaded), "verdict", reveal=True, reduce="select")
    assert go(uploaded, "noise").number_input(key="k").value == 9
    menu(uploaded, "Dataset").select("iris")
    settings = visit(run(uploaded)).settings
    assert (settings.k, settings.reveal, settings.spec.reduce) == (9, False, "none")
    menu(click(uploaded, "Reset"), "Dataset").select_index(0)
    assert (data_of(run(uploaded)).name, visit(uploaded).settings.k) == ("bugs.csv", 9)


def test_ten_rows_cap_k_and_say_so():
    content = "size,kind\n" + "".join(f"{i * 1.37},{'ab'[i > 4]}\n" for i in range(10))
    test = go(upload(open_page("data"), "ten.csv", content.encode()), "choose_k", k=30)
    assert "k is capped at 5" in text(test) and "nan" not in text(test)
    assert "k is capped at 7" in test.sidebar.caption[1].value


def test_a_new_k_repeats_no_search(uploaded, monkeypatch):
    searches, real = [], Index.search
    monkeypatch.setattr(Index, "search", lambda *a, **k: (searches.append(len(a[1])), real(*a, **k))[1])
    for k in (5, 8):
        searches.clear()
        for page in ("boundary", "choose_k", "compare", "noise", "verdict"):
            for tab in TABS[page]:
                go(uploaded, page, k=k, reveal=page != "compare", **tab)
        # The inspector's single row is all that is searched again.
        assert (max(searches, default=0) > 1) == (k == 5)


@needs_real_files
@pytest.mark.parametrize("name", REAL_FILES)
def test_every_page_works_on_a_real_file(name):
    test = upload(open_page("data"), name, (SHARED_DATA / name).read_bytes())
    assert data_of(test).name == name
    for page in TABS:  # Compare's first tab and Noise's are slow, and `benchmarks quality` and `survey` open them
        assert not go(test, page, reveal=page == "verdict", compare="features", noise="maps").error
        if (name, page) == ("bank.csv", "choose_k"):
            assert "balanced accuracy about" in text(test)
