"""Rows to predict: read by the same reader, and coded by the rules that the dataset was built with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from knn_core.arrays import Floats, Ints, Targets, frozen
from knn_core.checkup import changes
from knn_core.columns.categories import UNSEEN, codes_in, count_codes
from knn_core.columns.column import Column
from knn_core.columns.dates import days_since_1970
from knn_core.columns.numbers import Marks, distinct_texts, read_numbers
from knn_core.columns.read_table import Source, content_of, filled_positions, find_marks, read_grid
from knn_core.columns.recoding import declared_numbers
from knn_core.data.dataset import Dataset
from knn_core.data.frames import text_cells
from knn_core.data.matching import match_columns
from knn_core.data.target import cut_codes
from knn_core.errors import KnnError
from knn_core.findings import Finding, worst_first
from knn_core.limits import MAX_ROWS
from knn_core.phrases import counted, listed, named, quoted
from knn_core.reading.grid import Grid, unique_names
from knn_core.reading.options import AUTOMATIC, ReadOptions


@dataclass(frozen=True, eq=False, repr=False)
class NewRows:
    X: Floats  # (rows, features) coded as the dataset's; an unseen category is -1
    y: Targets | None  # (rows,) -1 for an absent or unknown class, NaN for an absent amount; None without any
    lines: Ints
    findings: tuple[Finding, ...]
    table: pd.DataFrame  # the user's own columns with each cell as typed, indexed by line number
    reading: ReadOptions

    @property
    def n_rows(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        return f"NewRows({counted(self.n_rows, 'row')}, {'without' if self.y is None else 'with'} labels)"


def read_new_rows(data: Dataset, source: Source | pd.DataFrame, options: ReadOptions = AUTOMATIC) -> NewRows:
    is_frame = isinstance(source, pd.DataFrame)
    grid = _frame_grid(source) if is_frame else read_grid(content_of(source), options, data.columns)
    places, notes = match_columns(data, grid)
    same_dialect = grid.reading.separator == data.table.reading.separator
    marks = find_marks(grid, options.decimal, data.table.reading.decimal if same_dialect else None)
    features = [_replay(data.schema[name], grid.cells[places[name]], marks) for name in data.features]
    labels = _replay_target(data, grid.cells[places[data.target]], marks) if data.target in places else None
    findings = [*grid.notes, *notes, *_unseen(features, labels), *changes.gaps(features)]
    findings += changes.coerced_cells([replace(c, stray_texts={}) if c.labels else c for c in features])
    y = None if labels is None or not len(labels.present) else labels.values
    y = np.nan_to_num(y, nan=-1).astype(np.int64) if y is not None and data.classes else y
    return NewRows(
        X=frozen(np.column_stack([column.values for column in features])),
        y=None if y is None else frozen(y),
        lines=frozen(grid.lines),
        findings=worst_first(findings),
        table=_own_table(grid, places),
        reading=replace(grid.reading, decimal=marks.decimal) if grid.format == "text" else grid.reading,
    )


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
    return str(pd.Timestamp(round(middle * 86_400), unit="s")) if column.kind == "date" else middle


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


def _own_table(grid: Grid, places: Mapping[str, int]) -> pd.DataFrame:
    positions = sorted({*filled_positions(grid), *places.values()})
    matched = {position: name for name, position in places.items()}
    names = unique_names([grid.headings[at] if grid.headings else matched.get(at, "") for at in positions])
    frame = pa.table([grid.cells[at] for at in positions], names=names).to_pandas()
    return frame.set_axis(pd.Index(grid.lines, name="line"))
