"""Rows to predict: read by the same reader, and coded by the rules that the dataset was built with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from knn_core.arrays import Bools, Floats, Ints, Targets, frozen
from knn_core.checkup import changes
from knn_core.columns.categories import UNSEEN, codes_in, count_codes
from knn_core.columns.column import Column
from knn_core.columns.dates import date_text, days_since_1970
from knn_core.columns.numbers import LARGEST, Marks, distinct_texts, read_numbers
from knn_core.columns.read_table import Source, content_of, filled_positions, find_marks, read_grid
from knn_core.columns.recoding import declared_numbers
from knn_core.columns.stray_rows import overlong_rows
from knn_core.data.frames import text_cells
from knn_core.data.roles.target import cut_codes
from knn_core.data.rows import Rows
from knn_core.errors import KnnError
from knn_core.findings import Finding, worst_first
from knn_core.limits import MAX_ROWS
from knn_core.loading.dataset import Dataset
from knn_core.loading.matching import Pairing, Pairs, match_columns
from knn_core.phrases import counted, listed, named, on_lines, quoted
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.options import AUTOMATIC, ReadOptions
from knn_core.reading.workbook import sheet_names

_Paired = tuple[Grid, Marks, Pairing]


@dataclass(frozen=True, eq=False, repr=False)
class NewRows:
    X: Floats  # (rows, features) coded as the dataset's; an unseen category is -1
    y: Targets | None  # (rows,) -1 for an absent or unknown class, NaN for an absent amount; None without any
    lines: Ints
    findings: tuple[Finding, ...]
    table: pd.DataFrame  # the user's own columns with each cell as typed, indexed by line number
    reading: ReadOptions
    pairing: Pairing
    sheets: tuple[str, ...]  # of a workbook

    @property
    def n_rows(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        return f"NewRows({counted(self.n_rows, 'row')}, {'without' if self.y is None else 'with'} labels)"


def read_new_rows(
    data: Dataset, source: Source | pd.DataFrame, options: ReadOptions = AUTOMATIC, pairs: Pairs | None = None
) -> NewRows:
    """Read rows to predict, by the rules that the dataset was read with. Every row below the header is kept.

    Parameters
    ----------
    data : Dataset
    source : a path, a file's bytes, or a DataFrame.
    options : how to read a file. Of a workbook, the sheet that looks least like the training rows is the default.
    pairs : dict, optional
        For any column of the dataset, its position in the file from 0, or None. The others are matched by name,
        or by position where there are no names.

    Returns
    -------
    NewRows
        With `X`, `y`, `lines`, `findings`, the `pairing` of columns, and the `table` as typed.

    Examples
    --------
    >>> import knn_core as knn
    >>> data = knn.load_dataset(b"mass,kind\\n1.5,a\\n2.5,b\\n")
    >>> read_new_rows(data, b"id,weight\\n7,2.25\\n", pairs={"mass": 1}).X
    array([[2.25]])
    """
    grid, marks, pairing = _paired(data, source, options, pairs or {})
    pairing.require_whole()
    places, cells = pairing.places, _sure_part(grid).cells
    features = [_replay(data.schema[name], cells[places[name]], marks) for name in data.features]
    labels = _replay_target(data, cells[places[data.target]], marks) if data.target in places else None
    findings = [*grid.notes, *pairing.findings, *_unseen(features, labels)]
    X = np.column_stack([column.values for column in features])
    if grid.lengths is not None:
        X[grid.lengths < 0] = np.nan  # even where an empty cell is a category
    blank = are_blank(data, X)
    findings += [
        *_no_answers(grid.lines[blank & ~overlong_rows(grid)]),
        *changes.gaps([replace(c, values=c.values[~blank]) for c in features]),
    ]
    findings += [] if pairing.by_name else _misfits(data, features)
    findings += changes.coerced_cells([replace(c, stray_texts={}) if c.labels else c for c in features])
    y = None if labels is None or not len(labels.present) else labels.values
    y = np.nan_to_num(y, nan=-1).astype(np.int64) if y is not None and data.classes else y
    return NewRows(
        X=frozen(X),
        y=None if y is None else frozen(y),
        lines=frozen(grid.lines),
        findings=worst_first(findings),
        table=_own_table(grid, pairing),
        reading=replace(grid.reading, decimal=marks.decimal) if grid.format == "text" else grid.reading,
        pairing=pairing,
        sheets=grid.sheets,
    )


def pair_columns(data: Dataset, source: Source, options: ReadOptions, pairs: Pairs) -> Pairing:
    """The pairing that `read_new_rows` would use, even where it would refuse the rows."""
    return _paired(data, source, options, pairs)[2]


def are_blank(data: Rows, X: Floats) -> Bools:
    """(rows,) those with no value that the dataset knows: nothing to find neighbours by."""
    is_category = np.array([labels is not None for labels in data.categories])
    return np.asarray((np.isnan(X) | (is_category & (X == UNSEEN))).all(axis=1))


def row_from_values(data: Dataset, values: Mapping[str, Any]) -> Floats:
    """(features,) one typed row in the dataset's coding. None, or no entry, is a gap."""
    if unknown := [name for name in values if name not in data.columns]:
        raise KnnError(f"There is no feature {named(unknown)}. The features are {named(data.features, 20)}.")
    row = []
    for name in data.features:
        value = values.get(name)
        text = "" if value is None or pd.isna(value) else str(value)
        marks = Marks(data.schema[name].style.decimal if isinstance(value, str) else ".")
        column = _replay(data.schema[name], pa.chunked_array([[text]]), marks)
        if column.stray_texts and column.labels is None:
            raise KnnError(f"{quoted(name)} needs a {column.kind}, not {quoted(text)}.")
        if isinstance(value, float) and abs(value) > LARGEST:
            raise KnnError(f"{quoted(name)} needs a number within ±{LARGEST:g}, not {text}.")
        row.append(column.values[0])
    return np.array(row, dtype=np.float64)


