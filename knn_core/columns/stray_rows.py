"""Rows among the data that are not data: blanks, repeated headers, notes, totals, overlong lines."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.arrays import Bools, Ints
from knn_core.columns.numbers import Marks, read_numbers
from knn_core.errors import KnnError
from knn_core.findings import Finding, Severity
from knn_core.phrases import counted, on_lines
from knn_core.reading.grid import Grid
from knn_core.reading.spelling import folded, is_word

FOOTER_ROWS = 6
MOST_ROWS_SUMMED = 10_000  # longer files are seldom totalled by hand
_SUMMARY = re.compile(
    r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|suma|gesamt|合計|合计|итого"
    r"|mean|average|median|count)( \w+| ?\(.*\))?:?"
)


def with_every_row(grid: Grid) -> Grid:
    """For rows to predict: none is left out, so that the answers line up with the file."""
    blank, notes = _nearly_empty(grid)[0], list(grid.notes)
    if (overlong := overlong_rows(grid)).any():
        message = f"There is no prediction for {on_lines(grid.lines[overlong])}: more cells than there are columns."
        reason = "A value that holds the separator needs quotes. The extra cells are kept in the file's last column."
        notes.append(Finding("long_rows", "warning", message, reason))
    if (totals := _totals(grid, blank)).any():
        message = f"Kept {on_lines(grid.lines[totals])}, though it may be a total or an average."
        notes.append(Finding("totals_row", "note", message, "If it is, ignore its prediction."))
    return replace(grid, notes=(*notes, *_short_rows(grid.keeping(~blank) if 0 < blank.mean() < 1 else grid)))


def overlong_rows(grid: Grid) -> Bools:
    """Those with more cells than there are columns, comments aside."""
    return _overlong(grid, _comments(grid))


def without_stray_rows(grid: Grid) -> Grid:
    blank, lone = _nearly_empty(grid)
    notes = _comments(grid) | (lone & _is_note(grid, lone))
    kinds: list[tuple[Bools, str, Severity, str]] = [
        (_repeated_headers(grid), "repeated_header", "note", "a repeat of the header"),
        (notes, "note_rows", "note", "a title or a note"),
        (_totals(grid, blank), "totals_row", "note", "a total or an average"),
        (_overlong(grid, notes), "long_rows", "warning", "more cells than there are columns"),
    ]
    dropped, findings = blank.copy(), []
    for rows, code, severity, what in kinds:
        if (fresh := rows & ~dropped).any():
            message = f"Left out {on_lines(grid.lines[fresh])}: {what}."
            findings.append(Finding(code, severity, message, "That is not a case to learn from."))
            dropped |= fresh
    if dropped.all():
        raise KnnError("The file has no rows of data below its header.")
    if dropped.any():
        grid = grid.keeping(~dropped, *findings)
    return replace(grid, notes=(*grid.notes, *_short_rows(grid)))


def _trimmed(column: pa.ChunkedArray, rows: Ints) -> pa.ChunkedArray:
    return pc.utf8_trim_whitespace(column if len(rows) == len(column) else column.take(rows))


def _mask(grid: Grid, rows: Ints) -> Bools:
    mask = np.zeros(len(grid.lines), dtype=bool)
    mask[rows] = True
    return mask


def _nearly_empty(grid: Grid) -> tuple[Bools, Bools]:
    """Rows with no filled cell, and with one."""
    rows = np.arange(len(grid.lines))
    filled = np.zeros(len(rows), dtype=np.int64)
    for column in grid.cells:
        if not len(rows):
            break
        filled += pc.binary_length(_trimmed(column, rows)).to_numpy() > 0
        rows, filled = rows[filled < 2], filled[filled < 2]
    return _mask(grid, rows[filled == 0]), _mask(grid, rows[filled == 1])


def _is_note(grid: Grid, lone: Bools) -> Bools:
    """A lone text that no fuller row holds; a lone label belongs to a case without measurements."""
    rows = np.flatnonzero(lone)
    notes = np.zeros(len(lone), dtype=bool)
    if 0 < len(rows) < len(lone) / 2:
        for column in (*grid.cells[:2], grid.cells[-1]):
            texts = _trimmed(column, rows)
            common = pc.is_in(texts, pc.utf8_trim_whitespace(column.filter(pa.array(~lone))).combine_chunks())
            notes[rows] |= ~common.to_numpy() & np.array([is_word(text) for text in texts.to_pylist()])
    return notes


def _comments(grid: Grid) -> Bools:
    if grid.lengths is None:
        return np.zeros(len(grid.lines), dtype=bool)
    return pc.match_substring_regex(grid.cells[0], "^#( |$)").to_numpy() & (grid.lengths != len(grid.cells))


def _repeated_headers(grid: Grid) -> Bools:
    headed = [(column, name) for column, name in zip(grid.cells, grid.headings or (), strict=False) if name]
    if not any(is_word(name) for _, name in headed):
        return np.zeros(len(grid.lines), dtype=bool)
    rows = np.arange(len(grid.lines))
    for column, name in headed:
        if not len(rows):
            break
        texts = pc.ascii_lower(pc.utf8_ltrim(_trimmed(column, rows), '\ufeff"'))
        rows = rows[pc.equal(pc.utf8_rtrim(texts, '"'), pc.ascii_lower(name.strip().strip('"'))).to_numpy()]
    return _mask(grid, rows)


def _totals(grid: Grid, blank: Bools) -> Bools:
    """Closing rows with a word such as Total in a column that holds it nowhere else, or plain sums."""
    totals = np.zeros(len(blank), dtype=bool)
    filled = np.flatnonzero(~blank)
    for row in filled[max(2, len(filled) - FOOTER_ROWS) :]:
        for column in (*grid.cells[:3], grid.cells[-1]):
            cell = column[int(row)]
            if _SUMMARY.fullmatch(folded(cell.as_py())) and pc.sum(pc.equal(column, cell)).as_py() == 1:
                totals[row] = True
    if FOOTER_ROWS <= len(filled) <= MOST_ROWS_SUMMED:
        totals[filled[-1]] |= sum(_ends_in_its_sum(column.take(filled)) for column in grid.cells[:8]) > 1
    return totals


def _ends_in_its_sum(cells: pa.ChunkedArray) -> bool:
    column = read_numbers("", cells, Marks())
    if column is None:
        return False
    above, last = np.nan_to_num(column.values[:-1]), column.values[-1]
    return bool(abs(last) > 2 * np.abs(above).max() and np.isclose(above.sum(), last, rtol=1e-4, atol=0))


def _overlong(grid: Grid, notes: Bools) -> Bools:
    if grid.lengths is None:
        return np.zeros(len(grid.lines), dtype=bool)
    rows = (grid.lengths < 0) & ~notes
    if rows.sum() > max(1, len(rows) / 20):
        raise KnnError(
            f"Line {grid.lines[rows][0]} has {-grid.lengths[rows][0]} cells where {len(grid.cells)} are "
            f"expected, as do {counted(int(rows.sum()) - 1, 'other line')}. Check the separator; "
            "a value that holds the separator, such as a decimal comma, needs quotes."
        )
    return rows


def _short_rows(grid: Grid) -> list[Finding]:
    if grid.lengths is None or not (short := (grid.lengths >= 0) & (grid.lengths < grid.lengths.max())).any():
        return []
    last_filled = pc.binary_length(grid.cells[grid.lengths.max() - 1]).to_numpy().any()
    short &= grid.lengths < grid.lengths.max() - (not last_filled)  # some lines may end in a separator
    message = f"There are fewer cells than columns on {on_lines(grid.lines[short])}."
    reason = "The last columns count as gaps there. If a cell is missing earlier, later values have shifted."
    return [Finding("short_rows", "warning", message, reason)] if short.any() else []
