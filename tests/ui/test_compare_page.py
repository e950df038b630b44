import numpy as np
import streamlit as st

import knn_core as knn
from knn_core.engine import pool
from knn_core.evaluation import budget
from knn_core.evaluation.unseen import sweep_unseen_rows
from knn_core.tasks import Classification
from knn_ui.charts.compare import setup_grid
from knn_ui.parts.compare import setups
from tests.ui.driving import click, go, open_page, says, table, text, upload, visit


def test_released_links_open_the_tutorials_figures():
    test = open_page("compare", compare="scaling", reveal=1)
    says(test, "scaled scores 0.9630 and raw 0.7222", "Scaled is clearly better")
    says(open_page("compare", compare="leak"), "a sound one 0.9440", "of coin tosses right")
    test = open_page("compare", compare="votes", k=22)
    says(test, "equal voting scores 0.9760 and weighted voting 0.9680", "no clear difference")


def test_a_k_past_the_folds_size_is_named_as_the_one_that_was_scored():
    test = open_page("verdict", k=120)
    says(test, "With k = 99 (the largest that the folds allow)")  # of 124 training rows, in five folds
    says(go(test, "compare", reveal=True), "accuracy at k = 99", "On the test rows at k = 120")


def test_adopting_a_set_up_and_fewer_features():
    test = click(open_page("compare", scaling="none"), "Use this set-up")
    assert visit(test).settings.spec.scaling != "none"
    says(test, "the winner is the same")
    test = click(open_page("compare", compare="keep"), "Keep 6")
    says(test, "now keeps the best 6 features", "the best 6 are", "“proline”", "scores 97.6%")


def test_attempts_are_pinned_compared_and_restored():
    test = open_page("compare", compare="attempts", scaling="none")
    says(test, "Nothing is pinned", "have not been looked at")
    click(go(click(test, "Pin this"), "verdict", scaling="standard", reveal=True), "Pin this")
    click(go(test, "verdict", seed=1), "Pin this")
    go(test, "compare", seed=0, k=22, reveal=False)
    says(test, "looked at for 2 set-ups")
    shown = table(test, "Pinned attempts")
    assert shown.score.tolist()[1::2] == ["0.9440", "0.9760"]
    assert shown["against now"].tolist()[0].endswith("points worse, clearly")
    assert shown["against now"].tolist()[1:] == ["3.2 points worse, within luck", "not comparable", ""]
    settings = visit(click(test, "Restore #1")).settings
    assert (settings.spec.scaling, settings.k) == ("none", 5)
    assert table(click(test, "Remove"), "Pinned attempts").attempt.tolist() == ["#2", "#3", "now"]


def test_the_right_tool_is_named():
    says(open_page("compare", compare="others", scaling="none"), "is the better tool here")
    assert "better tool" not in text(open_page("compare", compare="others", data="circles"))


def test_the_grid_of_set_ups_tells_scores_apart_in_tiny_units():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 2))
    grid = knn.setup_grid(knn.Dataset.from_arrays(X, X[:, 0] * 1e-7, task="regression"))
    assert np.array_equal(setup_grid(grid)["data"][0]["z"], grid.scores) and 0 < grid.scores.max() < 1e-6


def test_the_recommendation_is_on_the_page_before_its_nested_score_is_worked_out(monkeypatch):
    monkeypatch.setattr(setups, "nested_score", lambda _: st.stop())
    early = text(open_page("compare", data="iris"))
    assert "may be flattered" in early and "Picked afresh" not in early
    monkeypatch.undo()
    nested = knn.recommend(knn.load_sample("iris")).nested
    assert f"the winner scores {nested:.1%}" in text(open_page("compare", data="iris"))


def test_a_pick_made_on_a_sample_is_judged_on_the_other_rows(monkeypatch):
    monkeypatch.setattr(setups, "nested_score", lambda _: st.stop())
    X = np.random.default_rng(0).normal(size=(7000, 12))
    content = knn.Dataset.from_arrays(X, X[:, 3] + X[:, 7] > 0).to_frame().to_csv(index=False).encode()
    test = go(upload(open_page("data"), "junk.csv", content), "compare")
    data = visit(test).loaded.data
    sample = budget.first_estimate(data, knn.ModelSpec(), knn.SplitPlan(), budget.WORK["setup"])
    best = knn.recommend(data, plan=sample.plan, nested=False)
    winner, yours = (
        sweep_unseen_rows(data, spec, knn.SplitPlan(), k, sample=sample.train_rows).score_at(k)
        for spec, k in ((best.spec, best.k), (knn.ModelSpec(), 5))
    )
    unseen = f"given all 4,900 training rows, and cross-validated on {4900 - sample.train_rows:,} that had no say"
    says(test, unseen, f"winner scores {winner:.1%}. On the same rows yours scores {yours:.1%}", "better, clearly")
    lead = next(each.value for each in test.main.markdown if each.value.startswith("Use "))
    assert lead in [each.value for each in go(test, "compare", scheme="repeated", detail="grid").main.markdown]


def test_no_set_up_is_recommended_from_a_sample_that_lacks_the_rare_class():
    X = np.random.default_rng(0).normal(size=(30_000, 6))
    data = knn.Dataset.from_arrays(X, np.where(X[:, 0] > np.sort(X[:, 0])[-36], "fraud", "fine"))
    test = go(upload(open_page("data"), "rare.csv", data.to_frame().to_csv(index=False).encode()), "compare")
    says(test, "No first estimate.", "too few rows of “fraud”")
    assert "%" not in text(test) and [button.label for button in test.main.button] == ["Run on all rows"]
    test = go(test, "verdict", by="time")
    says(test, "luck matters")
    assert "See split luck" not in [button.label for button in test.main.button]


def test_a_set_up_that_beats_the_winner_is_kept():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(900, 2))
    noisy = knn.Dataset.from_arrays(X, X[:, 0] + 3 * rng.normal(size=900), task="regression")
    assert knn.sweep_k(noisy, k_max=100).score_at(100) < knn.recommend(noisy, nested=False).score
    test = upload(open_page("data"), "noisy.csv", noisy.to_frame().to_csv(index=False).encode())
    assert "Keep your" not in text(go(test, "compare", balance=True)) and "balanced votes" not in text(test)
    says(go(test, "compare", k=100), "Keep your set-up.", "worse")
    assert visit(click(test, "Use the winner anyway")).settings.k <= 30


def test_where_no_feature_can_be_spared_all_are_not_set_against_all():
    test = open_page("compare", compare="features", data="circles")
    says(test, "Keep them all.")
    assert "Keep 2" not in [button.label for button in test.button]


def test_on_large_data_the_rivals_keep_all_their_rows_and_the_linear_one_answers_first(monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0)
    digits = knn.load_sample("digits")
    with monkeypatch.context() as unfinished:
        unfinished.setattr(Classification, "rival_forest", lambda *_, **__: st.stop())
        unfinished.setattr(pool, "WORTH_A_THREAD", np.inf)
        early = text(open_page("compare", data="digits", compare="others", seed=41))
    assert "forest is still growing" in early and "The model holds only" not in early
    linear = knn.score_rival(digits, plan=knn.SplitPlan(seed=41, max_scored=1000)).best_score
    assert f"logistic regression {linear:.1%}" in early
    assert "still growing" not in text(open_page("compare", data="digits", compare="others", seed=41))
