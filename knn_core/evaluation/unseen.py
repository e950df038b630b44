"""Checks a choice that was made on a sample, with the training rows that the sample left out."""

import math
from dataclasses import replace

import numpy as np

from knn_core.data.rows import Rows
from knn_core.evaluation.budget import rows_to_judge_by
from knn_core.evaluation.sweep import Sweep, sweep_folds
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows
from knn_core.tasks import MeasureName

_FEWEST_UNSEEN, _MOST_UNSEEN = 1000, 5000
_FAIR_SHARE = 0.9


def sweep_unseen_rows(
    data: Rows, spec: ModelSpec, plan: SplitPlan, k_max: int, *, sample: int, measure: MeasureName | None = None
) -> Sweep | None:
    """By k-fold, scoring only rows that are independent of the first `sample` training rows. None if too few are."""
    split = split_rows(data, replace(plan, scheme="kfold", max_scored=None))
    units = np.arange(data.n_rows) if split.units is None else split.units
    is_unseen = ~np.isin(units, units[split.train[:sample]])
    # Where many rows go with the sample's, those that are left are of the small groups, and no fair sample.
    enough = max(_FEWEST_UNSEEN, _FAIR_SHARE * (len(split.train) - sample))
    if split.splitter.forward or is_unseen[split.train].sum() < enough:
        return None
    # Folds are runs of the training rows, so the sample would fill the first of them.
    dealt = replace(split, train_units=np.random.default_rng(plan.seed).permutation(split.train_units)).folds
    most = math.ceil(min(plan.max_scored or data.n_rows, max(_MOST_UNSEEN, 4 * rows_to_judge_by(data))) / len(dealt))
    folds = [fold._replace(score=fold.score[is_unseen[fold.score]][:most]) for fold in dealt]
    return sweep_folds(split, [fold for fold in folds if len(fold.score)], spec, k_max, measure)
