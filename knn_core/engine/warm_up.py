"""Loads or compiles the kernels of every way to search, even those that only large data would choose."""

import numpy as np

from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.pruned import PrunedSearch
from knn_core.engine.search import nearest
from knn_core.engine.shadows import Projection
from knn_core.engine.tree import Tree


def search_every_way() -> None:
    rows, answer = np.eye(3), (np.empty((3, 1), np.int64), np.empty((3, 1)))
    nearest(rows, rows, 1, "cosine")
    nearest(CodedRows(np.ones((3, 1)), np.arange(3)[:, None], np.zeros(3, int), 0, np.zeros(3)), rows, 1)
    Tree(rows).search(rows, 2.0, *answer)
    PrunedSearch(rows, Projection(rows[0], rows[:, :1])).search(rows, *answer)
