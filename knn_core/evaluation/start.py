"""The settings that suit a dataset before anything has been tried."""

from dataclasses import dataclass

from knn_core.data.rows import Rows
from knn_core.spec import K, ModelSpec
from knn_core.splits import SplitPlan
from knn_core.tasks import MeasureName, task_of

UNEQUAL = 4  # the largest class is this many times another
ENOUGH_TO_JUDGE = 30  # rows of that other
MOST_K = 150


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
    # Many neighbours would swamp a class that is too small to judge.
    k = _k_for(counts[rare] / data.n_rows) if len(counts) == len(data.classes) else K
    return StartingPoint(ModelSpec(balance=True), SplitPlan(), "balanced_accuracy", k, rare)


def _k_for(share: float) -> int:
    """A balanced vote goes to the rare class where it has more than its share of the neighbours.

    Of five it seldom has any. Where chance gives it 2.4, it wins with three, which favours neither class.
    A very rare class makes do with fewer.
    """
    ks = [round(expected / share) for expected in (2.4, 1.4, 0.5)]
    return next((k for k in ks if k <= MOST_K), MOST_K)
