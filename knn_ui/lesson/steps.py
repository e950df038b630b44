"""The lesson's steps: each asks for a guess, then gives an answer worked out from the data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from knn_ui.lesson import answers, displays
from knn_ui.lesson.answers import Answer
from knn_ui.session.lab import Lab


@dataclass(frozen=True)
class Step:
    title: str
    story: str
    question: str
    guesses: tuple[str, ...]
    answer: Callable[[Lab], Answer]
    display: Callable[[Lab], None]
    page: str  # the full page, which opens with the same settings
    settings: dict[str, Any] = field(default_factory=dict)
    sample: str = "wine"
    at_best_k: bool = False


STEPS = {
    1: Step(
        "Four steps",
        "Each wine is a row of chemical measurements, its **features**, and comes from one cultivar, its **class**. "
        "To name a new wine, k-NN does four things: **measure** the distance to every known wine, **sort** them, "
        "**keep** the k nearest, and let those **vote**.",
        "It all fits in ten lines of NumPy. How often will they agree with scikit-learn on new wines?",
        ("Every time", "Most of the time", "About half the time"),
        answers.four_steps,
        displays.four_steps,
        "boundary",
    ),
    2: Step(
        "From 1 to everything",
        "k is the number of neighbours that vote. The wines that the model holds are its **training rows**.",
        "With k = 1, how many of its own training rows does the model get right?",
        ("All of them", "About nine in ten", "About half"),
        answers.range_of_k,
        displays.live_map,
        "boundary",
        {"k": 1},
    ),
    3: Step(
        "Scaling",
        "A distance adds up the gaps in all the features, whatever their units. **Scaling** first puts them on a "
        "common footing. To judge that, we use **test rows**: wines that the model has never seen.",
        "How much accuracy does scaling add?",
        ("Next to none", "About 5 points", "More than 15 points"),
        answers.scaling,
        displays.scaling,
        "compare",
        {"compare": "scaling", "reveal": True},
    ),
    4: Step(
        "Choosing k",
        "The test rows must not help to choose k, or they stop being a fair test. So we use **cross-validation**: "
        "cut the training rows into five folds, and predict each fold from the other four.",
        "What does the score look like as k goes from 1 to 30?",
        ("One sharp peak", "A broad plateau", "Best at k = 1"),
        answers.choosing_k,
        displays.choosing_k,
        "choose_k",
        {"k_max": 30},
        at_best_k=True,
    ),
    5: Step(
        "Weighted votes",
        "It seems fair that a closer neighbour should count for more. In **weighted voting**, each counts 1/distance.",
        "Does that help on these wines?",
        ("Yes, clearly", "No clear difference", "It clearly hurts"),
        answers.weighting,
        displays.weighting,
        "compare",
        {"compare": "votes", "k_max": 30},
        at_best_k=True,
    ),
    6: Step(
        "Noise",
        "Real tables have columns that mean nothing and labels that are wrong. We add both, on purpose.",
        "What do 200 columns of random numbers do to the accuracy?",
        ("Nothing: they cancel out", "Cost a few points", "Cost more than 15 points"),
        answers.noise,
        displays.noise,
        "noise",
        {"reveal": True},
    ),
    7: Step(
        "A second dataset",
        "A well-known tutorial tells benign tumours from malignant ones like this: drop the patient id, write -99999 "
        "in each gap, skip scaling, test on 40% of the rows, and use k = 5. Each answer comes with its **vote share**.",
        "What if we forget to drop the id?",
        ("Nothing: it is only one column", "A little worse", "Worse than always saying benign"),
        answers.second_dataset,
        displays.second_dataset,
        "verdict",
        {
            "scaling": "none",
            "gaps": "code",
            "ties": "nearest",
            "test_share": 0.4,
            "stratify": False,
            "group_identical": False,
            "reveal": True,
            "verdict": "shares",
        },
        "breast_cancer",
    ),
    8: Step(
        "The checklist",
        "Back to the wines, scaled, with the k that cross-validation chose. Five checks sum up this lesson.",
        "How many of the five does our model pass?",
        ("All five", "Four", "Three or fewer"),
        answers.checklist,
        displays.checklist,
        "verdict",
        {"k_max": 30, "reveal": True},
        at_best_k=True,
    ),
}
