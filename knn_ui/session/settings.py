"""Everything that a visitor can set, apart from the data.

A setting declared here is in the address, in links and in project files under its name, with no further code.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeVar, cast

from knn_core import ModelSpec, SplitPlan
from knn_core.lazy import cached_property
from knn_core.maps.sketch import PENS
from knn_core.tasks import MEASURES

LARGEST_K = 500

Value = TypeVar("Value")


@dataclass(frozen=True)
class Option:
    """How a setting is offered. Links hold its values, never its labels."""

    label: str
    choices: Mapping[Any, str] | None = None
    bounds: tuple[float, float] | None = None
    help: str | None = None
    page: str | None = None  # the only page that it matters on; with none it is of the set-up, which Reset resets
    of_data: bool = False  # it makes sense for one dataset and target only, so it is not taken along to another


def setting(default: Value, label: str, choices: Mapping[Any, str] | None = None, **offer: Any) -> Value:
    """A field of Settings. `offer` are further fields of Option."""
    return cast(Value, field(default=default, metadata={"option": Option(label, choices, **offer)}))


_METRICS = {
    "euclidean": "Euclidean (straight line)",
    "manhattan": "Manhattan (sum of differences)",
    "chebyshev": "Chebyshev (largest difference)",
    "minkowski": "Minkowski (power p)",
    "cosine": "Cosine (angle)",
    "gower": "Gower (for mixed columns)",
}

_STEPS = {
    "start": "Ask the neighbours",
    "vote": "Which species?",
    "islands": "One voter, or many?",
    "units": "Grams against millimetres",
    "best-k": "Choosing k",
    "recap": "That is k-NN",
    "wine": "Thirteen measurements",
    "wine-scaling": "Trap 1: raw units",
    "wine-k": "Trap 2: choosing k",
    "test-rows": "Luck in the test rows",
    "weights": "Trap 3: weighted votes",
    "junk": "Trap 4: useless columns",
    "checklist": "The checklist",
    "tumours": "One column too many",
    "confidence": "How sure is a vote?",
    "rare": "The rare class",
    "amounts": "Predicting an amount",
    "dimensions": "Too many dimensions",
    "shuffling": "When shuffling cheats",
    "code": "Write it yourself",
}

# These are fields of ModelSpec and SplitPlan, which hold their types and defaults.
_OF_THE_MODEL = {
    "scaling": Option(
        "Scaling",
        {"standard": "Standard", "minmax": "Min-max", "robust": "Robust", "none": "None (raw units)"},
        help="Puts features on one scale, so that none decides the distance by its units alone. Standard uses "
        "the mean and standard deviation, min-max the range, and robust the median and quartiles.",
    ),
    "metric": Option("Distance", _METRICS, help="How the differences in each feature add up to one distance."),
    "p": Option("Power p", bounds=(1.0, 20.0), help="1 is Manhattan, 2 is Euclidean."),
    "weights": Option("Votes", {"uniform": "Equal", "distance": "Weighted by 1/distance"}),
    "ties": Option("A tied vote goes to", {"first": "The first class", "nearest": "The nearest tied neighbour"}),
    "gaps": Option("Fill gaps in numbers with", {"median": "The training median", "code": "-99999 (a trap)"}),
    "reduce": Option(
        "Features kept",
        {"none": "All", "select": "The best few", "pca": "Principal components"},
        help="Chosen from training rows, again in each fold. Principal components are blends of the features "
        "that keep most of their variance.",
        of_data=True,
    ),
    "keep": Option("How many", bounds=(1, 2000), of_data=True),
    "learn": Option(
        "Learn the distance",
        {"none": "No", "weights": "Feature weights", "nca": "A new space (NCA)"},
        help="From training rows, again in each fold. Feature weights come from a small random forest. "
        "NCA stretches and turns the space to pull rows with like targets together.",
    ),
    "balance": Option(
        "Balance the votes",
        help="Each vote is divided by the size of its class, so that a rare class can win.",
        of_data=True,
    ),
    "interest": Option("Class of interest", help="The class that you want to find.", of_data=True),
    "cutoff": Option("Cut-off", bounds=(0.0, 1.0), of_data=True),
}
_OF_THE_SPLIT = {
    "by": Option(
        "Hold out together",
        {
            "auto": "Automatic",
            "rows": "Shuffled rows",
            "subjects": "Each subject's rows",
            "blocks": "Stretches of rows",
            "time": "The latest rows",
        },
        of_data=True,
    ),
    "test_share": Option("Test share", bounds=(0.05, 0.9), help="Rows that are set aside for the final verdict."),
    "scheme": Option(
        "Cross-validation",
        {"kfold": "k-fold", "repeated": "k-fold, 5 times over", "loo": "Leave-one-out"},
        help="The training rows are cut into folds. Each fold in turn is predicted from the others.",
    ),
    "folds": Option("Folds", bounds=(2, 20)),
    "seed": Option("Seed", bounds=(0, 999_999), help="Decides the shuffle. The same seed gives the same figures."),
    "stratify": Option("Keep the class mix in each part"),
    "group_identical": Option("Keep identical rows together", help="Or else a copy can give away a test row."),
}


@dataclass(frozen=True)
class Settings:
    spec: ModelSpec = field(default_factory=ModelSpec)
    plan: SplitPlan = field(default_factory=SplitPlan)
    k: int = setting(5, "Neighbours, k", bounds=(1, LARGEST_K), help="How many of the nearest training rows vote.")
    measure: str = setting(
        "accuracy",
        "Score",
        {name: measure.label for name, measure in MEASURES.items()},
        of_data=True,
    )
    k_max: int = setting(50, "Try k up to", {top: str(top) for top in (30, 50, 100, 200, LARGEST_K)})
    reveal: bool = setting(False, "Test rows revealed", of_data=True)
    projector: bool = setting(False, "Projector mode", help="Larger type and markers.")
    pictures: str = setting("png", "A chart's camera saves", {"png": "PNG", "svg": "SVG"})

    # Lesson
    step: str = setting("start", "Step", _STEPS, page="")

    # Boundary
    boundary: str = setting(
        "map", "Show", {"map": "Map", "side": "Side by side", "sketch": "Sketchpad"}, page="boundary"
    )
    view: str = setting(
        "auto",
        "View",
        {
            "auto": "Automatic",
            "features": "Two features",
            "pca": "Most variance (PCA)",
            "lda": "Best separation (LDA)",
            "unfolded": "Unfolded (t-SNE)",
        },
        help="The model lives in as many dimensions as there are features; a view is a 2D surface through them. "
        "Automatic takes the simplest on which 95% of the test rows lie on the model's own answer.",
        page="boundary",
        of_data=True,
    )
    x: str = setting("", "Across", page="boundary", of_data=True)
    y: str = setting("", "Up", page="boundary", of_data=True)
    line: int = setting(0, "Line to explain", bounds=(0, 10**8), page="boundary", of_data=True)
    refit: bool = setting(
        False,
        "Refit on these two axes",
        help="Shows a different model, which knows only the two axes, as most tools do.",
        page="boundary",
    )
    pair: str = setting(
        "k",
        "Compare",
        {"k": "Two values of k", "scaling": "Scaled and raw", "metric": "Two distances", "linear": "The linear model"},
        page="boundary",
    )
    other_k: int = setting(25, "k on the right", bounds=(1, LARGEST_K), page="boundary")
    other_metric: str = setting("manhattan", "Distance on the right", _METRICS, page="boundary")
    tool: str = setting("add", "Tool", {"add": "Add", "relabel": "Relabel", "remove": "Remove"}, page="sketchpad")
    pen: str = setting("A", "Draw", {name: name.title() for name in PENS}, page="sketchpad")

    # Choose k
    choose_k: str = setting(
        "best",
        "Show",
        {"best": "Best k", "bias": "Bias and variance", "more": "More data", "luck": "Split luck"},
        page="choose_k",
    )
    k_axis: str = setting("k", "Chart", {"k": "Score against k", "inverse": "Error against 1/k"}, page="choose_k")

    # Compare
    compare: str = setting(
        "setup",
        "Experiment",
        {
            "setup": "Best set-up",
            "features": "Features",
            "leak": "Leaks",
            "others": "Other models",
            "attempts": "Attempts",
        },
        page="compare",
    )
    detail: str = setting(
        "scaling",
        "Look closer at",
        {
            "scaling": "Scaled against raw features",
            "votes": "Equal against weighted votes",
            "learned": "A learned distance",
            "grid": "Every set-up",
        },
        page="compare",
    )
    learned_by: str = setting(
        "weights", "Learned as", {"weights": "Feature weights", "nca": "A new space (NCA)"}, page="compare"
    )
    keep_by: Literal["select", "pca"] = setting(
        "select", "Keep", {"select": "The best features", "pca": "Principal components"}, page="compare"
    )

    # Noise
    noise: str = setting(
        "curve", "Show", {"curve": "Score", "maps": "Before and after", "dimensions": "Dimensions"}, page="noise"
    )
    noise_chart: str = setting(
        "linear",
        "Compare",
        {"linear": "k-NN and the linear model", "ks": "Every k", "cures": "Cures for junk columns"},
        page="noise",
    )
    dimensions: int = setting(0, "Features, with junk columns added", bounds=(0, 4000), page="noise")
    kind: str = setting(
        "junk_columns",
        "Kind of noise",
        {
            "junk_columns": "Junk columns",
            "label_flips": "Flipped labels",
            "target_noise": "Noisy targets",
            "outliers": "Outliers",
            "feature_jitter": "Jittered features",
            "missing_cells": "Missing cells",
        },
        page="noise",
    )
    level: int = setting(2, "Level", bounds=(1, 4), page="noise")

    # Verdict
    verdict: str = setting(
        "verdict",
        "Show",
        {"verdict": "Verdict", "errors": "Errors", "cutoff": "Cut-off", "wrong": "Wrong rows"},
        page="verdict",
    )
    among: str = setting("test", "Among", {"test": "Test rows", "training": "Training rows"}, page="verdict")

    # Predict
    predict: str = setting("row", "Show", {"row": "One row", "file": "File", "code": "Code and report"}, page="predict")

    @cached_property
    def by_name(self) -> dict[str, Any]:
        """The value of every option."""
        values = vars(self.plan) | vars(self.spec) | vars(self)
        return {name: values[name] for name in OPTIONS}

    def get(self, name: str) -> Any:
        return self.by_name[name]

    def set(self, **values: Any) -> "Settings":
        """Names of the model's and the split's fields reach those."""
        spec = {name: values.pop(name) for name in list(values) if hasattr(self.spec, name)}
        plan = {name: values.pop(name) for name in list(values) if hasattr(self.plan, name)}
        parts = {name: replace(getattr(self, name), **own) for name, own in (("spec", spec), ("plan", plan)) if own}
        return replace(self, **parts | values)


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Settings) if each.metadata}
OPTIONS |= _OF_THE_MODEL | _OF_THE_SPLIT


def label_of(name: str, value: Any) -> str:
    return (OPTIONS[name].choices or {})[value]
