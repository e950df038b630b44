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


def test_noise_scores_by_cross_validation_until_asked():
    test = open_page("noise")
    shows(test, "from 0.9440")
    shown = table(click(test, "Score on the test rows, as the tutorial does"), "Score at each level")
    assert shown["k-NN"].tolist() == ["0.9630", "0.9630", "0.8713", "0.6907"]
    assert shown["± spread"].tolist() == ["0.0000", "0.0211", "0.0436", "0.0580"]


def test_the_lesson_asks_before_it_answers():
    figures = {
        1: ["54 of 54"],
        2: ["k = 1 scores 1.0000", "0.9197"],
        3: ["From 0.7222 to 0.9630", "278 to 1,680"],
        4: ["k = 22, with 0.9760"],
        5: ["97.6%", "96.8%"],
        6: ["0.6907 ± 0.0580"],
        7: ["As written it scores 0.96", "0.655"],
        8: ["passes 5 of the six"],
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
