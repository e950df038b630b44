"""What k-NN has to beat: always guessing the commonest class, and logistic regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from knn_core.arrays import Ints
from knn_core.data import Dataset
from knn_core.engine import pool
from knn_core.evaluation.logistic import logistic_guesses
from knn_core.evaluation.trials import FoldCounts, gather
from knn_core.evaluation.uncertainty import MEASURES, count_predictions
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows

_FEWEST_ROWS, _MOST_ROWS = 2000, 20_000  # a linear model has all but settled by then
_USUAL_PASSES = 40  # over the rows, in one fit


@dataclass(frozen=True, eq=False, repr=False)
class Baselines(Record):
    majority_counts: FoldCounts
    logistic_counts: FoldCounts

    def majority(self, measure: str = "accuracy") -> float:
        return float(self.majority_counts.mean(measure)[0])

    def logistic(self, measure: str = "accuracy") -> float:
        return float(self.logistic_counts.mean(measure)[0])

    def to_frame(self) -> pd.DataFrame:
        scores = {measure: [self.majority(measure), self.logistic(measure)] for measure in MEASURES}
        return pd.DataFrame({"baseline": ["majority", "logistic regression"], **scores})

    def _summary(self) -> str:
        return f"majority={self.majority():.4f}, logistic={self.logistic():.4f}"


def baselines(data: Dataset, plan: SplitPlan = SplitPlan(), *, on_test: bool = False) -> Baselines:
    """Both baselines on the folds that k-NN gets, or on the test rows."""
    split = split_rows(data, plan)
    folds = [split.test_fold] if on_test else split.folds
    guesses = [np.full(len(fold.score), np.bincount(data.y[fold.fit]).argmax()) for fold in folds]
    return Baselines(_count(data, folds, guesses), score_logistic(data, data, ModelSpec(), folds))


def score_logistic(clean: Dataset, seen: Dataset, spec: ModelSpec, folds: Sequence[Fold]) -> FoldCounts:
    """Fitted on `seen`, scored against `clean`'s labels. It is always standardised, to be a fair rival."""
    spec = replace(ModelSpec(), unscaled=spec.unscaled)
    rows = min(len(folds[0].fit), logistic_rows(seen))
    cost = min(_USUAL_PASSES * rows * seen.n_encoded * len(seen.classes), pool.LONGEST_TASK)  # a fit never spreads
    return _count(clean, folds, pool.run_each(partial(_logistic_guesses, seen, spec), folds, cost=cost))


def logistic_rows(data: Dataset) -> int:
    """The most rows that it is fitted on. Wide data with many classes gets fewer, or it would be the slow part."""
    return int(np.clip(1.4e7 / ((data.n_encoded + 30) * len(data.classes)), _FEWEST_ROWS, _MOST_ROWS))


def _logistic_guesses(data: Dataset, spec: ModelSpec, fold: Fold) -> Ints:
    model = fit_model(data, spec, fold.fit[: logistic_rows(data)])
    return logistic_guesses(model.train, model.labels, model.points_of(fold.score))


def _count(data: Dataset, folds: Sequence[Fold], guesses: Sequence[Ints]) -> FoldCounts:
    pairs = zip(guesses, folds, strict=True)
    return gather(folds, [count_predictions(guess, data.y[fold.score], len(data.classes)) for guess, fold in pairs])
