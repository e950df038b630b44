"""Which rows train, which test, and how the training rows fall into folds."""

from knn_core.splits.findings import findings_under
from knn_core.splits.plan import REPEATS, SCHEMES, SplitPlan
from knn_core.splits.split import Fold, Split, sample_for, split_rows
from knn_core.splits.splitters import SPLITTERS, Splitter

__all__ = [
    "REPEATS",
    "SCHEMES",
    "SPLITTERS",
    "Fold",
    "Split",
    "SplitPlan",
    "Splitter",
    "findings_under",
    "sample_for",
    "split_rows",
]
