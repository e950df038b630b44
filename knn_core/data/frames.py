"""Arrays, lists and DataFrames into a Table or prepared rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import xxhash

from knn_core.arrays import Floats, frozen
from knn_core.choices import Choices, TaskName
from knn_core.columns.categories import read_categories
from knn_core.columns.column import Column, Style
from knn_core.columns.numbers import LARGEST
from knn_core.columns.table import Table
from knn_core.data.build import DEFAULTS, assemble, require_narrow
from knn_core.data.evidence.judge import judge
from knn_core.data.prepared import Prepared
from knn_core.data.roles.guess import Guess
from knn_core.data.roles.target import read_target
from knn_core.errors import KnnError
from knn_core.limits import MAX_COLUMNS, MAX_ROWS
from knn_core.phrases import quoted
from knn_core.reading.grid import unique_names

EXACT = Style(gap_words=frozenset({""}), as_typed=True)  # a program's texts hold no slips of typing
NUMBER_TYPES = ("floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty")


def prepare_arrays(X: Any, y: Any, feature_names: Sequence[str] | None, task: TaskName | None, name: str) -> Prepared:
    frame, labels = _as_frame(X), _as_labels(y)
    if len(labels) != len(frame):
        raise KnnError(f"X has {len(frame):,} rows but y has {len(labels):,}. Give one label for each row.")
    names = unique_names([*_feature_names(X, frame, feature_names), str(labels.name or "y")])
    target = _column(names[-1], labels.astype("str") if pd.api.types.infer_dtype(labels) == "boolean" else labels)
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    matrix = frozen(np.array(frame.to_numpy(np.float64, na_value=np.nan), order="C")) if numeric else None
    if matrix is None:
        features = [_column(title, frame.iloc[:, at]) for at, title in enumerate(names[:-1])]
    else:
        _require_finite(matrix, "X")
        features = [Column(title, "number", matrix[:, at]) for at, title in enumerate(names[:-1])]
    require_narrow(features, DEFAULTS)
    table = table_of(name, [*features, target], matrix)
    choices = Choices(task=task)
    labelling = read_target(table, len(features), choices)
    columns = [*features, labelling.column]
    if target.n_gaps:
        columns, matrix = [column.keeping(~np.isnan(target.values)) for column in columns], None
    judgement = judge([], columns[:-1], columns[-1], {}, choices)
    given = Guess(target.name, "It was given as y.")
    return assemble(table, choices, labelling, given, columns, columns[:-1], {}, judgement, matrix)


def table_of(name: str, columns: list[Column], matrix: Floats | None = None) -> Table:
    """The last column is the target. `matrix` holds the others side by side, where that is at hand."""
    digest = xxhash.xxh3_128(repr([(column.name, column.labels) for column in columns]).encode())
    for values in [column.values for column in columns] if matrix is None else [matrix, columns[-1].values]:
        digest.update(np.ascontiguousarray(values).data)
    lines = np.arange(1, len(columns[0].values) + 1)
    return Table(name, digest.hexdigest(), tuple(columns), lines, stated_target=columns[-1].name)


def text_cells(series: pd.Series) -> pa.ChunkedArray:
    series = series.astype(np.float64) if series.dtype.kind == "f" else series
    series = series if series.dtype.kind in "iuf" else series.astype("str")
    cells = pa.table({"cells": pa.array(series, from_pandas=True)}).column(0)
    return cells.cast(pa.string()).fill_null("")


def _as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        X = X.toarray() if hasattr(X, "toarray") else X
        try:
            array = np.asarray(X)
        except ValueError:
            raise KnnError("The rows of X differ in length. Give every row the same features.") from None
        if array.ndim != 2:
            raise KnnError(f"X must have the shape (rows, features), not {array.shape}.")
        # NumPy turns a list that mixes numbers and text into text throughout.
        X = pd.DataFrame(np.array(X, dtype=object) if array.dtype.kind == "U" else array, copy=False)
    if X.empty:
        raise KnnError(f"X is empty: its shape is {X.shape}. Give at least two rows and one feature.")
    MAX_ROWS.require(X.shape[0], "X")
    MAX_COLUMNS.require(X.shape[1], "X")
    return X.infer_objects()


def _as_labels(y: Any) -> pd.Series:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, pd.Series):
        return y
    array = y if isinstance(y, np.ndarray) else np.array(y, dtype=object)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise KnnError(f"y must hold one label for each row, but its shape is {array.shape}.")
    return pd.Series(array.ravel()).infer_objects()


def _feature_names(X: Any, frame: pd.DataFrame, given: Sequence[str] | None) -> list[str]:
    if given is None:
        default = [f"x{number}" for number in range(1, frame.shape[1] + 1)]
        return list(map(str, X.columns)) if isinstance(X, pd.DataFrame) else default
    if len(given) != frame.shape[1]:
        raise KnnError(f"X has {frame.shape[1]} features but {len(given)} names. Give one name for each.")
    return list(map(str, given))


def _column(name: str, series: pd.Series) -> Column:
    if pd.api.types.is_complex_dtype(series.dtype):
        raise KnnError(f"{quoted(name)} holds complex numbers. Give real ones.")
    if pd.api.types.is_datetime64_any_dtype(series.dtype):
        days = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
        return Column(name, "date", days.to_numpy(np.float64, na_value=np.nan))
    if isinstance(series.dtype, pd.CategoricalDtype) or pd.api.types.infer_dtype(series) not in NUMBER_TYPES:
        return read_categories(name, text_cells(series), EXACT)
    values = np.array(series.to_numpy(np.float64, na_value=np.nan))
    _require_finite(values, quoted(name))
    return Column(name, "number", values)


def _require_finite(values: Floats, subject: str) -> None:
    if np.fmax.reduce(values, axis=None) > LARGEST or np.fmin.reduce(values, axis=None) < -LARGEST:
        raise KnnError(f"{subject} holds infinity or a number too large to square. Write NaN for a gap.")
