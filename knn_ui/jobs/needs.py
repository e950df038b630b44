"""The most memory that a job will take, from the shape of what it is given.

`python -m benchmarks needs` sets these figures against what jobs really take.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from knn_core import ModelSpec, SplitPlan, split_rows
from knn_core.data import Table
from knn_core.data.rows import Rows
from knn_core.spaces.encoder import MOST_PLAIN_CELLS, stays_coded
from knn_core.splits import findings_under

Job = TypeVar("Job", bound=Callable[..., Any])

# Bytes for each:
FILE_BYTE = 3  # to begin with: the reader asks for more once it knows the file's shape
_TABLE_CELL = 22  # as a dataset is built and checked
_POINT_CELL = 40  # encoded, centred and laid out for the search, in the folds that run at once
_DATA_CELL = 10  # of rows that a job only passes over
_ROW = 160  # splits, tallies and markers
_NEIGHBOUR = 40  # its index, distance, target and weight

_NAMES_OF_K = "k", "k_max", "reach"
_searching_nothing: set[Callable[..., Any]] = {split_rows, findings_under}


def searches_nothing(function: Job) -> Job:
    """Marks a job that takes a spec or a plan, yet neither encodes the rows nor searches them."""
    _searching_nothing.add(function)
    return function


def searches(function: Callable[..., Any]) -> bool:
    return function not in _searching_nothing


def need_of(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> int:
    """In bytes. It goes by the arguments' types, and by the names `file_size`, `k`, `k_max` and `reach`."""
    given = [*args, *kwargs.values()]
    named = dict(zip(inspect.signature(function).parameters, args, strict=False)) | dict(kwargs)
    files = [each for each in given if isinstance(each, bytes)]
    need = FILE_BYTE * (sum(map(len, files)) + int(named.get("file_size", 0)))
    need += sum(need_to_build(each) for each in given if isinstance(each, Table))
    if (data := next((each for each in given if isinstance(each, Rows)), None)) is None:
        return need
    need += data.X.size * _DATA_CELL + data.n_rows * _ROW
    plans = [plan for each in given if isinstance(plan := getattr(each, "plan", each), SplitPlan)]
    if not searches(function) or not (plans or any(isinstance(each, ModelSpec) for each in given)):
        return need
    k = max((named[name] for name in _NAMES_OF_K if isinstance(named.get(name), int)), default=1)
    return need + _need_to_search(data, plans[0] if plans else SplitPlan(), k, sum(each.count(b"\n") for each in files))


def need_to_build(table: Table) -> int:
    return table.n_rows * (len(table.columns) * _TABLE_CELL + _ROW)


def _need_to_search(data: Rows, plan: SplitPlan, k: int, new_rows: int) -> int:
    scored = min(data.n_rows, plan.max_scored or data.n_rows) + new_rows
    trained = min(data.n_rows, plan.max_train or data.n_rows)
    points = min(data.n_rows + new_rows, trained + scored)
    # Codes ask for more themselves, if they have to be laid out. A fold holds half the rows at least.
    features, columns = len(data.features), data.n_encoded
    cells = points * columns
    if stays_coded(trained // 2, features, columns):
        cells = points * features + MOST_PLAIN_CELLS
    return cells * _POINT_CELL + scored * min(k, trained) * _NEIGHBOUR
