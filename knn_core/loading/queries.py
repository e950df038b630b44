"""Rows that a program asks about, checked against the features that a model knows."""

from typing import Any

import numpy as np
import pandas as pd

from knn_core.arrays import Floats
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.loading.dataset import Dataset
from knn_core.loading.new_rows import NewRows, read_new_rows
from knn_core.phrases import counted, named


def as_queries(data: Rows, X: Any) -> Floats:
    """(rows, features) in the data's coding. Named columns match by name; an array must be coded already."""
    X = X.to_frame().T if isinstance(X, pd.Series) else X
    if isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex):
        rows = read_new_rows(data, X.infer_objects()) if isinstance(data, Dataset) else None
        absent = [name for name in data.features if name not in X.columns]
        if absent and not (rows and rows.pairing.by_name):
            raise KnnError(f"The rows lack {named(absent, 20)}. Add or rename those columns.")
        X = rows or X[list(data.features)]
    X = X.X if isinstance(X, NewRows) else X.toarray() if hasattr(X, "toarray") else X
    try:
        queries = np.atleast_2d(np.asarray(X, dtype=np.float64))
    except (TypeError, ValueError):
        raise KnnError("An array of rows must hold numbers. For text, give a DataFrame with named columns.") from None
    if queries.ndim != 2 or queries.shape[1] != len(data.features):
        raise KnnError(
            f"The model has {counted(len(data.features), 'feature')}, but the rows have the shape {queries.shape}. "
            f"Give a DataFrame with named columns, or these in this order: {named(data.features, 20)}."
        )
    return queries
