"""The computed sentences that say what a result means. They are plain text."""

from knn_core import Comparison, ModelSpec, NoiseCurve, Sweep
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.luck import SplitLuck
from knn_core.evaluation.uncertainty import standing
from knn_ui.wording.text import counted, runs

_SCALINGS = {"standard": "standardised", "minmax": "min-max", "robust": "robust", "none": "raw"}
_NOISE = {
    "junk_columns": "With {:g} junk columns",
    "label_flips": "With {:.0%} of the training labels flipped",
    "target_noise": "With noise of {:g} standard deviations on the training targets",
    "outliers": "With {:.0%} of the training targets thrown far off",
    "feature_jitter": "With noise of {:g} standard deviations",
    "missing_cells": "With {:.0%} of the cells blank",
}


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


def noise_level(kind: str, level: float) -> str:
    return _NOISE[kind].format(level)


def best_k(sweep: Sweep) -> str:
    others = sweep.tied_best[1:].tolist()
    tied = f", tied with k = {runs(others)}" if others else ""
    return (
        f"Cross-validation is best at k = {sweep.best_k}, with {sweep.best_score:.4f}{tied}. "
        f"The plateau, within one standard error of that, is k = {runs(sweep.plateau.tolist())}."
    )


def against_baselines(value: float, rivals: Baselines) -> str:
    measure, names, guessing = rivals.guessing.measure, rivals.guessing.task.rivals, rivals.majority()
    return (
        f"That is {standing(value, guessing, measure)} {names['constant']} ({measure.format(guessing)}). "
        f"{names['linear'].capitalize()} scores {measure.format(rivals.linear())}."
    )


def k_scored(sweep: Sweep, k: int) -> str:
    return f"k = {sweep.capped(k)}{' (the largest that the folds allow)' * (sweep.capped(k) < k)}"


def about_the_sweep(sweep: Sweep, k: int, asked: int) -> list[str]:
    last = int(sweep.ks[-1])
    notes = [f"Your k = {k} scores {sweep.score_at(k):.4f}."] if k <= last else []
    notes.append(f"The weakest is k = {sweep.worst_k}.")
    if sweep.measure.name == "accuracy":
        balanced = sweep.measured_by("balanced_accuracy").score_at(sweep.best_k)
        notes.append(f"At the best k, balanced accuracy is {balanced:.4f}.")
    if last < asked:
        notes.append(f"k is capped at {last}, the size of the smallest training fold.")
    elif last in sweep.plateau:
        notes.append("The plateau touches the edge, so a larger k may do as well: try k up to more.")
    return [*notes, "The band is one standard deviation over the folds; it is not a confidence interval."]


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


def noise_effect(noise: NoiseCurve) -> str:
    clean, worst = noise.mean[0], noise.mean[-1]
    verb = "falls" if round(worst - clean, 4) < 0 else "goes"
    level = noise_level(noise.kind, noise.levels[-1])
    return f"{level}, the score at k = {noise.k} {verb} from {clean:.4f} to {worst:.4f} ± {noise.std[-1]:.4f}."


def noise_against_k(noise: NoiseCurve) -> str:
    middle = len(noise.levels) // 2
    scores, best = noise.grid[middle], noise.best_ks[middle]
    return (
        f"{noise_level(noise.kind, noise.levels[middle])}, k = 1 scores {scores[0]:.4f}, "
        f"and the best is k = {best} with {scores[best - 1]:.4f}."
    )


def split_luck(luck: SplitLuck) -> str:
    return (
        f"Over {len(luck.seeds)} seeds, the best k runs from {luck.best_ks.min()} to {luck.best_ks.max()}, "
        f"and its test score from {luck.test_scores.min():.4f} to {luck.test_scores.max():.4f}. "
        "Nothing changed but the shuffle."
    )
