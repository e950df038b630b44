"""Where datasets come from: files, arrays, samples and simulations; and the rows to predict."""

from knn_core.loading.dataset import Dataset, build_dataset
from knn_core.loading.files import UnsureTargetWarning, load_dataset
from knn_core.loading.new_rows import NewRows, read_new_rows, row_from_values, typical_row
from knn_core.loading.samples import SAMPLES, Sample, load_sample, sample_table

__all__ = [
    "SAMPLES",
    "Dataset",
    "NewRows",
    "Sample",
    "UnsureTargetWarning",
    "build_dataset",
    "load_dataset",
    "load_sample",
    "read_new_rows",
    "row_from_values",
    "sample_table",
    "typical_row",
]
