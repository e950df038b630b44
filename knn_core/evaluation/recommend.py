"""One set-up to use, picked from the plain ones, Gower's distance and the learned distances."""

from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from knn_core import progress
from knn_core.data.rows import Rows
from knn_core.engine.blas import one_blas_thread
from knn_core.errors import KnnError
from knn_core.evaluation.setups import GRID_K_MAX, SetupGrid, plain_setups, score_setups, score_the_picking
from knn_core.evaluation.start import starting_point
from knn_core.records import Record
from knn_core.spec import WEIGHTS, Learning, Metric, ModelSpec
from knn_core.splits import Split, SplitPlan, split_rows
from knn_core.tasks import MeasureName, task_of

_INNER_FOLDS, _INNER_ROWS_SCORED = 3, 3000
_NCA_COLUMNS = 100  # with more it is slow, and learns the noise


@dataclass(frozen=True, eq=False, repr=False)
class Recommendation(Record):
    """The winning `spec` and `k`.

    Attributes
    ----------
    score : float
        Its cross-validated score, which winning flatters.
    nested : float or None
        The score when the pick is made afresh inside each fold; None with too few rows, or `nested=False`.
    grid : SetupGrid
        Every set-up that was tried.
    """

    spec: ModelSpec
    k: int
    score: float
    nested: float | None
    grid: SetupGrid

    def best_of_each_kind(self) -> dict[str, tuple[ModelSpec, int, float]]:
        """The best raw, scaled, Gower and learned set-ups, best first."""
        best: dict[str, tuple[ModelSpec, int, float]] = {}
        for entry in self.grid.ranking:
            best.setdefault(_kind_of(entry[0]), entry)
        return best

    def to_frame(self) -> pd.DataFrame:
        """A row for each set-up and k."""
        return self.grid.to_frame()

    def _summary(self) -> str:
        spec, nested = self.spec, "none" if self.nested is None else f"{self.nested:.4f}"
        return f"{spec.scaling}, {spec.metric}, learn={spec.learn}, {spec.weights}, k={self.k}, nested={nested}"


def recommend(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    k_max: int | None = None,
    *,
    measure: MeasureName | None = None,
    nested: bool = True,
) -> Recommendation:
    """Pick a scaling, a distance, a weighting and k by cross-validation, and say what the pick is worth.

    Parameters
    ----------
    data, spec, plan, measure
        As in `sweep_k`. The spec's other fields, such as `balance`, are kept.
    k_max : int, optional
        30; or under balanced votes the k of `starting_point`, if a rare class needs more.
    nested : bool
        Work out the nested score too, which is three quarters of the work.

    Returns
    -------
    Recommendation

    Examples
    --------
    >>> import knn_core as knn
    >>> wine = knn.load_sample("wine")
    >>> best = knn.recommend(wine)
    >>> knn.evaluate(wine, best.spec, k=best.k).accuracy > 0.9
    True
    """
    first_part = 0.3 if nested else 1
    k_max = reach_of_search(data, spec) if k_max is None else k_max
    with progress.stretch(0, first_part), one_blas_thread():
        grid = score_setups(_in_k_folds(data, plan), _candidates(data, spec), k_max, task_of(data).measure(measure))
    with progress.stretch(first_part, 1):
        worth = worth_of_recommending(data, spec, plan, k_max, measure=measure) if nested else None
    return Recommendation(*grid.ranking[0], worth, grid)


@one_blas_thread()
def worth_of_recommending(
    data: Rows, spec: ModelSpec, plan: SplitPlan, k_max: int, *, measure: MeasureName | None = None
) -> float | None:
    """The nested score. None where a fold's rows are too few to be cut into folds again."""
    split = _in_k_folds(data, plan)
    inner = replace(split.plan, folds=_INNER_FOLDS, max_scored=min(plan.max_scored or data.n_rows, _INNER_ROWS_SCORED))
    try:
        return score_the_picking(split, inner, _candidates(data, spec), k_max, task_of(data).measure(measure))
    except KnnError:
        return None


def reach_of_search(data: Rows, spec: ModelSpec) -> int:
    """The largest k that is tried by default."""
    return max(GRID_K_MAX, starting_point(data).k if spec.balance else 0)


def _in_k_folds(data: Rows, plan: SplitPlan) -> Split:
    """Learning a distance for every row that is left out, or five times over, would take minutes."""
    return split_rows(data, replace(plan, scheme="kfold"))


def _candidates(data: Rows, spec: ModelSpec) -> list[ModelSpec]:
    spec = replace(spec, learn="none", scaling="standard")
    others: list[tuple[Learning, Metric]] = [("none", "gower")] if any(data.categories) else []
    if data.n_encoded > 1:
        others += [("weights", "euclidean"), ("weights", "manhattan")]
    if 1 < data.n_encoded <= _NCA_COLUMNS:
        others += [("nca", "euclidean")]
    further = [replace(spec, learn=learn, metric=metric, weights=w) for (learn, metric), w in product(others, WEIGHTS)]
    return plain_setups(data, spec) + further


def _kind_of(spec: ModelSpec) -> str:
    if spec.learns:
        return spec.learn
    return "gower" if spec.metric == "gower" else "raw" if spec.scaling == "none" else "scaled"
