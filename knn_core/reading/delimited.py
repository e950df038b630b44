"""Delimited text into a grid. The layout comes from the head; Arrow parses the rest where it can."""

import io
import re
from collections.abc import Collection
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from knn_core.arrays import Ints
from knn_core.errors import KnnError
from knn_core.limits import MAX_COLUMNS, SPARE_COLUMNS, require_shape
from knn_core.reading.dialect import Dialect, Record, records, sniff, usual_width
from knn_core.reading.grid import HEAD_ROWS, Grid, gather, layout_notes
from knn_core.reading.header import Layout, find_layout
from knn_core.reading.options import SPACES, ReadOptions, is_separator
from knn_core.reading.spelling import folded

HEAD_BYTES = 128 * 1024
FEWEST_HEAD_LINES = 16
LONGEST_LINE = 8 * 1024 * 1024
_SEP_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*\r?\n', re.I)
_OTHER_FORMAT = re.compile(
    rb"\s*(<\?xml|<!doctype|<!--|<(html|table|svg)[\s>]|\{\s*\"|\[\s*[{\[]"
    rb"|\{\\rtf|%!PS|/\* XPM|P[1-3]\r?\n(#.*\n)*\d+ \d+\s)",
    re.I,
)
_OPENING_TAG = re.compile(rb"\s*<([\w:]+)[\s>]")

Cells = tuple[pa.ChunkedArray, ...]
Body = tuple[Cells, Ints, Ints | None]


def read_delimited(text: bytes, options: ReadOptions, known: Collection[str]) -> Grid:
    if _is_other_format(text):
        raise KnnError("The file holds a picture, HTML, XML, RTF or JSON, not a table. Save the table as CSV or .xlsx.")
    dialect, head = _read_head(text, options, known)
    layout = find_layout(head, options.header_line, known)
    rows = [row for row in head if row.line >= layout.data_line]
    headings = _headings(layout, rows)
    width = max(usual_width(rows), len(headings or ()))
    cells, lines, lengths = _read_body(text, dialect, layout.data_line, width)
    header_line = layout.header.line if layout.header else 0
    reading = replace(options, separator=dialect.separator, header_line=header_line, sheet=None)
    padded = None if headings is None else (*headings, *[""] * (width - len(headings)))
    return Grid("text", reading, padded, cells, lines, lengths, layout_notes(layout))


def _is_other_format(text: bytes) -> bool:
    """A column may be named <b>, but then no one element encloses the whole file."""
    tag = _OPENING_TAG.match(text)
    if tag and (closing := b"</%s>" % tag[1]) in text and not text[text.find(closing) + len(closing) :].strip():
        return True
    return _OTHER_FORMAT.match(text) is not None


def _past_lines(text: bytes, n_lines: int) -> int:
    return sum(map(len, islice(io.BytesIO(text), n_lines)))


def _read_head(text: bytes, options: ReadOptions, known: Collection[str]) -> tuple[Dialect, list[Record]]:
    declared = _SEP_LINE.match(text)
    stated = declared[1].decode("latin-1") if declared else ""
    first_line = 2 if declared else 1
    top = _past_lines(text, (options.header_line or 0) + FEWEST_HEAD_LINES - 1)
    end = text.find(b"\n", max(top, HEAD_BYTES)) + 1 or len(text)
    if end > LONGEST_LINE:
        raise KnnError("The first lines of the file are megabytes long. Save fewer columns, or shorter cells.")
    sample = text[_past_lines(text, first_line - 1) : end]
    separator = options.separator or (stated if is_separator(stated) else None)
    if folded(sample.partition(b"\n")[0].decode()) in map(folded, known):
        separator = separator or "\t"  # one named column: its commas and spaces separate nothing
    dialect = Dialect(separator) if separator else sniff(sample)
    filled = (row for row in records(sample, dialect, first_line) if row.filled)
    head = list(islice(filled, HEAD_ROWS + (options.header_line or 0)))
    if not head:
        raise KnnError("The file is empty: it holds only blank lines or separators.")
    width = usual_width(head)
    MAX_COLUMNS.require(width, "The file", spare=SPARE_COLUMNS)
    if dialect.separator == SPACES:  # NumPy and gnuplot write the names as a comment
        head = [Record(n, cells[1:] if cells[:-width] == ["#"] else cells) for n, cells in head]
    return dialect, head


