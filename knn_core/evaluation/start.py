"""The settings that suit a dataset before anything has been tried."""

import math
from dataclasses import dataclass

from knn_core.data.rows import Rows
from knn_core.spec import K_MAX, K, ModelSpec
from knn_core.splits import SplitPlan
from knn_core.tasks import MeasureName, task_of

UNEQUAL = 4  # the largest class is this many times another
ENOUGH_TO_JUDGE = 30  # rows of that other
MOST_K = 200


@dataclass(frozen=True)
class StartingPoint:
    spec: ModelSpec
    plan: SplitPlan
    measure: MeasureName
    k: int
    rare: str | None = None  # the class for whose sake votes are balanced


def starting_point(data: Rows) -> StartingPoint:
    """What the app opens with. Where classes are very unequal: balanced votes, balanced accuracy and a larger k.

    Parameters
    ----------
    data : Dataset

    Returns
    -------
    StartingPoint
        With `spec`, `plan`, `measure` and `k`.

    Examples
    --------
    >>> import knn_core as knn
    >>> knn.starting_point(knn.load_sample("wine")).measure
    'accuracy'
    """
    counts = {name: rows for name, rows in data.class_counts.items() if rows >= ENOUGH_TO_JUDGE}
    if not counts or max(counts.values()) < UNEQUAL * min(counts.values()):
        return StartingPoint(ModelSpec(), SplitPlan(), task_of(data).measure().name, K)
    rare = min(counts, key=counts.__getitem__)
    return StartingPoint(
        ModelSpec(balance=True), SplitPlan(), "balanced_accuracy", _k_for(counts[rare] / data.n_rows), rare
    )


def _k_for(share: float) -> int:
    """A balanced vote goes to the rare class where it has more than its share of the k neighbours.

    Among five it seldom has any. So k is just short of the number among which chance gives it two, or else one.
    """
    votes = 2 if 2 / share <= K_MAX else 1
    return min(math.floor(0.9 * votes / share), MOST_K)
