"""A path or bytes into a Table. The format is told from the content, never from the name."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from knn_core.arrays import frozen
from knn_core.columns.categories import categories_of_numbers, read_categories
from knn_core.columns.column import Column, Style
from knn_core.columns.dates import holds_dates
from knn_core.columns.numbers import Marks, evident_mark, read_numbers
from knn_core.columns.table import Table
from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.limits import MAX_ROWS, require_size
from knn_core.phrases import counted, listed, named
from knn_core.reading.arff import is_arff, read_arff
from knn_core.reading.decoding import to_utf8
from knn_core.reading.delimited import read_delimited
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.options import AUTOMATIC, ReadOptions
from knn_core.reading.spelling import ALWAYS_GAPS, DOUBTFUL_GAPS, tidy
from knn_core.reading.stray_rows import without_stray_rows
from knn_core.reading.workbook import is_workbook, read_workbook

Source = str | os.PathLike[str] | bytes
MARK_SAMPLE_CELLS = 4000
CODE_PAGE_NOTE = Finding(
    "encoding",
    "note",
    "The text was read as Western (Windows-1252).",
    "The file does not say which alphabet it uses. If letters look garbled, set the encoding.",
)


def read_table(source: Source, options: ReadOptions = AUTOMATIC, *, name: str | None = None) -> Table:
    name = name or (Path(source).name if isinstance(source, str | os.PathLike) else "data")
    grid, digest = _grid_and_digest(source, options)
    positions = filled_positions(grid)
    if len(positions) < 2:
        raise KnnError(
            "The file has only one column, and k-NN needs a target and at least one feature. "
            "If it should have more, choose its separator."
        )
    headings = [grid.headings[position] if grid.headings else "" for position in positions]
    names, marks = unique_names(headings), find_marks(grid, options.decimal)
    cells = [grid.cells[position] for position in positions]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow lets go of the interpreter
        numbers = list(pool.map(read_numbers, names, cells, [marks] * len(names)))
        nominal = [position in grid.nominal for position in positions]
        columns = tuple(pool.map(partial(_finished, _text_style(numbers)), names, cells, numbers, nominal))
    reading = replace(grid.reading, decimal=marks.decimal) if grid.format == "text" else grid.reading
    digest = xxhash.xxh3_128_hexdigest(f"{digest}{reading!r}{options.decimal}".encode())
    notes = (*grid.notes, *_column_notes(grid, positions, headings, names))
    notes += (CODE_PAGE_NOTE,) if options.encoding is None and reading.encoding == "cp1252" else ()
    return Table(name, digest, columns, frozen(grid.lines), grid, positions, reading, notes)


def _grid_and_digest(source: Source, options: ReadOptions) -> tuple[Grid, str]:
    """The bytes are let go on return, so that the columns can reuse their memory."""
    content = content_of(source)
    return read_grid(content, options), xxhash.xxh3_128_hexdigest(content)


def content_of(source: Source) -> memoryview:
    if isinstance(source, bytes | bytearray | memoryview):
        require_size(len(source))
        return memoryview(bytes(source))
    if not isinstance(source, str | os.PathLike):
        raise KnnError(f"Give a file's path or its bytes, not a {type(source).__name__}.")
    try:
        require_size(size := Path(source).stat().st_size)
        with Path(source).open("rb") as file:
            if not size:  # a pipe states none
                return content_of(file.read())
            content = memoryview(pa.allocate_buffer(size)).cast("B")  # far quicker to fill than fresh bytes
            return content[: file.readinto(content)]
    except OSError as error:
        raise KnnError(f"Cannot open {named([str(source)])}: {error.strerror}. Check the path.") from None


def read_grid(content: memoryview, options: ReadOptions, known: Collection[str] = ()) -> Grid:
    """`known` are the columns of a dataset, where these rows are to be matched with one."""
    if not content:
        raise KnnError("The file is empty. Choose one with a row for each case.")
    if is_workbook(content):
        grid = read_workbook(bytes(content), options, known)
    else:
        text, encoding = to_utf8(content, options.encoding)
        options = replace(options, encoding=encoding)
        grid = read_arff(bytes(text.view), options) if is_arff(text) else read_delimited(text, options, known)
    grid = without_stray_rows(grid, keep_doubtful=bool(known))
    MAX_ROWS.require(len(grid.lines), "The file")
    return grid


def filled_positions(grid: Grid) -> tuple[int, ...]:
    """All columns but those with neither a name nor a value, as a trailing separator makes."""

    def is_filled(position: int) -> bool:
        cells = grid.cells[position]
        if (grid.headings and grid.headings[position].strip()) or cells[0].as_py().strip():
            return True
        return bool(pc.max(pc.binary_length(pc.utf8_trim_whitespace(cells))).as_py())

    return tuple(filter(is_filled, range(len(grid.cells))))


def find_marks(grid: Grid, stated: str | None, usual: str | None = None) -> Marks:
    if grid.decimal is not None:
        return Marks(grid.decimal)
    if stated is not None:
        return Marks(stated, forced=True)
    n_rows = max(2, MARK_SAMPLE_CELLS // len(grid.cells))
    mark = evident_mark(cell for column in grid.cells for cell in column.slice(0, n_rows).to_pylist()) or usual
    if mark is not None or grid.reading.separator == ",":
        return Marks(mark or ".")
    # Nothing settles it, so the one mark in sight is taken for the decimal mark, with a warning.
    commas = any(pc.any(pc.match_substring_regex(c.slice(0, n_rows), r"^\d+,\d+$")).as_py() for c in grid.cells)
    return Marks("," if commas else ".", evident=False)


def _text_style(numbers: list[Column | None]) -> Style:
    """Where number columns write NA for a gap, so do the file's text columns."""
    among_numbers = {text.casefold() for column in numbers if column for text in column.gap_texts}
    return Style(gap_words=ALWAYS_GAPS | (among_numbers & DOUBTFUL_GAPS))


def _finished(style: Style, name: str, cells: pa.ChunkedArray, column: Column | None, nominal: bool) -> Column:
    if column is None or (nominal and column.stray_texts):
        column = read_categories(name, cells, style, doubt_gaps=True)
        column = replace(column, kind="date") if holds_dates(column) else column
    elif nominal:
        column = categories_of_numbers(column)
    frozen(column.values)
    return column


def _column_notes(grid: Grid, positions: tuple[int, ...], headings: list[str], names: tuple[str, ...]) -> list[Finding]:
    notes = []
    if blank := sorted(set(range(1, len(grid.cells) + 1)) - {position + 1 for position in positions}):
        message = f"Dropped {counted(len(blank), 'column')} with no name and no values (number {listed(blank)})."
        notes.append(Finding("blank_columns", "note", message, "A spare separator makes such a column."))
    renamed = tuple(name for name, typed in zip(names, headings, strict=True) if name != tidy(typed))
    if renamed and grid.headings:
        message = f"Blank or repeated column names became {named(renamed)}."
        notes.append(Finding("renamed_columns", "note", message, "Each column needs its own name.", renamed))
    return notes
