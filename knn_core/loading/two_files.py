"""A training file and a test file as one file, with a column that says which rows are which."""

from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.csv

from knn_core.choices import Choices
from knn_core.columns.table import Table
from knn_core.errors import KnnError
from knn_core.phrases import named, quoted
from knn_core.reading.grid import unique_names
from knn_core.reading.options import ReadOptions

PART, TRAIN, TEST = "part", "train", "test"


@dataclass(frozen=True)
class Joined:
    """One CSV file, how to read it, and the choices that make the second file's rows the test."""

    content: bytes
    options: ReadOptions
    choices: Choices


def join_files(train: Table, test: Table, choices: Choices) -> Joined:
    """Cells stay as typed. Columns pair by name, or by position where a file has no header."""
    if train.grid is None or test.grid is None:
        raise KnnError("A test file can only be added to a file of your own.")
    if (train.reading.decimal or ".") != (test.reading.decimal or "."):
        raise KnnError("The two files use different decimal marks. Save them alike.")
    part = unique_names([*train.names, PART])[-1]
    columns = [
        pa.chunked_array([*_cells(train, at).chunks, *_cells(test, other).chunks], pa.string())
        for at, other in enumerate(_positions_in(test, train, choices))
    ]
    columns.append(pa.chunked_array([pa.repeat(TRAIN, train.n_rows), pa.repeat(TEST, test.n_rows)]))
    sink = pa.BufferOutputStream()
    header = pyarrow.csv.WriteOptions(include_header=train.has_header)
    pyarrow.csv.write_csv(pa.table(columns, names=[*train.names, part]), sink, header)
    for column in train.columns:
        if column.kind == "category" and column.style.numeric and column.name not in dict(choices.kinds):
            choices = choices.with_kind(column.name, "category")  # declared so by a format that CSV cannot follow
    part = part if train.has_header else f"column {len(columns)}"
    options = ReadOptions("utf-8", ",", train.reading.decimal, int(train.has_header))
    return Joined(sink.getvalue().to_pybytes(), options, replace(choices.with_test_rows(), test_where=(part, TEST)))


def _positions_in(test: Table, train: Table, choices: Choices) -> list[int]:
    if not (train.has_header and test.has_header):
        if len(test.names) != len(train.names):
            raise KnnError(
                f"The test file has {len(test.names)} columns and the training file {len(train.names)}. "
                "With no header to pair them by, they must have the same."
            )
        return list(range(len(train.names)))
    if choices.target is not None and choices.target not in test.names:
        raise KnnError(
            f"The test file has no column {quoted(choices.target)}, so it cannot be scored. "
            "Its rows can be predicted instead."
        )
    if absent := [name for name in train.names if name not in test.names]:
        raise KnnError(f"The test file has no column {named(absent)}. It needs the training file's columns.")
    return [test.names.index(name) for name in train.names]


def _cells(table: Table, position: int) -> pa.ChunkedArray:
    cells = table.cells_at(position)
    assert cells is not None
    return cells
