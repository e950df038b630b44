"""What a user takes away: code that repeats an experiment, and tables for a spreadsheet."""

from knn_core.export.notebook import notebook
from knn_core.export.script import script
from knn_core.export.spreadsheet import predictions_csv, to_csv

__all__ = ["notebook", "predictions_csv", "script", "to_csv"]
