"""A path or bytes into a Table. The format is told from the content, never from the name."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pyarrow.compute as pc
import xxhash

from knn_core.arrays import frozen
from knn_core.columns.categories import read_categories
from knn_core.columns.column import Column, Style
from knn_core.columns.dates import holds_dates
from knn_core.columns.numbers import Marks, read_numbers
from knn_core.columns.stray_rows import with_every_row, without_stray_rows
from knn_core.columns.table import Table
from knn_core.engine import pool
from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.limits import MAX_ROWS, require_size
from knn_core.phrases import counted, listed, named
from knn_core.reading.arff import is_arff, read_arff
from knn_core.reading.decoding import WESTERN, guessed_alphabet, to_utf8
from knn_core.reading.delimited import read_delimited
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.options import AUTOMATIC, ReadOptions
from knn_core.reading.spelling import ALWAYS_GAPS, DOUBTFUL_GAPS, evident_mark, tidy
from knn_core.reading.workbook import is_workbook, read_workbook

Source = str | os.PathLike[str] | bytes
MARK_SAMPLE_CELLS = 4000
_CELL_COST = 500  # of reading a number, as the pool counts


def read_table(source: Source, options: ReadOptions = AUTOMATIC, *, name: str | None = None) -> Table:
    """Read a file's columns, with no decision yet about target or features.

    Parameters
    ----------
    source : a path, or the bytes of delimited text, an Excel workbook or an ARFF file.
    options : how to read it; whatever is left out is worked out, and shown in the result's `reading`.
    name : what to call the table; by default the file's name.

    Examples
    --------
    >>> table = read_table(b"size;kind\\n1,5;a\\n2,5;b\\n")
    >>> table.names, table.reading.decimal
    (('size', 'kind'), ',')
    """
    name = name or (Path(source).name if isinstance(source, str | os.PathLike) else "data")
    content = content_of(source)
    grid, digest = read_grid(content, options), xxhash.xxh3_128_hexdigest(content)
    positions = filled_positions(grid)
    if len(positions) < 2:
        subject, remedy = ("file", "If it should have more, choose its separator.")
        if grid.reading.sheet:
            subject, remedy = f"sheet {named([grid.reading.sheet])}", "Choose another sheet or file."
        raise KnnError(f"The {subject} has only one column, and k-NN needs a target and at least one feature. {remedy}")
    headings = [grid.headings[position] if grid.headings else "" for position in positions]
    names, marks = unique_names(headings), find_marks(grid, options.decimal)
    columns = _columns(grid, dict(zip(positions, names, strict=True)), marks)
    reading = replace(grid.reading, decimal=marks.decimal) if grid.format == "text" else grid.reading
    digest = xxhash.xxh3_128_hexdigest(f"{digest}{reading!r}{options.decimal}".encode())
    notes = (*grid.notes, *_column_notes(grid, positions, headings, names))
    return Table(name, digest, columns, frozen(grid.lines), grid, positions, reading, notes)


def content_of(source: Source) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        require_size(len(source))
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        remedy = " For a table in memory, use Dataset.from_arrays(X, y)." * hasattr(source, "shape")
        raise KnnError(f"Give a file's path or its bytes, not a {type(source).__name__}.{remedy}")
    try:
        require_size(Path(source).stat().st_size)
        return content_of(Path(source).read_bytes())  # a pipe states no size beforehand
    except OSError as error:
        raise KnnError(f"Cannot open {named([str(source)])}: {error.strerror}. Check the path.") from None


def read_grid(content: bytes, options: ReadOptions, known: Collection[str] = ()) -> Grid:
    """`known` are the columns of a dataset, where these rows are to be matched with one."""
    if not content:
        raise KnnError("The file is empty. Choose one with a row for each case.")
    if is_workbook(content):
        grid = read_workbook(content, options, known)
    else:
        text, encoding = to_utf8(content, options.encoding)
        text = text.rstrip(b"\n") + b"\n" if known else text  # blank lines at the end are no rows to predict
        reading = replace(options, encoding=encoding)
        grid = read_arff(text, reading) if is_arff(text) else read_delimited(text, reading, known)
        if options.encoding is None and encoding == WESTERN:
            grid = replace(grid, notes=(*grid.notes, guessed_alphabet(content)))
    if grid.format != "arff":  # which holds nothing but data
        grid = with_every_row(grid) if known else without_stray_rows(grid)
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


def _columns(grid: Grid, names: dict[int, str], marks: Marks) -> tuple[Column, ...]:
    tried, cost = [at for at in names if at not in grid.nominal], min(_CELL_COST * len(grid.lines), pool.LONGEST_TASK)
    found = pool.run_each(lambda at: read_numbers(names[at], grid.cells[at], marks), tried, cost=cost)
    numbers = dict(zip(tried, found, strict=True))
    # Where number columns write NA for a gap, so do the file's text columns.
    among_numbers = {text.casefold() for column in numbers.values() if column for text in column.gap_texts}
    style = Style(gap_words=ALWAYS_GAPS | (among_numbers & DOUBTFUL_GAPS))

    def as_text(at: int) -> Column:
        if at in grid.nominal:
            declared = Style(gap_words=frozenset({"", "?"} - grid.nominal[at] | {""}), as_typed=True)
            return read_categories(names[at], grid.cells[at], declared)
        column = read_categories(names[at], grid.cells[at], style, doubt_gaps=True)
        return replace(column, kind="date") if holds_dates(column) else column

    columns = [numbers.get(at) or as_text(at) for at in names]
    return tuple(replace(column, values=frozen(column.values)) for column in columns)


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
