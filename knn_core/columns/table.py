"""A file, read once: every column with its kind, and no decision yet about target or features."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

from knn_core.arrays import Ints
from knn_core.columns.column import Column
from knn_core.findings import Finding
from knn_core.reading.grid import Grid
from knn_core.reading.options import AUTOMATIC, ReadOptions


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    digest: str  # of the whole content, and of how it was read
    columns: tuple[Column, ...]
    lines: Ints
    grid: Grid | None = None  # the cells as typed; None for data that never was text
    positions: tuple[int, ...] = ()  # of each column in the grid
    reading: ReadOptions = AUTOMATIC
    notes: tuple[Finding, ...] = ()
    sample: str | None = None  # the key of a bundled sample
    stated_target: str | None = None
    truth: Any = None  # what a simulated table was drawn from

    @property
    def n_rows(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.grid.sheets if self.grid else ()

    @property
    def format(self) -> str:
        return self.grid.format if self.grid else "frame"

    @property
    def has_header(self) -> bool:
        return self.grid is None or self.grid.headings is not None

    def cells_at(self, position: int) -> pa.ChunkedArray | None:
        return self.grid.cells[self.positions[position]] if self.grid else None

    def preview(self, n: int = 20) -> pd.DataFrame:
        """The first rows as typed, to look at when no dataset can be built from them."""
        shown = {}
        for position, column in enumerate(self.columns):
            cells = self.cells_at(position)
            shown[column.name] = column.shown(slice(n)) if cells is None else cells.slice(0, n).to_pylist()
        return pd.DataFrame(shown, index=pd.Index(self.lines[:n], name="line"))

    def __repr__(self) -> str:
        return f"Table({self.name!r}: {self.n_rows:,} rows, {len(self.columns):,} columns)"
