"""Tables into rows: what each column is for, and how the rows depend on each other."""

from knn_core.choices import KINDS, Choices
from knn_core.columns.read_table import read_table
from knn_core.columns.table import Table
from knn_core.data.roles.guess import guess_target
from knn_core.data.rows import Rows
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
    "SEPARATORS",
    "Choices",
    "Finding",
    "Fix",
    "FixableError",
    "ReadOptions",
    "Rows",
    "Table",
    "guess_target",
    "read_table",
]
