"""Files into datasets: reading, column kinds, the check-up, samples and rows to predict."""

from knn_core.checkup.checks import dominant_feature
from knn_core.choices import KINDS, Choices
from knn_core.columns.read_table import read_table
from knn_core.columns.table import Table
from knn_core.data.build import build_dataset
from knn_core.data.dataset import Dataset
from knn_core.data.guess import guess_target
from knn_core.data.loading import UnsureTargetWarning, load_dataset
from knn_core.data.new_rows import NewRows, read_new_rows, row_from_values, typical_row
from knn_core.data.rows import Rows
from knn_core.data.samples import SAMPLES, Sample, load_sample, sample_table
from knn_core.findings import Finding, Fix, FixableError
from knn_core.limits import MAX_CLASSES, MAX_COLUMNS, MAX_MB, MAX_ROWS
from knn_core.reading.options import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions

__all__ = [
    "DECIMALS",
    "ENCODINGS",
    "KINDS",
    "MAX_CLASSES",
    "MAX_COLUMNS",
    "MAX_MB",
    "MAX_ROWS",
    "SAMPLES",
    "SEPARATORS",
    "Choices",
    "Dataset",
    "Finding",
    "Fix",
    "FixableError",
    "NewRows",
    "ReadOptions",
    "Rows",
    "Sample",
    "Table",
    "UnsureTargetWarning",
    "build_dataset",
    "dominant_feature",
    "guess_target",
    "load_dataset",
    "load_sample",
    "read_new_rows",
    "read_table",
    "row_from_values",
    "sample_table",
    "typical_row",
]
