"""What a user takes away: code that repeats an experiment, and tables for a spreadsheet."""

from knn_core.export.spreadsheet import predictions_csv, to_csv

__all__ = ["predictions_csv", "to_csv"]
