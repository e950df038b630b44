"""What k-NN has to beat: guessing without the features, a linear model, and a forest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core.data.rows import Rows
from knn_core.engine.blas import one_blas_thread
from knn_core.errors import require_choice
from knn_core.evaluation.sweep import Sweep, as_sweep
from knn_core.evaluation.trials import FoldTallies, each_fold, gather
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, Split, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, Rival, task_of
from knn_core.tasks.tallies import Tallies

_FEWEST_ROWS, _MOST_ROWS = 2000, 20_000  # a linear model has all but settled by then
_FOREST_ROWS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Baselines(Record):
    """The scores of guessing and of the linear model. Each method takes any measure of the task."""

    guessing: Sweep
    linear_model: Sweep

    def majority(self, measure: MeasureName | None = None) -> float:
        """The score of always guessing the commonest class, or the mean."""
        return _score(self.guessing, measure)

    def logistic(self, measure: MeasureName | None = None) -> float:
        """The score of logistic regression, or of linear regression."""
        return _score(self.linear_model, measure)

    mean, linear = majority, logistic

    def to_frame(self) -> pd.DataFrame:
        """A row for each baseline, and a column for each measure."""
        task = self.guessing.task
        scores: dict[str, list[float]] = {
            measure: [self.majority(measure), self.logistic(measure)] for measure in task.measures
        }
        return pd.DataFrame({"baseline": [task.rivals["constant"], task.rivals["linear"]], **scores})

    def _summary(self) -> str:
        names = ("majority", "logistic") if self.guessing.task.votes else ("mean", "linear")
        return f"{names[0]}={self.majority():.4f}, {names[1]}={self.logistic():.4f}"


def _score(sweep: Sweep, measure: MeasureName | None) -> float:
    return (sweep.measured_by(measure) if measure else sweep).best_score


def baselines(data: Rows, plan: SplitPlan = SplitPlan(), *, on_test: bool = False) -> Baselines:
    """Guessing and the linear model, on the folds that k-NN gets.

    Parameters
    ----------
    data, plan
        As in `sweep_k`.
    on_test : bool
        Score the test rows instead.

    Returns
    -------
    Baselines
        With `majority()` and `logistic()` for classes; `mean()` and `linear()` for an amount.
    """
    rivals: tuple[Rival, ...] = ("constant", "linear")
    return Baselines(*(score_rival(data, ModelSpec(), plan, rival, on_test=on_test) for rival in rivals))


def score_rival(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    rival: Rival = "linear",
    *,
    measure: MeasureName | None = None,
    on_test: bool = False,
) -> Sweep:
    """Another model's score on the folds that k-NN gets, with the same class weighting and cut-off.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`.
    rival : "constant", "linear" or "forest"
    on_test : bool
        Score the test rows instead.

    Returns
    -------
    Sweep
        With one entry, its `best_score`. `Comparison(sweep, rival, k, 1)` pairs it with k-NN.
    """
    split, task = split_rows(data, plan), task_of(data, spec)
    require_choice("rival", rival, task.rivals)
    folds = [split.test_fold] if on_test else split.folds
    return as_sweep(tally_rival(split, data, spec, folds, rival, task.measure(measure)), split, folds, task, measure)


def tally_rival(
    split: Split, seen: Rows, spec: ModelSpec, folds: Sequence[Fold], rival: Rival, measure: Measure
) -> FoldTallies:
    """Fitted on `seen`, scored against the split's clean targets. It is always standardised, to be a fair rival."""
    task, standardised = task_of(split.data, spec), ModelSpec(unscaled=spec.unscaled)

    def tally(fold: Fold) -> Tallies:
        if rival == "constant":
            answers = task.constant_answers(seen.y[fold.fit], seen.y[split.train], len(fold.score), measure)
        else:
            model = fit_model(seen, standardised, fold.thinned(rival_rows(seen, rival)).fit)
            answers = task.rival_answers(rival, model.train, model.targets, model.points_of(fold.score))
        return task.tally(answers, split.data.y[fold.score])

    with one_blas_thread():
        return gather(
            folds, each_fold(seen, folds, tally, passes=0, learns=rival != "constant" and seen.X.size > 20_000)
        )


def rival_rows(data: Rows, rival: Rival) -> int:
    """The most rows that it is fitted on. Wide data with many classes gets fewer, or it would be the slow part."""
    affordable = 1.4e7 / ((data.n_encoded + 30) * max(len(data.classes), 1))
    return int(np.clip(affordable, _FEWEST_ROWS, _FOREST_ROWS if rival == "forest" else _MOST_ROWS))