def typical_row(data: Dataset) -> dict[str, Any]:
    """For each feature its middle value or its commonest category."""
    return {name: _typical(data.schema[name]) for name in data.features}


def _typical(column: Column) -> float | str | None:
    if not len(column.present):
        return None
    if column.labels is not None:
        return column.labels[int(count_codes(column.values, column.labels).argmax())]
    middle = float(np.quantile(column.present, 0.5, method="lower"))  # a value that really occurs
    return date_text(pd.Timestamp(round(middle * 86_400), unit="s")) if column.kind == "date" else middle


def _paired(data: Dataset, source: Source | pd.DataFrame, options: ReadOptions, pairs: Pairs) -> _Paired:
    if isinstance(source, pd.DataFrame):
        return _with_pairing(data, _frame_grid(source), options, pairs)
    content = content_of(source)
    if options.sheet is None and len(sheets := sheet_names(content)) > 1:
        options = replace(options, sheet=max(sheets, key=lambda name: _merit(data, content, options, name)))
    return _with_pairing(data, read_grid(content, options, data.columns), options, pairs)


def _with_pairing(data: Dataset, grid: Grid, options: ReadOptions, pairs: Pairs) -> _Paired:
    same_dialect = grid.reading.separator == data.table.reading.separator
    sure = _sure_part(grid)
    marks = find_marks(sure, options.decimal, data.table.reading.decimal if same_dialect else None)

    def misfit(name: str, position: int) -> float:
        fitted = (name == data.target and data.labelling.uncut) or data.schema[name]
        try:
            return _misfit(fitted, _replay(fitted, sure.cells[position].slice(0, 200), marks))
        except KnnError:  # another unit
            return 1.0

    return grid, marks, match_columns(data, sure, pairs, misfit)


def _sure_part(grid: Grid) -> Grid:
    """Rows with too many cells are emptied, since none of their cells is sure to be in its column."""
    if grid.lengths is None:
        return grid
    return replace(grid, cells=tuple(pc.if_else(grid.lengths < 0, "", column) for column in grid.cells))


def _merit(data: Dataset, content: bytes, options: ReadOptions, sheet: str) -> tuple[bool, ...]:
    """A sheet to predict has the features. It is better for having no labels, and for not being the training sheet."""
    try:
        rows = read_new_rows(data, content, replace(options, sheet=sheet))
    except KnnError:
        return ()
    is_training = np.array_equal(rows.X[:1], data.X[:1], equal_nan=True) and rows.n_rows >= data.n_rows
    return rows.pairing.by_name, not is_training, rows.y is None


def _misfit(fitted: Column, column: Column) -> float:
    """The share of filled cells that are of another kind, or well outside the dataset's range."""
    strays, filled = sum(column.stray_texts.values()), len(column.present)
    if fitted.labels is not None or not len(fitted.present):
        return strays / max(filled, 1)
    low, high = fitted.present.min(), fitted.present.max()
    outside = np.count_nonzero(np.abs(column.present - (low + high) / 2) > 0.6 * (high - low))
    return (strays + int(outside)) / max(strays + filled, 1)


