import numpy as np
import pandas as pd

import knn_core as knn
from knn_core.evaluation import budget, trials
from tests.ui.driving import click, go, open_page, run, says, text, upload, visit


def rare_buyers():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1500, 3)).round(3), columns=list("abc"))
    return frame.assign(label=np.where(frame.a + 1.5 * rng.normal(size=1500) > 2.7, "yes", "no"))


def uploaded(frame):
    return upload(open_page("data"), "rows.csv", frame.to_csv(index=False).encode())


def test_the_checklist_follows_the_settings():
    test = open_page("verdict", scaling="none", reveal=1)
    says(test, "39 of 54", "✗ No] **Scale", "Logistic regression is clearly better")
    go(test, "verdict", scaling="standard", k=22)
    says(test, "53 of 54", "accuracy 0.9815", "✓ Yes] **Scale", "✓ Yes] **Choose k", "✗ No] **Have")
    says(go(test, "verdict", k=1), "54 of 54", "✗ No] **Choose k")
    assert click(test, "Choose k").title[0].value == "Choose k"
    says(open_page("verdict", reduce="select", keep=1, k=22), "Keeping more features")


def test_no_tab_shows_the_test_rows_before_they_are_revealed():
    test = open_page("verdict", k=22)
    for tab in ("verdict", "errors", "cutoff", "wrong"):
        shown = text(go(test, "verdict", verdict=tab, reveal=False))
        assert "53 of 54" not in shown and "Among the 54" not in shown and "of the 54 test rows" not in shown
        assert "54 test rows" in text(go(test, "verdict", reveal=True))


def test_an_amount():
    test = open_page("verdict", data="diabetes", k=12, reveal=1)
    says(test, "RMSE is 57.41 on 133 test rows", "MAE 45.97", "R² 0.3539", "always guessing the mean")
    says(go(test, "verdict", verdict="errors"), "cannot extrapolate", "of the test rows")
    says(go(test, "verdict", verdict="wrong"), "largest miss")


def test_a_rare_class_starts_with_balanced_votes_and_a_cut_off_repeats_no_search(monkeypatch):
    test = go(uploaded(rare_buyers()), "verdict")
    says(test, "balanced accuracy is", "Votes are balanced", "✓ Yes] **Find every class")
    says(go(test, "verdict", balance=False, k=50), "✗ No] **Find every class", "never finds “yes”")
    monkeypatch.setattr(trials, "run_trial", None)
    go(test, "verdict", verdict="cutoff").slider[0].set_value(0)
    says(run(test), "(recall 100.0%)")
    assert visit(test).settings.spec.cutoff == 0
    assert "(recall 100.0%)" not in text(go(test, "verdict", balance=True, cutoff=0.6))


def test_a_model_of_a_sample_gets_no_interval_and_no_verdict(monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0)
    frame = rare_buyers()
    test = go(uploaded(frame), "verdict", reveal=True)
    shown = text(test)
    assert "holds only" in shown and "95% interval" not in shown and "guessing" not in shown
    data = knn.load_dataset(frame.to_csv(index=False).encode())
    start = knn.starting_point(data)
    exact = knn.evaluate(data, start.spec, k=start.k).score(start.measure)
    says(click(test, "Run on all rows"), f"balanced accuracy is {exact:.1%}", "95% interval")


def test_a_measure_of_one_class_names_it_as_text():
    frame = rare_buyers().replace({"yes": "<b>", "no": "=1+1"})
    test = go(uploaded(frame), "verdict", measure="f1")
    says(test, "F1 of “<b>” is")
    assert "<b>”" not in test.get("plotly_chart")[0].proto.spec.replace("\\u003c", "<").replace("\\u003e", ">").replace(
        "\\u201d", "”"
    )
    click(go(click(test, "Pin this"), "verdict", interest="=1+1"), "Pin this")
    says(go(test, "compare", compare="attempts"), "They differ in their rows, folds or measure")
