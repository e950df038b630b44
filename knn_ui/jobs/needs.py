"""The most memory that a job will take, from the shape of what it is given.

`python -m benchmarks needs` sets these figures against what jobs really take.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from knn_core import SplitPlan
from knn_core.data import Table
from knn_core.data.rows import Rows

# Bytes for each:
_TABLE_CELL = 32  # as a dataset is built and checked
_POINT_CELL = 48  # encoded, centred and laid out for the search, in the folds that run at once
_DATA_CELL = 10  # of rows that a sampled job only passes over
_ROW = 160  # splits, tallies and markers
_NEIGHBOUR = 40  # its index, distance, target and weight

_NAMES_OF_K = "k", "k_max", "reach"
_USUAL_K = 50


def need_of(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> int:
    """In bytes. Reading a file is not foreseen here: the reader tells its need once it knows the file's shape."""
    given = [*args, *kwargs.values()]
    tables = sum(each.n_rows * len(each.columns) * _TABLE_CELL for each in given if isinstance(each, Table))
    if (data := next((each for each in given if isinstance(each, Rows)), None)) is None:
        return tables
    plan = next((each for each in given if isinstance(each, SplitPlan)), SplitPlan())
    named = dict(zip(inspect.signature(function).parameters, args, strict=False)) | dict(kwargs)
    k = max((named[name] for name in _NAMES_OF_K if isinstance(named.get(name), int)), default=_USUAL_K)
    new_rows = sum(each.count(b"\n") for each in given if isinstance(each, bytes))
    return tables + need_of_search(data, plan, k, new_rows)


def need_of_search(data: Rows, plan: SplitPlan, k: int, new_rows: int = 0) -> int:
    scored = min(data.n_rows, plan.max_scored or data.n_rows) + new_rows
    trained = min(data.n_rows, plan.max_train or data.n_rows)
    points = min(data.n_rows + new_rows, trained + scored)
    passing = data.X.size * _DATA_CELL + data.n_rows * _ROW
    return passing + points * data.n_encoded * _POINT_CELL + scored * min(k, trained) * _NEIGHBOUR
