"""The lesson: both published tutorials' figures, and answers that agree with scikit-learn."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import knn_core as knn
from knn_ui.lesson.course import CHAPTERS, STEPS
from knn_ui.session import loading
from knn_ui.session.lab import Lab
from knn_ui.session.settings import OPTIONS, Settings
from tests.ui.driving import click, open_page, page_of, reload, text, visit

# The right guess, and figures that must not show before it.
ANSWERS = {
    "vote": ("Adelie", "3 of 5", "says Chinstrap, and is outvoted"),
    "islands": ("The smooth one", "79.8%", "85.4%", "overfitting"),
    "units": ("Nearly all of it", "76.8%", "90.8%", "98.3%"),
    "best-k": ("Somewhere in between", "86.7%"),
    "wine": ("All of them", "1.0000", "0.9197", "0.4032"),
    "wine-scaling": ("More than 15 points", "0.7222", "0.9630", "278 to 1,680", "spans 0.5"),
    "wine-k": (
        *("A broad plateau", "0.9760", "24 to 27 and 29", "k = 2, with 0.8633", "0.9680"),
        *("0.9197", "0.9277", "0.9440", "0.9437", "0.9597", "0.9677"),
    ),
    "test-rows": ("k = 1", "0.9815", "53 of 54", "1.0000"),
    "weights": ("No clear difference", "0.9760", "0.9680"),
    "junk": ("They cost more than 15 points", "0.9630 ± 0.0211", "0.8713 ± 0.0436", "0.6907 ± 0.0580"),
    "checklist": ("All but one", "5 of 6"),
    "tumours": ("Worse than always saying benign", "0.965", "0.607", "0.655", "100% of the neighbours"),
    "confidence": ("More than one in ten", "27.1%"),
    "rare": ("Fewer than half", "of 32"),
    "amounts": ("It stays flat", "cannot extrapolate"),
    "dimensions": ("Well over half as far", "79%"),
    "shuffling": ("About like tossing a coin", "on new patients"),
    "code": ("Every time", "54 of 54", "0.9630"),
}


def shown(test):
    markup = " ".join(each.proto.body for each in test.main.get("html") if "<style>" not in each.proto.body)
    return f"{text(test)} {re.sub('<[^>]*>', ' ', markup)}".replace("\N{NO-BREAK SPACE}", " ")


def test_every_step_has_a_name_in_links_and_every_question_is_tested():
    assert list(STEPS) == list(OPTIONS["step"].choices)
    assert [name for name, step in STEPS.items() if step.question] == list(ANSWERS)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_step_asks_before_it_answers_and_keeps_its_story(name):
    right, *figures = ANSWERS[name]
    test = open_page("lesson", step=name)
    story = test.main.markdown[0].value
    assert [figure for figure in figures if figure in shown(test)] == []
    after = shown(click(test, right))
    assert [figure for figure in (*figures, "You were right") if figure not in after] == [], after
    assert test.main.markdown[0].value == story and not test.main.error
    assert visit(test).settings == Settings(step=name)


def test_a_wrong_guess_is_kept_through_a_reload_until_reset():
    test = reload(click(open_page("lesson", step="vote"), "Gentoo"))
    assert "**Adelie.**" in text(test) and "You said: Gentoo" in text(test)
    click(click(test, "Reset"), "Start the lesson")
    assert "Take a guess" in text(test)


def test_a_chapter_ends_at_the_list_of_chapters():
    test = click(open_page("lesson", step="recap"), "Begin: Write it yourself")
    click(click(test, "Every time"), "More chapters")
    assert test.query_params["step"] in ("recap", ["recap"]) and "1 step · 1 done" in text(test)


def test_the_first_steps_use_no_jargon():
    for step in CHAPTERS[0].steps[:4]:
        words = f"{step.story} {step.question} {step.answer(step.lab()).text if step.question else ''}"
        assert not re.findall(
            r"\b(?:row|feature|class|train|test row|accuracy|cross-valid|Euclid|model|raw|spread)", words
        )
        assert "_" not in "".join(step.lab().data.features)


FIGURES_OF_RELEASE_1 = (
    "0.9197",
    "54 of 54",
    "0.4032",
    "0.7222",
    "24 to 27",
    "0.9680",
    "0.6907",
    "0.655",
    "checks passed",
)


@pytest.mark.parametrize(("number", "figure"), list(enumerate(FIGURES_OF_RELEASE_1)))
def test_a_link_of_release_1_opens_the_step_with_its_figures(number, figure):
    test = open_page("lesson", step=number)
    assert not test.main.warning
    assert figure in shown(click(test, STEPS[visit(test).settings.step].guesses[0]))


@pytest.mark.parametrize(
    ("name", "ks", "scaled"), [("islands", (13, 1), (True, True)), ("units", (15, 15), (False, True))]
)
def test_the_penguins_figures_are_scikit_learns_and_the_full_pages(name, ks, scaled):
    step = STEPS[name]
    lab, full = step.lab(), loading.shared_dataset(step.source)
    folds = [(fold.fit, fold.score) for fold in lab.split.folds]
    for (figure, _), k, is_scaled in zip(step.answer(lab).figures, ks, scaled, strict=True):
        model = make_pipeline(*[StandardScaler()] * is_scaled, KNeighborsClassifier(k))
        theirs = cross_val_score(model, full.X, full.y, cv=folds).mean()
        assert float(figure[:-1]) / 100 == pytest.approx(theirs, abs=0.005)  # equal distances can swap a row
    np.testing.assert_array_equal(Lab(full, lab.settings).sweep().scores, lab.sweep().scores)


def test_the_new_penguin_is_voted_on_by_measured_penguins_alone():
    step, frame = STEPS["vote"], knn.load_sample("penguins").to_frame().dropna(subset="bill_length_mm")
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    model.fit(frame[["bill_length_mm", "flipper_length_mm"]].to_numpy(), frame.species)
    assert step.lab().data.n_rows == len(frame)
    assert step.guesses[step.answer(step.lab()).right_guess] == model.predict([step.picked.spot])[0]
    voters = model[0].transform(step.lab().data.X)[model[1].kneighbors(model[0].transform([step.picked.spot]))[1][0]]
    assert pdist(voters).min() > 0.05  # or one marker would hide another


def test_the_study_flatters_a_shuffle_and_opens_on_the_full_page():
    data, model = STEPS["shuffling"].lab().data, make_pipeline(StandardScaler(), KNeighborsClassifier(5))
    shuffled = cross_val_score(model, data.X, data.y, cv=KFold(shuffle=True, random_state=0)).mean()
    apart = cross_val_score(model, data.X, data.y, cv=GroupKFold(), groups=data.subjects).mean()
    assert shuffled > 0.85 and apart < 0.65

    test = click(open_page("lesson", step="shuffling"), "Just as well")
    figure = re.search(r"([\d.]+%) +on new patients", shown(test))[1]
    click(test, "Open the Verdict page")
    assert page_of(test) == "verdict" and f"{figure} by cross-validation" in text(test)
