"""The computed sentences that say what a result means. They are plain text."""

from knn_core import ModelSpec, Sweep
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.uncertainty import standing
from knn_ui.wording.text import counted

_SCALINGS = {"standard": "standardised", "minmax": "min-max", "robust": "robust", "none": "raw"}


def short_model(spec: ModelSpec, *, in_full: bool = False) -> str:
    metric = {"cosine": "cosine", "minkowski": f"Minkowski {spec.p:g}"}.get(spec.metric, spec.metric.title())
    kept = {"none": "", "select": f"best {spec.keep}", "pca": counted(spec.keep, "component")}[spec.reduce]
    parts = [
        "" if spec.metric == "gower" else _SCALINGS[spec.scaling] + " features" * in_full,
        metric + " distance" * in_full,
        {"none": "", "weights": "learned feature weights", "nca": "learned by NCA"}[spec.learn],
        "weighted by distance" if spec.weights == "distance" else "",
        "balanced votes" if spec.balance else "",
        "" if spec.cutoff is None else f"cut-off {spec.cutoff:.0%}",
        kept,
    ]
    return ", ".join(filter(None, parts))


def against_baselines(value: float, rivals: Baselines) -> str:
    measure, names, guessing = rivals.guessing.measure, rivals.guessing.task.rivals, rivals.majority()
    has_cutoff = rivals.linear_model.task.votes and rivals.linear_model.task.spec.cutoff is not None
    linear = names["linear"].capitalize() + ", with the same cut-off," * has_cutoff
    return (
        f"That is {standing(value, guessing, measure)} {names['constant']} ({measure.format(guessing)}). "
        f"{linear} scores {measure.format(rivals.linear())}."
    )


def k_scored(sweep: Sweep, k: int) -> str:
    return f"k = {sweep.capped(k)}{' (the largest that the folds allow)' * (sweep.capped(k) < k)}"
