"""How long a prediction takes as the training rows grow."""

import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from knn_core import progress
from knn_core.arrays import Floats, Ints
from knn_core.data.rows import Rows
from knn_core.evaluation.fresh import BYTES_A_CELL, rows_like, truth_of
from knn_core.limits import will_need
from knn_core.model import Model, fit_model
from knn_core.spec import ModelSpec
from knn_core.splits import SplitPlan, split_rows

_FRESH_ROWS, _TURNS = 10_000, 3
_MOST_CELLS = 4_000_000  # that a plain look reads in one timing


def prediction_times(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> pd.DataFrame:
    """Measured here and now: the time to find a row's neighbours, by a plain look at every row and by the search."""
    return _times(fit_model(data, spec, split_rows(data, plan).train[:50_000]), k)


def fresh_prediction_times(data: Rows, spec: ModelSpec, plan: SplitPlan, k: int) -> pd.DataFrame:
    """The same for simulated data, on more rows than it has."""
    will_need(_FRESH_ROWS * len(data.features) * BYTES_A_CELL)
    drawn = rows_like(data, truth_of(data).draw(_FRESH_ROWS, (plan.seed, 6)))
    return _times(fit_model(drawn, spec, drawn.lines), k)


def _times(model: Model, k: int) -> pd.DataFrame:
    train = model.train[: max(k, _MOST_CELLS // model.train.shape[1])]
    queries, k, laid_out = train[np.arange(500) % len(train)], min(k, len(train)), np.asarray(train)
    few = np.asarray(queries[: np.clip(_MOST_CELLS // laid_out.size, 1, 20)])
    sizes = np.unique(np.linspace(0, len(train), 6)[1:].astype(int).clip(k))

    indexes = [model.space.index(train[:size]) for size in sizes]
    for index in indexes:
        index.prepare(k)
    jobs: list[Callable[[], object]] = [partial(_look_at_every_row, model, laid_out[:size], few, k) for size in sizes]
    jobs += [partial(index.search, queries, k) for index in indexes]
    # The sizes take turns, so that a busy moment on the server spoils no one of them for good.
    turns = [[min(timeit.repeat(job, number=1, repeat=2)) for job in jobs] for _ in progress.steps(range(_TURNS))]
    plain, searched = np.min(turns, axis=0).reshape(2, -1) * 1e6
    times = {"every_row_microseconds": plain / len(few), "search_microseconds": searched / len(queries)}
    return pd.DataFrame({"training_rows": sizes, **times})


def _look_at_every_row(model: Model, train: Floats, queries: Floats, k: int) -> Ints:
    metric = model.space.metric
    power = {"p": model.spec.p} if metric == "minkowski" else {}
    return cdist(queries, train, "cityblock" if metric == "manhattan" else metric, **power).argpartition(k - 1)[:, :k]
