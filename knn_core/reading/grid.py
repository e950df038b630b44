"""A file's cells as text, column by column, before anything is known about their kinds."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pyarrow as pa

from knn_core.arrays import Bools, Ints
from knn_core.findings import Finding
from knn_core.phrases import on_lines
from knn_core.reading.dialect import Record
from knn_core.reading.header import Layout
from knn_core.reading.options import ReadOptions
from knn_core.reading.spelling import tidy

HEAD_ROWS = 200
CELLS_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class Grid:
    format: str  # "text", "workbook", "arff" or "frame"
    reading: ReadOptions
    headings: tuple[str, ...] | None  # as typed, one a column; None without a header
    cells: tuple[pa.ChunkedArray, ...]  # strings, never null
    lines: Ints
    lengths: Ints | None = None  # cells on each line, negative where one overflows; None if all are regular
    notes: tuple[Finding, ...] = ()
    sheets: tuple[str, ...] = ()
    decimal: str | None = None  # the mark that true numbers were spelled with, where the file has such
    nominal: Mapping[int, frozenset[str]] = field(default_factory=dict)  # the values that ARFF declares, by position

    def keeping(self, rows: Bools, *notes: Finding) -> "Grid":
        mask = pa.array(rows)
        return replace(
            self,
            cells=tuple(column.filter(mask) for column in self.cells),
            lines=self.lines[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
            notes=(*self.notes, *notes),
        )


def text_array(cells: Sequence[str]) -> pa.Array:
    return pa.array(cells, pa.string())


def gather(
    rows: Iterable[Record], width: int, to_text: Callable[[Sequence[str]], pa.Array] = text_array, separator: str = ""
) -> tuple[tuple[pa.ChunkedArray, ...], Ints, Ints]:
    """Rows into columns, lines and lengths; in batches, since Python strings take ten times the room.

    With a `separator`, the cells that overflow a row stay in its last one.
    """
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    lengths: list[int] = []
    remaining = iter(rows)
    while batch := list(islice(remaining, max(200, CELLS_PER_BATCH // width))):
        lines += [row.line for row in batch]
        lengths += [_length(row.cells, width) for row in batch]
        even = [cells if len(cells) == width else _evened(cells, width, separator) for _, cells in batch]
        for chunk, cells in zip(chunks, zip(*even, strict=True), strict=True):
            chunk.append(to_text(cells))
    columns = tuple(pa.chunked_array(chunk, pa.string()) for chunk in chunks)
    return columns, np.array(lines, dtype=np.int64), np.array(lengths, dtype=np.int64)


def _evened(cells: list[str], width: int, separator: str) -> list[str]:
    if separator and _length(cells, width) < 0:
        return [*cells[: width - 1], separator.join(cells[width - 1 :])]
    return (cells + [""] * width)[:width]


def _length(cells: list[str], width: int) -> int:
    overflows = len(cells) > width and any(cell.strip() for cell in cells[width:])
    return -len(cells) if overflows else min(len(cells), width)


def layout_notes(layout: Layout) -> tuple[Finding, ...]:
    if not layout.skipped:
        return ()
    message = f"Skipped {on_lines(layout.skipped)} at the top of the file."
    reason = "Titles, export details, units and second header rows are not data. The header line can be set."
    return (Finding("skipped_top", "note", message, reason),)


def unique_names(headings: Sequence[str]) -> tuple[str, ...]:
    """Blank names become “column 3”; a second “size” becomes “size (2)”."""
    names = [tidy(heading) or f"column {position}" for position, heading in enumerate(headings, 1)]
    taken, seen = set(names), Counter[str]()
    for position, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[position] = f"{name} ({seen[name]})"
            taken.add(names[position])
    return tuple(names)
