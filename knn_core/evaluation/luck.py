"""How much a result depends on which rows happened to be held out."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.evaluation.fresh import with_interest_fixed
from knn_core.evaluation.sweep import sweep_folds
from knn_core.evaluation.verdict import evaluate
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import SplitPlan, sample_for, split_rows
from knn_core.tasks import MeasureName


@dataclass(frozen=True, eq=False, repr=False)
class SplitLuck(Record):
    """Every array has an entry for each seed."""

    seeds: Ints
    best_ks: Ints
    cv_scores: Floats
    test_scores: Floats  # at each seed's own best k
    test_scores_at_1: Floats

    def to_frame(self) -> pd.DataFrame:
        """A row for each seed."""
        scores = {"cv": self.cv_scores, "test": self.test_scores, "test_at_k_1": self.test_scores_at_1}
        return pd.DataFrame({"seed": self.seeds, "best_k": self.best_ks, **scores})

    def _summary(self) -> str:
        return f"{len(self.seeds)} seeds, test {self.test_scores.min():.4f} to {self.test_scores.max():.4f}"


def split_luck(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int = K_MAX,
    *,
    seeds: int = 30,
    measure: MeasureName | None = None,
) -> SplitLuck:
    """Choose k and test it, afresh for each of several seeds.

    Parameters
    ----------
    data, spec, plan, k_max, measure
        As in `sweep_k`.
    seeds : int
        How many, counting up from the plan's.

    Returns
    -------
    SplitLuck
        With `best_ks`, `cv_scores` and `test_scores`, each of shape (seeds,).
    """
    if seeds < 1:
        raise KnnError("Split luck needs at least one seed.")
    data, rows = sample_for(data, plan), []
    for seed in progress.steps([(plan.seed + turn) % 2**31 for turn in range(seeds)]):
        split = split_rows(data, replace(plan, seed=seed))
        sweep = sweep_folds(split, split.folds, spec, k_max, measure)
        tested = sweep_folds(split, [split.test_fold], spec, sweep.best_k, measure).scores
        rows.append((seed, sweep.best_k, sweep.best_score, tested[-1], tested[0]))
    return SplitLuck(*(frozen(np.array(column)) for column in zip(*rows, strict=True)))


def luck_within_training_rows(
    data: Rows, spec: ModelSpec, plan: SplitPlan, k_max: int, *, seeds: int, measure: MeasureName | None = None
) -> SplitLuck:
    """The same, with the training rows standing in for all the data, so that no test row is seen."""
    train = split_rows(data, replace(plan, max_train=None)).train
    inner = data.take(np.sort(train)).changed(tested=None)
    return split_luck(inner, with_interest_fixed(data, spec), plan, k_max, seeds=seeds, measure=measure)


def evaluate_over_seeds(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int, seeds: int) -> pd.DataFrame:
    """The test rows' votes for each of the seeds 0, 1, ..."""
    rows = []
    for seed in progress.steps(range(seeds)):
        result = evaluate(data, spec, replace(plan, seed=seed), k)
        shares = result.votes.shares
        unanimous = int((shares[result.predictions != result.truth] == 1).sum())
        rows.append((result.accuracy, shares.mean(), result.total - result.right, unanimous))
    return pd.DataFrame(rows, columns=["accuracy", "vote_share", "wrong", "wrong_and_unanimous"])
