"""What to check before trusting a k-NN model."""

from dataclasses import dataclass

from knn_core.data.rows import Rows
from knn_core.evaluation.baselines import Baselines
from knn_core.evaluation.compare import Comparison
from knn_core.evaluation.features import KeepCurve
from knn_core.evaluation.sweep import Sweep
from knn_core.evaluation.uncertainty import standing
from knn_core.phrases import counted, named
from knn_core.spec import ModelSpec
from knn_core.splits import Split
from knn_core.tasks.tallies import Counts

ENOUGH_TEST_ROWS = 200  # then no row is worth more than half a point of accuracy


@dataclass(frozen=True)
class Check:
    code: str
    title: str
    passed: bool
    detail: str


def checklist(
    split: Split, spec: ModelSpec, k: int, sweep: Sweep, rivals: Baselines, kept: KeepCurve | None, beside_kept: Sweep
) -> list[Check]:
    """Judged by cross-validation alone, so that acting on a cross never tunes the model to the test rows.

    Trying fewer features is the slow part, so `kept` may be of a sample; `beside_kept` is the model on that sample.
    A learned distance needs no `kept`.
    """
    tallies = sweep.folds.total
    return [
        _scaled(split.data, spec),
        _k_by_cv(k, sweep),
        *([] if split.plan.max_train else [_beats_baselines(k, sweep, rivals)]),  # a smaller model would be belittled
        *([_finds_every_class(split.data, k, tallies, sweep.rounds)] if isinstance(tallies, Counts) else []),
        _right_features(split.data, spec, beside_kept, kept),
        _enough_test_rows(len(split.test), split.count_units(split.test)),
    ]


def _scaled(data: Rows, spec: ModelSpec) -> Check:
    needed, is_on = None in data.categories and len(data.features) > 1, spec.scaling != "none" or spec.metric == "gower"
    if is_on:
        detail = "Scaling is on, and fitted on training rows only."
    else:
        detail = "Scaling is off, so the widest feature decides." if needed else "No features have unlike units."
    return Check("scale", "Scale the features", is_on or not needed, detail)


def _k_by_cv(k: int, sweep: Sweep) -> Check:
    passed = k in sweep.plateau
    against = f"scores {'about as well as' if passed else 'worse than'} the best, k = {sweep.best_k}"
    against += "" if passed else f", by {sweep.measure.format_difference(sweep.best_score - sweep.score_at(k))}"
    detail = f"k = {k} {'scores best' if k in sweep.tied_best else against}."
    return Check("choose_k", "Choose k by cross-validation", passed, detail)


def _beats_baselines(k: int, sweep: Sweep, rivals: Baselines) -> Check:
    measure, names = sweep.measure, sweep.task.rivals
    guessing, linear = (Comparison(sweep, rival, k, 1) for rival in (rivals.guessing, rivals.linear_model))
    against = f"{names['constant']} ({measure.title} {measure.format(guessing.scores[1])})"
    if (words := standing(*guessing.scores, measure)) in ("no better than", "barely better than"):
        fault = f"k-NN is {words} {against}."
    elif not guessing.is_clear:
        fault = f"k-NN's lead over {against} could be luck."
    elif -linear.gain > linear.margin:
        fault = f"{names['linear'].capitalize()} is clearly better: {measure.title} {measure.format(linear.scores[1])}."
    else:
        fault = ""
    detail = fault or f"It clearly beats guessing, and {names['linear']} is not clearly better."
    return Check("baseline", "Compare with a simple baseline", not fault, detail)


def _finds_every_class(data: Rows, k: int, counts: Counts, rounds: int) -> Check:
    # A class's only training row has no other to be found by.
    is_missed = (counts.right[k - 1] == 0) & (counts.actual > rounds)
    missed = [name for name, never in zip(data.classes, is_missed, strict=True) if never]
    detail = f"It never finds {named(missed, 4)}." if missed else "It finds rows of every class that has two or more."
    return Check("classes", "Find every class", not missed, detail)


def _right_features(data: Rows, spec: ModelSpec, sweep: Sweep, kept: KeepCurve | None) -> Check:
    if kept is None:
        return Check("features", "Keep the right features", True, "The learned distance weighs them.")
    best = Comparison(kept.best, sweep, kept.k)
    passed, now = best.gain <= best.margin, len(data.features) if spec.reduce == "none" else spec.keep
    which = "the best" if kept.best_count == now else "fewer" if kept.best_count < now else "more"
    gain = f"{sweep.measure.title} by {sweep.measure.format_difference(best.gain)}"
    detail = f"Keeping {which} features ({kept.best_count}) improves {gain}."
    return Check(
        "features",
        "Keep the right features",
        passed,
        "Ranked one by one, no other number of them is clearly better." if passed else detail,
    )


def _enough_test_rows(rows: int, units: int) -> Check:
    passed = units >= ENOUGH_TEST_ROWS
    grouped = f", in {counted(units, 'independent group')}" if units < rows else ""
    detail = f"The test has {counted(rows, 'row')}{grouped}{'' if passed else ', so luck matters'}."
    return Check("test_size", "Have enough test rows", passed, detail)
