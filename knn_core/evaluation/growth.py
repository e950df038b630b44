"""The score against the number of training rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.data.truth import Truth
from knn_core.evaluation.fresh import BYTES_A_CELL, rows_like, truth_of, with_interest_fixed
from knn_core.evaluation.trials import cross_validate
from knn_core.limits import will_need
from knn_core.loading.dataset import Dataset
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks import Measure, MeasureName, task_of

MOST_SIZES, _FEWEST_ROWS = 10, 8
_THINNED_ROWS = 2500  # small data is thinned several times over, until about this many rows are scored
_FRESH_SETS, _FRESH_TRAINING, _FRESH_SCORED = 4, 10_240, 2000


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Record):
    """The score at each number of training rows; each number is about twice the last.

    Attributes
    ----------
    sizes, best_ks, best_scores : arrays of shape (sizes,)
    """

    sizes: Ints
    scores: tuple[Floats, ...]  # for each size, at every k that it allows
    measure: Measure

    @property
    def best_ks(self) -> Ints:
        return np.array([self.measure.are_best(scores).argmax() + 1 for scores in self.scores])

    @property
    def best_scores(self) -> Floats:
        return np.array([scores[k - 1] for scores, k in zip(self.scores, self.best_ks, strict=True)])

    def scores_at(self, k: int) -> Floats:
        """(sizes,) NaN where there are fewer than k rows, or k was not searched."""
        return np.array([scores[k - 1] if 1 <= k <= len(scores) else np.nan for scores in self.scores])

    def to_frame(self) -> pd.DataFrame:
        """A row for each size."""
        best = {"best_k": self.best_ks, self.measure.name: self.best_scores}
        return pd.DataFrame({"training_rows": self.sizes, **best, "at_k_1": self.scores_at(1)})

    def _summary(self) -> str:
        return f"{self.sizes[0]} to {self.sizes[-1]} rows, {self.measure.name}={self.best_scores[-1]:.4f} at the last"


def learning_curve(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = K_MAX,
    *,
    measure: MeasureName | None = None,
) -> LearningCurve:
    """Cross-validate with all of each fold's training rows, with a random half, a quarter, and so on.

    Parameters
    ----------
    data, spec, plan, k_max, measure
        As in `sweep_k`.

    Returns
    -------
    LearningCurve
        Its last entry is what `sweep_k` gives.

    Examples
    --------
    >>> import knn_core as knn
    >>> knn.learning_curve(knn.load_sample("wine"))
    LearningCurve(12 to 99 rows, accuracy=0.9760 at the last)
    """
    folds = split_rows(data, plan).folds
    is_slow = spec.learns or plan.scheme != "kfold"
    draws = 1 if is_slow else int(np.clip(_THINNED_ROWS // sum(len(fold.score) for fold in folds), 1, 10))
    return _halving(data, spec, folds, k_max, task_of(data).measure(measure), draws)


def fresh_learning_curve(
    data: Dataset, spec: ModelSpec, k_max: int = K_MAX, *, measure: MeasureName | None = None
) -> LearningCurve:
    """On fresh rows from a simulated dataset's truth, which can be far more than it has."""
    truth, sets = truth_of(data), 1 if spec.learns or len(data.features) > 100 else _FRESH_SETS
    each = _FRESH_TRAINING + _FRESH_SCORED
    will_need(sets * each * len(data.features) * BYTES_A_CELL)
    drawn = rows_like(data, truth.draw(sets * each, (0, 5)))
    by_set = enumerate(drawn.lines.reshape(sets, -1))
    folds = [Fold(rows[:_FRESH_TRAINING], rows[_FRESH_TRAINING:], batch) for batch, rows in by_set]
    return _halving(drawn, with_interest_fixed(data, spec), folds, k_max, task_of(data).measure(measure), 1)


def limits(truth: Truth, measure: Measure) -> dict[str, float]:
    """Those of the scores with endless rows that are known for that measure, from the best down."""
    known = {
        "Bayes limit": truth.best_scores,
        "Limit for k = 1": truth.limit_scores(1),
        "Cover and Hart's bound": truth.bound_scores,
    }
    return {name: scores[measure.name] for name, scores in known.items() if measure.name in scores}


def _halving(
    data: Rows, spec: ModelSpec, folds: Sequence[Fold], k_max: int, measure: Measure, draws: int
) -> LearningCurve:
    smallest = min(len(fold.fit) for fold in folds)
    shares = [0.5**times for times in range(MOST_SIZES) if not times or smallest * 0.5**times >= _FEWEST_ROWS][::-1]

    def scores(share: float, draw: int) -> Floats:
        thinned = [fold.thinned(round(share * len(fold.fit)), draw) for fold in folds]
        return cross_validate(data, spec, thinned, k_max, measure).mean(measure)

    by_size = [
        frozen(np.mean([scores(share, draw) for draw in progress.steps(range(draws if share < 1 else 1))], axis=0))
        for share in progress.steps(shares)
    ]
    sizes = np.multiply(shares, np.mean([len(fold.fit) for fold in folds])).round().astype(np.int64)
    return LearningCurve(frozen(sizes), tuple(by_size), measure)
