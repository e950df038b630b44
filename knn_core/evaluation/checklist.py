"""Five things to check before trusting a k-NN model."""

from dataclasses import dataclass

from knn_core.engine.spec import ModelSpec
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.features import KeepCurve
from knn_core.evaluation.sweep import Sweep
from knn_core.evaluation.verdict import Evaluation

ENOUGH_TEST_ROWS = 200  # then no row is worth more than half a point


@dataclass(frozen=True)
class Check:
    code: str
    title: str
    passed: bool
    detail: str


def checklist(
    spec: ModelSpec, result: Evaluation, sweep: Sweep, rivals: Baselines, kept: KeepCurve
) -> list[Check]:
    """`sweep` and `kept` are by cross-validation; `result` and `rivals` are on the test rows."""
    return [
        _scaled(spec, result),
        _k_by_cv(result.k, sweep),
        _beats_baselines(result, rivals),
        _no_noisy_features(sweep, kept),
        _enough_test_rows(result),
    ]


def _scaled(spec: ModelSpec, result: Evaluation) -> Check:
    needed = None in result.data.categories and len(result.data.features) > 1
    if spec.scaling != "none":
        detail = "Scaling is on, and fitted on training rows only."
    else:
        detail = (
            "Scaling is off, so the widest feature decides." if needed else "No features have unlike units."
        )
    return Check("scale", "Scale the features", spec.scaling != "none" or not needed, detail)


def _k_by_cv(k: int, sweep: Sweep) -> Check:
    passed = k in sweep.plateau
    detail = f"k = {k} is {'on' if passed else 'off'} the plateau; the best is k = {sweep.best_k}."
    return Check("choose_k", "Choose k by cross-validation", passed, detail)


def _beats_baselines(result: Evaluation, rivals: Baselines) -> Check:
    low, high = result.interval
    if low <= rivals.majority():
        detail = (
            f"Always guessing the commonest class scores {rivals.majority():.4f}; k-NN is not clearly better."
        )
    elif high < rivals.logistic():
        detail = f"Logistic regression is clearly better, at {rivals.logistic():.4f}."
    else:
        detail = "It clearly beats guessing, and logistic regression is not clearly better."
    passed = low > rivals.majority() and high >= rivals.logistic()
    return Check("baseline", "Compare with a simple baseline", passed, detail)


def _no_noisy_features(sweep: Sweep, kept: KeepCurve) -> Check:
    best = kept.best_against_all
    gain = best.first.score_at(kept.k) - sweep.score_at(kept.k)
    passed = gain <= best.margin
    detail = (
        "Keeping fewer features is not clearly better."
        if passed
        else f"Keeping the best {kept.best_count} scores {100 * gain:.1f} points more."
    )
    return Check("features", "Drop noisy features", passed, detail)


def _enough_test_rows(result: Evaluation) -> Check:
    low, high = result.interval
    detail = (
        f"With {result.total:,} test rows, one row is worth {100 / result.total:.2g} points "
        f"and the interval is {100 * (high - low):.1f} points wide."
    )
    return Check("test_size", "Distrust a small test set", result.total >= ENOUGH_TEST_ROWS, detail)
