"""What a user takes away: code that repeats an experiment, and tables for a spreadsheet."""

from knn_core.export.code import bundle, notebook, script
from knn_core.export.spreadsheet import predictions_csv, to_csv
from knn_core.export.tidy import tidy_table

__all__ = ["bundle", "notebook", "predictions_csv", "script", "tidy_table", "to_csv"]