def _misfits(data: Dataset, features: list[Column]) -> Iterator[Finding]:
    if unlike := tuple(column.name for column in features if _misfit(data.schema[column.name], column) > 0.5):
        message = f"Most values paired with {named(unlike)} are unlike the dataset's."
        yield Finding("misfit", "warning", message, "The columns may be paired wrongly.", unlike)


def _no_answers(lines: Ints) -> Iterator[Finding]:
    if len(lines):
        reason = "No value there can be compared with the dataset's. The download keeps an empty row in its place."
        yield Finding("blank_rows", "note", f"There is no prediction for {on_lines(lines)}.", reason)


def _frame_grid(frame: pd.DataFrame) -> Grid:
    if frame.empty:
        raise KnnError("There are no rows to predict.")
    MAX_ROWS.require(len(frame), "The table")
    cells = tuple(text_cells(frame.iloc[:, at]) for at in range(frame.shape[1]))
    headings = None if isinstance(frame.columns, pd.RangeIndex) else tuple(map(str, frame.columns))
    return Grid("frame", AUTOMATIC, headings, cells, np.arange(1, len(frame) + 1), decimal=".")


def _replay(fitted: Column, cells: pa.ChunkedArray, marks: Marks) -> Column:
    """Texts that fit no rule end up in stray_texts: words among numbers, and unseen categories."""
    if fitted.kind == "number":
        column = read_numbers(fitted.name, cells, marks, insist=True)
        assert column is not None
        _require_same_unit(fitted, column)
        declared = np.isin(column.values, declared_numbers(fitted.style)) if fitted.style.missing else False
        return replace(column, values=np.where(declared, np.nan, column.values))
    texts, places, counts = distinct_texts(cells)
    spellings = [text.strip() for text in texts.to_pylist()]
    if fitted.labels is None:
        values = days_since_1970(spellings, fitted.style.day_first)
        stray = np.isnan(values) & [text.casefold() not in fitted.style.gap_words for text in spellings]
    else:
        values = codes_in(fitted, texts, marks.decimal)
        stray = values == UNSEEN
    strays = {spellings[at]: int(counts[at]) for at in np.flatnonzero(stray)}
    return Column(fitted.name, fitted.kind, values[places], fitted.labels, fitted.style, stray_texts=strays)


def _require_same_unit(fitted: Column, column: Column) -> None:
    if fitted.style.unit and column.style.unit not in ("", fitted.style.unit):
        raise KnnError(
            f"{quoted(fitted.name)} is in {quoted(column.style.unit)} here, but in "
            f"{quoted(fitted.style.unit)} in the dataset. Convert it first."
        )


def _replay_target(data: Dataset, cells: pa.ChunkedArray, marks: Marks) -> Column:
    target = data.labelling
    column = _replay(target.uncut or target.column, cells, marks)
    return replace(column, values=cut_codes(column.values, target.edges)) if target.edges else column


def _unseen(features: list[Column], labels: Column | None) -> Iterator[Finding]:
    if novel := [column for column in features if column.labels and column.stray_texts]:
        places = listed((f"{named(column.stray_texts, 3)} in {quoted(column.name)}" for column in novel), 4)
        message = f"Categories that the dataset does not have: {places}."
        reason = "Such a value is equally far from every known category."
        yield Finding("unseen_categories", "warning", message, reason, tuple(c.name for c in novel))
    if labels is not None and labels.stray_texts:
        message = (
            f"Labels that are no {'class of the dataset' if labels.labels else 'number'}: {named(labels.stray_texts)}."
        )
        reason = "Those rows are predicted, but not scored."
        yield Finding("unknown_labels", "warning", message, reason, (labels.name,))


def _own_table(grid: Grid, pairing: Pairing) -> pd.DataFrame:
    """A column without a name takes the dataset's, if that has real names; else it has its number in the file."""
    positions = sorted({*filled_positions(grid), *pairing.places.values()})
    is_borrowing = grid.headings is None and pairing.data.table.has_header
    borrowed = {position: name for name, position in pairing.places.items() if is_borrowing}
    names = unique_names([borrowed.get(at, pairing.names[at]) for at in positions])
    frame = pa.table([grid.cells[at] for at in positions], names=names).to_pandas()
    return frame.set_axis(pd.Index(grid.lines, name="line"))
