"""Which rows train, which test, and how the training rows fall into folds."""

from knn_core.splits.split import REPEATS, Fold, Split, SplitPlan, sample_for, split_rows

__all__ = ["REPEATS", "Fold", "Split", "SplitPlan", "sample_for", "split_rows"]
