"""Files within every limit on one file, each made to cost the most memory in its own way."""

import io
from collections.abc import Callable

import numpy as np
import openpyxl
import pandas as pd

from benchmarks.timing import as_csv, synthetic


def _with_target(cells: np.ndarray, classes: int = 3) -> bytes:
    frame = pd.DataFrame(cells).add_prefix("x")
    labels = np.random.default_rng(1).integers(classes, size=len(cells))
    return as_csv(frame.assign(label=[f"c{each}" for each in labels])).replace(b'"', b"")


def categories(rows: int, columns: int, values: int = 190) -> bytes:
    words = np.array([f"v{each}" for each in range(values)])
    return _with_target(words[np.random.default_rng(0).integers(values, size=(rows, columns))])


def digits(rows: int, columns: int, classes: int = 3) -> bytes:
    """Two bytes a cell: the most cells that a file of its size can have."""
    return _with_target(np.random.default_rng(0).integers(10, size=(rows, columns), dtype=np.int8), classes)


def ragged() -> bytes:
    return digits(300, 1500) + b"1,2\n" * 100_000


def far_cell() -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for values in [("x", "y", "label"), *((row % 7, row % 11, "ab"[row % 2]) for row in range(100))]:
        book.active.append(values)
    book.active.cell(row=60_000, column=90, value="stray")
    book.save(file)
    return file.getvalue()


WORST: dict[str, Callable[[], bytes]] = {
    "200,000 × 10 texts of 190 values": lambda: categories(200_000, 10),
    "20,000 × 10 texts of 190 values": lambda: categories(20_000, 10),
    "10,000 × 500 texts of 4 values": lambda: categories(10_000, 500, 4),
    "wide: 3,000 × 2,000 digits": lambda: digits(3000, 2000),
    "tall: 1,000,000 × 8 digits, 100 classes": lambda: digits(1_000_000, 8, 100),
    "100,000 × 20 numbers": lambda: as_csv(synthetic(100_000, 20).to_frame()),
    "large: 95,000 × 1,000 digits": lambda: digits(95_000, 1000),
    "short rows under a wide header": ragged,
    "a workbook with a far cell": far_cell,
}