def _headings(layout: Layout, rows: list[Record]) -> list[str] | None:
    if layout.header is None:
        return None
    names, width = layout.header.cells, usual_width(rows)
    unnamed = [row for row in rows if any(cell.strip() for cell in row.cells[len(names) :])]
    if len(unnamed) <= len(rows) / 2:
        return names
    first_cells = {row.cells[0] for row in rows}
    if width == len(names) + 1 and len(first_cells) == len(rows):
        return ["", *names]  # R writes row names without a heading
    raise KnnError(
        f"The header on line {layout.header.line} has {len(names)} names, but line {unnamed[0].line} has "
        f"{len(unnamed[0].cells)} cells. Check the separator and the header line; "
        "a value that holds the separator, such as a decimal comma, needs quotes."
    )


def _read_body(text: bytes, dialect: Dialect, first_line: int, width: int) -> Body:
    start = _past_lines(text, first_line - 1)
    rest, n_lines = memoryview(text)[start:], text.count(b"\n", start) + (not text.endswith(b"\n"))
    require_shape(n_lines, width)
    # Arrow knows no runs of spaces and no space before a quote.
    is_spaced = dialect.separator == SPACES or (b'"' in text and f'{dialect.separator} "'.encode() in text)
    cells = None if is_spaced else _parse_regular(rest, dialect, width)
    if cells is not None and len(cells[0]) == n_lines:
        body: Body = cells, np.arange(first_line, first_line + n_lines), None
    elif cells is not None:
        spans = 1 + sum(pc.count_substring(column, "\n").to_numpy().astype(np.int64) for column in cells)
        body = cells, first_line + np.cumsum(spans) - spans, None
    else:
        body = gather(records(rest, dialect, first_line), width, separator=dialect.separator)
    if len(body[1]) < n_lines:
        _require_closed_quotes(body, dialect)
    return body


def _parse_regular(text: memoryview, dialect: Dialect, width: int) -> Cells | None:
    """The fast way, for rows of one length."""
    names = [str(position) for position in range(width)]
    # Each block costs something for each column, so wide files get larger blocks.
    reading = pyarrow.csv.ReadOptions(column_names=names, block_size=max(4 << 20, width << 13))
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    parsing = pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=True, ignore_empty_lines=False)
    try:
        return tuple(pyarrow.csv.read_csv(pa.BufferReader(pa.py_buffer(text)), reading, parsing, as_text).columns)
    except pa.ArrowInvalid:
        return None


def _require_closed_quotes(body: Body, dialect: Dialect) -> None:
    """A stray quotation mark swallows whole rows into one cell, which would lose them without a word."""
    cells, lines, _ = body
    for column in cells if dialect.separator != SPACES else ():
        breaks = pc.count_substring(pc.utf8_rtrim_whitespace(column), "\n").to_numpy()
        separators = pc.count_substring(column, dialect.separator).to_numpy()
        swallowing = (breaks > 0) & (separators >= breaks * max(len(cells) - 1, 1))
        # Prose can hold commas and line breaks too, but then a narrow table has many such cells.
        if not 0 < swallowing.sum() <= 2 or (breaks.max() <= 5 and len(cells) <= 3):
            continue
        for row in np.flatnonzero(swallowing):
            inner = column[int(row)].as_py().strip().split("\n")[1:-1]
            like_rows = sum(line.count(dialect.separator) == len(cells) - 1 for line in inner)
            if like_rows >= sum(map(bool, inner)) / 2:
                raise KnnError(
                    f"A quotation mark on line {lines[row]} is not closed, "
                    "so the rows after it run into one cell. Close it or remove it."
                )
