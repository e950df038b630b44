"""Fresh rows from the truth behind a simulated dataset. They are neither training nor test rows."""

from dataclasses import replace

import numpy as np

from knn_core.arrays import Floats, Targets
from knn_core.data.rows import Rows
from knn_core.data.truth import Truth
from knn_core.errors import KnnError
from knn_core.evaluation.trials import cross_validate
from knn_core.limits import will_need
from knn_core.loading.dataset import Dataset
from knn_core.spec import ModelSpec
from knn_core.splits import Fold, SplitPlan, split_rows
from knn_core.tasks import Classification, MeasureName, task_of

FRESH_ROWS = 5000
BYTES_A_CELL = 64  # drawn, joined, encoded and laid out for the search


def truth_of(data: Rows) -> Truth:
    if not isinstance(data, Dataset) or data.truth is None:
        raise KnnError("This needs data whose truth is known. Draw some with simulate().")
    return data.truth


def rows_like(data: Rows, *parts: tuple[Floats, Targets]) -> Rows:
    """Those pairs of X and y, one after another, under the data's names."""
    X, y = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    names = {name: getattr(data, name) for name in ("features", "categories", "target", "classes")}
    return Rows(X=X, y=y, lines=np.arange(len(y)), **names)


def with_interest_fixed(data: Rows, spec: ModelSpec) -> ModelSpec:
    """Among other rows, another class could be the rarest."""
    task = task_of(data, spec)
    return replace(spec, interest=data.classes[task.interest]) if isinstance(task, Classification) else spec


def true_scores(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, k_max: int, *, measure: MeasureName | None = None
) -> Floats:
    """(ks,) how the model of all the training rows scores on many fresh ones."""
    train = split_rows(data, plan).train
    will_need(FRESH_ROWS * (len(data.features) * BYTES_A_CELL + k_max * 16))
    both = rows_like(data, (data.X[train], data.y[train]), truth_of(data).draw(FRESH_ROWS, (0, 1)))
    fold, judge = Fold(both.lines[: len(train)], both.lines[len(train) :]), task_of(data).measure(measure)
    return cross_validate(both, with_interest_fixed(data, spec), [fold], k_max, judge).mean(judge)
