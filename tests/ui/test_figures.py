"""The tutorials' figures, as the pages display them."""

from knn_ui.lesson.steps import STEPS
from tests.ui.driving import click, open_page, run, text, visit


def shows(test, *figures):
    shown = text(test)
    assert [figure for figure in figures if figure not in shown] == [], shown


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
