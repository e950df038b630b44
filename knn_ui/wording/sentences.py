"""The computed sentences that say what a result means. They are plain text."""

from knn_core import Comparison, ModelSpec, Sweep
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.uncertainty import standing
from knn_ui.wording.text import counted

_SCALINGS = {"standard": "standardised", "minmax": "min-max", "robust": "robust", "none": "raw"}


def short_model(spec: ModelSpec) -> str:
    metric = {"cosine": "cosine", "minkowski": f"Minkowski {spec.p:g}"}.get(spec.metric, spec.metric.title())
    kept = {"none": "", "select": f"best {spec.keep}", "pca": counted(spec.keep, "component")}[spec.reduce]
    parts = [
        "" if spec.metric == "gower" else _SCALINGS[spec.scaling],
        metric,
        {"none": "", "weights": "learned feature weights", "nca": "learned by NCA"}[spec.learn],
        "weighted by distance" if spec.weights == "distance" else "",
        "balanced votes" if spec.balance else "",
        "" if spec.cutoff is None else f"cut-off {spec.cutoff:.0%}",
        kept,
    ]
    return ", ".join(filter(None, parts))


def against_baselines(value: float, rivals: Baselines) -> str:
    measure, names, guessing = rivals.guessing.measure, rivals.guessing.task.rivals, rivals.majority()
    return (
        f"That is {standing(value, guessing, measure)} {names['constant']} ({measure.format(guessing)}). "
        f"{names['linear'].capitalize()} scores {measure.format(rivals.linear())}."
    )


def k_scored(sweep: Sweep, k: int) -> str:
    return f"k = {sweep.capped(k)}{' (the largest that the folds allow)' * (sweep.capped(k) < k)}"


def comparison(pair: Comparison, names: tuple[str, str]) -> str:
    measure, at = pair.first.measure, f" at k = {pair.k}"
    if pair.second_k:
        at, names = "", (f"{names[0]}{at}", f"{names[1]} at k = {pair.second_k}")
    first, second = map(measure.format, pair.scores)
    difference, margin = map(measure.format_difference, (pair.difference, pair.margin))
    return (
        f"By cross-validated {measure.title}{at}, {names[0]} scores {first} and {names[1]} {second}. The difference, "
        f"{difference}, is {'more than' if pair.is_clear else 'within'} what luck could make (±{margin})."
    )
