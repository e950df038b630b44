"""The tutorials' figures, as the pages display them."""

import pytest

from knn_ui.lesson.steps import STEPS
from tests.ui.driving import click, go, open_page, run, table, text, visit


def shows(test, *figures):
    shown = text(test)
    assert [figure for figure in figures if figure not in shown] == [], shown


def test_choose_k_hides_the_test_score_until_it_is_revealed():
    test = open_page("choose_k")
    shows(
        test, "k = 22, with 0.9760, tied with k = 24 to 27 and 29", "0.9680", "k = 5 scores 0.9440", "weakest is k = 2"
    )
    click(test, "Use k = 22")
    for page in ("choose_k", "compare", "noise", "verdict"):
        assert "0.9815" not in text(go(test, page))
    assert "(test row)" in table(go(test, "data"), "The first rows").cultivar.tolist()
    click(go(test, "choose_k"), "Reveal the test rows")
    shows(test, "53 of 54", "0.9815", "Over 30 seeds")


@pytest.mark.parametrize(
    ("k", "figure"), [(1, "0.9197"), (3, "0.9277"), (10, "0.9437"), (20, "0.9597"), (30, "0.9677")]
)
def test_choose_k_at_each_k(k, figure):
    test = open_page("choose_k", k=k)
    shows(test, f"k = {k} scores {figure}")
    assert ("no larger than the number of classes" in text(test)) == (k <= 3)


def test_compare():
    test = open_page("compare", reveal=1)
    shows(test, "scaled scores **0.9630** and raw **0.7222**", "larger than the noise")
    shows(go(test, "compare", compare="leak"), "it is a leak", "a sound one 0.9440")
    shows(go(test, "compare", compare="votes", k=22), "equal voting scores 0.9760 and weighted voting 0.9680", "within")


def test_a_k_past_the_folds_size_is_named_as_the_one_that_was_scored():
    capped = "k = 99 (the largest that the folds allow)"  # of 124 training rows, in five folds
    test = open_page("verdict", k=120)
    shows(test, f"By cross-validation, {capped} scores")
    shows(go(test, "compare", reveal=True), f"By cross-validation at {capped}", "On the test rows at k = 120")
    shows(go(test, "compare", compare="setup"), "this set-up at k = 22 scores 0.9760", f"yours at {capped}")


def test_adopting_a_set_up_and_fewer_features():
    test = click(open_page("compare", compare="setup", scaling="none"), "Use this set-up")
    assert (visit(test).settings.spec.scaling, visit(test).settings.k) == ("standard", 22)
    click(go(test, "compare", compare="keep", k=5), "Keep 6")
    shows(go(test, "choose_k"), "k = 5 scores 0.9760")


def test_noise_scores_by_cross_validation_until_asked():
    test = open_page("noise")
    shows(test, "from 0.9440")
    shown = table(click(test, "Score on the test rows, as the tutorial does"), "Score at each level")
    assert shown["k-NN"].tolist() == ["0.9630", "0.9630", "0.8713", "0.6907"]
    assert shown["± spread"].tolist() == ["0.0000", "0.0211", "0.0436", "0.0580"]


def test_the_verdicts_checklist_follows_the_settings():
    test = open_page("verdict", scaling="none", reveal=1)
    shows(test, "39 of 54", "✗ No] **Scale", "Logistic regression is clearly better")
    shows(
        go(test, "verdict", scaling="standard", k=22), "53 of 54", "✓ Yes] **Scale", "✓ Yes] **Choose k", "✗ No] **Have"
    )
    shows(go(test, "verdict", k=1), "54 of 54", "✗ No] **Choose k")
    assert click(test, "Choose k").title[0].value == "Choose k"


def test_the_lesson_asks_before_it_answers():
    figures = {
        1: ["54 of 54"],
        2: ["k = 1 scores 1.0000", "0.9197"],
        3: ["From 0.7222 to 0.9630", "278 to 1,680"],
        4: ["k = 22, with 0.9760"],
        5: ["0.9760", "0.9680"],
        6: ["0.6907 ± 0.0580"],
        7: ["As written it scores 0.96", "0.655"],
        8: ["passes 4 of the five"],
    }
    test = click(open_page("lesson"), "Start the lesson")
    for number, step in STEPS.items():
        assert figures[number][0] not in text(test)
        shows(click(test, step.guesses[0]), *figures[number])
        if number == 4:
            assert "53 of 54" not in text(test)
            shows(click(test, "Commit to k = 22, and reveal the test score"), "53 of 54", "happens to score 1.0000")
        if number < 8:
            click(test, "Next")
    assert not visit(run(test)).settings.reveal
