"""How long a prediction takes as the training rows grow."""

import timeit
from functools import partial

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.data.rows import Rows
from knn_core.evaluation.fresh import BYTES_A_CELL, rows_like, truth_of
from knn_core.limits import will_need
from knn_core.model import Model, fit_model
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows

_FRESH_ROWS, _TURNS = 10_000, 3


def prediction_times(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> pd.DataFrame:
    """Measured here and now: the time to find neighbours for 500 rows, against the number of training rows."""
    return _times(fit_model(data, spec, split_rows(data, plan).train[:50_000]), k)


def fresh_prediction_times(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> pd.DataFrame:
    """The same for simulated data, on more rows than it has."""
    will_need(_FRESH_ROWS * len(data.features) * BYTES_A_CELL)
    drawn = rows_like(data, truth_of(data).draw(_FRESH_ROWS, (plan.seed, 6)))
    return _times(fit_model(drawn, spec, drawn.lines), k)


def _times(model: Model, k: int) -> pd.DataFrame:
    queries, k = model.train[np.arange(500) % len(model.train)], min(k, len(model.train))
    sizes = np.unique(np.linspace(0, len(model.train), 6)[1:].astype(int).clip(k))

    indexes = [model.space.index(model.train[:size]) for size in sizes]
    for index in indexes:
        index.prepare(k)
    # The sizes take turns, so that a busy moment on the server spoils no one of them for good.
    turns = [
        [min(timeit.repeat(partial(index.search, queries, k), number=1, repeat=2)) for index in indexes]
        for _ in progress.steps(range(_TURNS))
    ]
    best = np.min(turns, axis=0)
    return pd.DataFrame({"training_rows": sizes, "microseconds_a_row": best / len(queries) * 1e6})
