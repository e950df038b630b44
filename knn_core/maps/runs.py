"""A map's cells as runs of equal pixels, which is far smaller and quick to paint."""

import numpy as np

from knn_core.arrays import Ints, kernel_input
from knn_core.engine.jit import kernel


def run_lengths(cells: Ints) -> tuple[Ints, Ints, Ints]:
    """(starts, lengths, values): the i-th k has the runs from starts[i] to starts[i + 1], row by row."""
    cells = kernel_input(cells, np.uint16)
    counts = len(cells) + (cells[:, 1:] != cells[:, :-1]).sum(axis=0, dtype=np.uint16).sum(axis=0, dtype=np.int64)
    starts = np.concatenate([[0], counts.cumsum()])
    lengths, values = np.empty((2, starts[-1]), np.uint16)
    _fill_runs(cells, starts.copy(), lengths, values)
    return starts, lengths, values


@kernel
def _fill_runs(cells: Ints, next_run: Ints, lengths: Ints, values: Ints) -> None:
    for row in cells:
        for step in range(row.shape[1]):
            begin, run = 0, next_run[step]
            for column in range(1, len(row) + 1):
                if column == len(row) or row[column, step] != row[begin, step]:
                    lengths[run], values[run] = column - begin, row[begin, step]
                    begin, run = column, run + 1
            next_run[step] = run
