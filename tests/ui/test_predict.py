"""The Predict page: a typed row, a file, the code and the report."""

import html
import io
import zipfile
from unittest import mock

import numpy as np
import pandas as pd
import streamlit as st

import knn_core as knn
from benchmarks.bundles import figures
from knn_core.evaluation import budget
from knn_ui.session import opening
from knn_ui.session.lab import Lab
from tests.ui.driving import click, go, open_page, plain, reload, run, table, text, upload, visit

SIZES = np.random.default_rng(0).permutation(40)
HEADERLESS = "".join(f"{i / 2},{300 + 7 * i % 90},{'ab'[int(i + i % 2 * 8 > 23)]}\n" for i in SIZES).encode()


def downloads(test):
    """What each of the page's main buttons would save, by its label."""
    offered = {}
    with mock.patch.object(st, "download_button", lambda label, data, *_, **__: offered.update({label: data})):
        run(test)
    return offered


def report_of(test):
    page = downloads(go(test, "predict", predict="code"))["Download the report"]().decode()
    return html.unescape(page[page.rindex("<main>") : page.rindex("</main>")])


def predictions(test):
    return pd.read_csv(io.BytesIO(downloads(test)["Download the predictions"]()))


def menu(test, column):
    return next(each for each in test.main.selectbox if plain(each.label).startswith(f"**{column}**"))


def test_the_typed_rows_answer_stands_above_its_form():
    test = open_page("predict", data="iris")
    test.main.number_input[2].set_value(1.4)
    test.main.number_input[3].set_value(0.2)
    kinds = [(each.type, getattr(each, "value", None)) for each in run(test).main]
    answer = next(at for at, (_, value) in enumerate(kinds) if plain(str(value)).startswith("The predicted"))
    assert "is setosa, with 100.0%" in plain(kinds[answer][1])
    assert answer < [kind for kind, _ in kinds].index("number_input")


def test_an_amount_comes_with_its_range():
    test = go(open_page("predict", data="diabetes"), "predict", predict="file")
    data = knn.load_sample("diabetes")
    saved = predictions(upload(test, "new.csv", data.to_frame()[:5].to_csv(index=False).encode()))
    low, high = np.quantile(knn.cross_predict(data, plan=knn.SplitPlan(test_share=0)).residuals, [0.05, 0.95])
    np.testing.assert_allclose(saved["high"], (saved["predicted"] + high).clip(upper=data.y.max()), atol=2)
    np.testing.assert_allclose(saved["low"], (saved["predicted"] + low).clip(lower=data.y.min()), atol=2)
    assert "On the 5 rows with a value for" in text(test) and "RMSE" in text(test)
    assert "likely between" in text(go(test, "predict", predict="row"))


def test_a_pairing_by_position_is_shown_corrected_and_kept():
    test = go(upload(open_page("data"), "old.csv", HEADERLESS), "predict", predict="file")
    upload(test, "new.csv", b"price,size\n330,1\n330,19\n")
    assert "are unlike the dataset's" in text(test)
    run(menu(test, "column 1").set_value(1) and test)
    for tab in (test, reload(test)):
        assert (menu(tab, "column 1").value, menu(tab, "column 2").value) == (1, 0)
        assert predictions(tab)["predicted"].tolist() == ["a", "b"]
        assert "are unlike the dataset's" not in text(tab)
    assert menu(upload(test, "next.csv", b"1,330\n2,331\n"), "column 1").value == 0


def test_a_renamed_column_can_be_paired_where_the_file_was_refused():
    test = upload(open_page("predict", data="moons", predict="file"), "new.csv", b"first,second\n0,1\n\n1,-0.5\n")
    assert "new.csv could not be predicted" in text(test) and "Download the predictions" not in downloads(test)
    for position, name in enumerate(knn.load_sample("moons").features):
        run(menu(test, name).set_value(position) and test)
    assert "Predicted 2 of 3 rows" in text(test)
    assert table(test, "Predictions")["predicted"].tolist()[1] == "–"


def test_the_code_follows_the_page(tmp_path, monkeypatch, capsys):
    test = open_page("predict", predict="code", data="breast_cancer", k=9, measure="recall", cutoff=0.2, v=2)
    zipfile.ZipFile(io.BytesIO(downloads(test)["Download the code"]())).extractall(tmp_path)
    source = (tmp_path / "experiment.py").read_text("utf-8")
    assert source.strip() == test.main.code[0].value.strip()
    monkeypatch.chdir(tmp_path)
    exec(source, {})
    cv, on_test = map(float, figures(capsys.readouterr().out))
    assert f"recall of “4” is {cv:.1%}" in text(go(test, "verdict"))
    assert f"recall of “4” {on_test:.1%}" in text(go(test, "verdict", reveal=True))


def test_the_report_says_what_the_pages_say():
    test = open_page("verdict", data="breast_cancer", k=7, cutoff=0.3, v=2)
    visit(test).work.pin(opening.attempt(visit(test), "<b>first</b> go"))
    headline = next(plain(each.value) for each in test.main.markdown if "by cross" in plain(each.value))
    hidden = report_of(test)
    data = knn.load_sample("breast_cancer")
    score = knn.sweep_k(data, knn.ModelSpec(cutoff=0.3)).score_at(7)
    for part in (headline, knn.split_rows(data).reason, "It needs 30% of the vote", "<b>first</b> go", f"{score:.4f}"):
        assert part in hidden
    result = knn.evaluate(data, knn.ModelSpec(cutoff=0.3), k=7)
    right = f"{result.right} of {result.total} test rows"
    assert right not in hidden
    assert right in report_of(click(test, "Reveal the test rows"))


def test_users_text_stays_text_in_the_report():
    names = "<img src=x>,</script>{{ 7*7 }},</main>kind\n"
    test = upload(open_page("data"), "<i>.csv", names.encode() + HEADERLESS.replace(b",a", b",</script><u>"))
    page = downloads(go(test, "predict", predict="code"))["Download the report"].args[0]
    assert not [tag for tag in ("<img src=x", "<i>.csv", "<u>", "</script>{{") if tag in page]


def test_a_report_on_large_data_waits_to_be_asked_for_and_is_exact():
    small = budget.Estimate(knn.SplitPlan(max_train=20, max_scored=10), 20, 10, 124)
    with mock.patch.object(Lab, "estimate", return_value=small):
        test = open_page("predict", predict="code")
        assert "Download the report" not in downloads(test)
        report = report_of(click(test, "Make the report"))
    assert "124 train and 54 test" in report and "94.4%" in report and "k = 22" in report
    assert "estimate" not in report.lower()


def test_a_typed_number_that_is_too_large_is_refused_and_can_be_mended():
    test = open_page("predict", v=2, **{"row.alcohol": "1e300"})
    assert "“alcohol” needs a number within" in text(test)
    test.main.number_input[0].set_value(1e100)
    far = run(test)
    assert [each.value for each in far.error] == [] and "much farther" in text(far)
    assert table(far, "The neighbours, nearest first").distance[1].endswith("e+100")
