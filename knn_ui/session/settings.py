"""Everything that a visitor can set, apart from the data: one value, and one table that describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from knn_core import ModelSpec, SplitPlan
from knn_core.maps.sketch import CLASSES

LARGEST_K = 500


@dataclass(frozen=True)
class Settings:
    spec: ModelSpec = field(default_factory=ModelSpec)
    plan: SplitPlan = field(default_factory=SplitPlan)
    k: int = 5
    measure: str = "accuracy"
    k_max: int = 50
    reveal: bool = False
    projector: bool = False
    step: int = 0
    boundary: str = "map"
    view: str = "auto"
    x: str = ""
    y: str = ""
    refit: bool = False
    pair: str = "k"
    other_k: int = 25
    other_metric: str = "manhattan"
    tool: str = "add"
    pen: str = "A"
    level: int = 2
    compare: str = "scaling"
    keep_by: str = "select"
    kind: str = "junk_columns"
    noise: str = "curve"
    verdict: str = "classes"
    predict: str = "row"

    def get(self, name: str) -> Any:
        return getattr(next(part for part in (self, self.spec, self.plan) if hasattr(part, name)), name)

    def set(self, **values: Any) -> "Settings":
        """Names of the model's and the split's fields reach those."""
        spec = {name: values.pop(name) for name in list(values) if hasattr(self.spec, name)}
        plan = {name: values.pop(name) for name in list(values) if hasattr(self.plan, name)}
        return replace(self, **{"spec": replace(self.spec, **spec), "plan": replace(self.plan, **plan), **values})

    def for_new_data(self) -> "Settings":
        """Without what belonged to the previous dataset."""
        return self.set(reveal=False, x="", y="", view="auto", reduce="none", keep=2)


@dataclass(frozen=True)
class Option:
    """A setting's name in OPTIONS is also its name in a link; links hold values, never labels."""

    label: str
    choices: Mapping[Any, str] | None = None
    bounds: tuple[float, float] | None = None
    help: str | None = None
    page: str | None = None  # the only page that it matters on


_METRICS = {
    "euclidean": "Euclidean (straight line)",
    "manhattan": "Manhattan (sum of gaps)",
    "chebyshev": "Chebyshev (largest gap)",
    "minkowski": "Minkowski (power p)",
    "cosine": "Cosine (angle)",
}

OPTIONS = {
    "k": Option("Neighbours, k", bounds=(1, LARGEST_K), help="How many of the nearest training rows vote."),
    "scaling": Option(
        "Scaling",
        {"standard": "Standard", "minmax": "Min-max", "robust": "Robust", "none": "None (raw units)"},
        help="Puts features on one scale, so that none decides the distance by its units alone. Standard uses "
        "the mean and standard deviation, min-max the range, and robust the median and quartiles.",
    ),
    "metric": Option("Distance", _METRICS, help="How the gaps in each feature add up to one distance."),
    "p": Option("Power p", bounds=(1.0, 20.0), help="1 is Manhattan, 2 is Euclidean."),
    "weights": Option("Votes", {"uniform": "Equal", "distance": "Weighted by 1/distance"}),
    "ties": Option("A tied vote goes to", {"first": "The first class", "nearest": "The nearest tied neighbour"}),
    "gaps": Option("Fill gaps in numbers with", {"median": "The training median", "code": "-99999 (a trap)"}),
    "reduce": Option(
        "Features kept",
        {"none": "All", "select": "The best few", "pca": "Principal components"},
        help="Chosen from training rows, again in each fold. Principal components are blends of the features "
        "that keep most of their variance.",
    ),
    "keep": Option("How many", bounds=(1, 2000)),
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
    "measure": Option(
        "Score",
        {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "macro_f1": "Macro F1"},
        help="Accuracy is the share of rows predicted right. Balanced accuracy weighs every class alike. "
        "Macro F1 does too, and also counts false alarms.",
    ),
    "k_max": Option("Try k up to", {top: str(top) for top in (30, 50, 100, 200, LARGEST_K)}),
    "reveal": Option("Test rows revealed"),
    "projector": Option("Projector mode", help="Larger type and markers."),
    "step": Option("Step", bounds=(0, 8), page=""),
    "boundary": Option("Show", {"map": "Map", "side": "Side by side", "sketch": "Sketchpad"}, page="boundary"),
    "view": Option(
        "View",
        {
            "auto": "Automatic",
            "features": "Two features",
            "pca": "Most variance (PCA)",
            "lda": "Class-separating (LDA)",
            "unfolded": "Unfolded (t-SNE)",
        },
        help="The model lives in as many dimensions as there are features; a view is a 2D surface through them. "
        "Automatic takes the simplest that agrees with the model on 95% of training rows, or else the best.",
        page="boundary",
    ),
    "x": Option("Across", page="boundary"),
    "y": Option("Up", page="boundary"),
    "refit": Option(
        "Refit on these two axes",
        help="Shows a different model, which knows only the two axes, as most tools do.",
        page="boundary",
    ),
    "pair": Option(
        "Compare",
        {"k": "Two values of k", "scaling": "Scaled and raw", "metric": "Two distances"},
        page="boundary",
    ),
    "other_k": Option("k on the right", bounds=(1, LARGEST_K), page="boundary"),
    "other_metric": Option("Distance on the right", _METRICS, page="boundary"),
    "tool": Option("Tool", {"add": "Add", "relabel": "Relabel", "remove": "Remove"}, page="sketchpad"),
    "pen": Option("Class", {name: name for name in CLASSES}, page="sketchpad"),
    "level": Option("Level", bounds=(1, 4), page="noise"),
    "compare": Option(
        "Experiment",
        {
            "scaling": "Scaling",
            "leak": "A leak",
            "votes": "Votes",
            "setup": "Find the best set-up",
            "importance": "Importance",
            "keep": "Fewer features",
        },
        page="compare",
    ),
    "keep_by": Option("Keep", {"select": "The best features", "pca": "Principal components"}, page="compare"),
    "kind": Option(
        "Kind of noise",
        {
            "junk_columns": "Junk columns",
            "label_flips": "Flipped labels",
            "feature_jitter": "Jittered features",
            "missing_cells": "Missing cells",
        },
        page="noise",
    ),
    "noise": Option(
        "Show",
        {"curve": "Score", "grid": "Every k", "maps": "Before and after", "cause": "Cause and cure"},
        page="noise",
    ),
    "verdict": Option(
        "Show",
        {
            "classes": "By class",
            "shares": "Vote share",
            "wrong": "Wrong rows",
            "suspects": "Doubtful labels",
            "time": "Speed",
        },
        page="verdict",
    ),
    "predict": Option(
        "Take away",
        {"row": "One row", "file": "A file of rows", "code": "Show the code", "report": "Report"},
        page="predict",
    ),
}


def label_of(name: str, value: Any) -> str:
    return (OPTIONS[name].choices or {})[value]
