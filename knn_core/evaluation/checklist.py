"""Five things to check before trusting a k-NN model."""

from dataclasses import dataclass

from knn_core.data import Dataset
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.sweep import Sweep
from knn_core.evaluation.uncertainty import standing
from knn_core.spec import ModelSpec

ENOUGH_TEST_ROWS = 200  # then no row is worth more than half a point


@dataclass(frozen=True)
class Check:
    code: str
    title: str
    passed: bool
    detail: str


def checklist(
    data: Dataset,
    spec: ModelSpec,
    k: int,
    sweep: Sweep,
    rivals: Baselines,
    fewer_features: Comparison,
    test_rows: int,
) -> list[Check]:
    """Judged by cross-validation alone, so that acting on a cross never tunes the model to the test rows."""
    return [
        _scaled(data, spec),
        _k_by_cv(k, sweep),
        _beats_baselines(k, sweep, rivals),
        _no_noisy_features(fewer_features),
        _enough_test_rows(test_rows),
    ]


def _scaled(data: Dataset, spec: ModelSpec) -> Check:
    needed = None in data.categories and len(data.features) > 1
    if spec.scaling != "none":
        detail = "Scaling is on, and fitted on training rows only."
    else:
        detail = "Scaling is off, so the widest feature decides." if needed else "No features have unlike units."
    return Check("scale", "Scale the features", spec.scaling != "none" or not needed, detail)


def _k_by_cv(k: int, sweep: Sweep) -> Check:
    passed = k in sweep.plateau
    detail = f"k = {k} is {'on' if passed else 'off'} the plateau; the best is k = {sweep.best_k}."
    return Check("choose_k", "Choose k by cross-validation", passed, detail)


def _beats_baselines(k: int, sweep: Sweep, rivals: Baselines) -> Check:
    guessing, logistic = (
        Comparison(sweep, Sweep(counts, sweep.measure, sweep.rounds), k)
        for counts in (rivals.majority_counts, rivals.logistic_counts)
    )
    if guessing.difference <= guessing.margin or standing(*guessing.scores) == "barely above":
        fault = f"Always guessing the commonest class scores {guessing.scores[1]:.4f}; k-NN adds little or nothing."
    elif -logistic.difference > logistic.margin:
        fault = f"Logistic regression is clearly better, at {logistic.scores[1]:.4f}."
    else:
        fault = ""
    detail = fault or "It clearly beats guessing, and logistic regression is not clearly better."
    return Check("baseline", "Compare with a simple baseline", not fault, detail)


def _no_noisy_features(fewer: Comparison) -> Check:
    passed = fewer.difference <= fewer.margin
    gain = "is not clearly better" if passed else f"scores {100 * fewer.difference:.1f} points more"
    return Check("features", "Drop noisy features", passed, f"Keeping fewer features {gain}.")


def _enough_test_rows(rows: int) -> Check:
    passed = rows >= ENOUGH_TEST_ROWS
    detail = (
        f"With {rows:,} test rows, one row is worth {100 / rows:.2g} points{'' if passed else ', so luck matters'}."
    )
    return Check("test_size", "Have enough test rows", passed, detail)
