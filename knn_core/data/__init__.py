"""Files into datasets: reading, column kinds, the check-up, samples and rows to predict."""

from knn_core.data.build import build_dataset, load_dataset
from knn_core.data.checkup import dominant_feature
from knn_core.data.choices import KINDS, Choices
from knn_core.data.dataset import Dataset
from knn_core.data.findings import Finding, Fix, FixableError
from knn_core.data.limits import MAX_CLASSES, MAX_COLUMNS, MAX_MB, MAX_ROWS
from knn_core.data.new_rows import NewRows, read_new_rows, row_from_values, typical_row
from knn_core.data.options import DECIMALS, ENCODINGS, SEPARATORS, ReadOptions
from knn_core.data.reading import read_table
from knn_core.data.samples import SAMPLES, Sample, load_sample, sample_table
from knn_core.data.table import Table
from knn_core.data.target import guess_target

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
    "Sample",
    "Table",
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
