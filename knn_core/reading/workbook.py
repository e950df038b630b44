"""One sheet of an Excel workbook into a grid."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from knn_core.columns.numbers import evident_mark
from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.limits import require_shape, require_size
from knn_core.phrases import named, quoted
from knn_core.reading.dialect import Record
from knn_core.reading.grid import HEAD_ROWS, Grid, gather, layout_notes, text_array
from knn_core.reading.header import find_layout
from knn_core.reading.options import ReadOptions
from knn_core.reading.spelling import number_text

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
BYTES_PER_CELL = 8
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_ROW = re.compile(rb' r="[A-Z]+(\d+)"')


def is_workbook(content: memoryview) -> bool:
    return bytes(content[: len(OLD_EXCEL)]).startswith((ZIP, OLD_EXCEL))


def read_workbook(content: bytes, options: ReadOptions, known: Collection[str]) -> Grid:
    with _as_user_error():
        if content.startswith(ZIP):
            _require_modest(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = tuple(meta.name for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet)
        sheet = _choose_sheet(book, sheets, options.sheet)
        require_shape(sheet.height, sheet.width)
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows: list[Any] = values
    # Numbers typed as text set the decimal mark, and true numbers are spelled to match.
    typed = (cell for row in rows[:HEAD_ROWS] for cell in row if isinstance(cell, str))
    decimal = options.decimal or evident_mark(typed) or "."
    as_text = (Record(line, [_cell_text(cell, decimal) for cell in row]) for line, row in enumerate(rows, 1))
    head = list(islice((row for row in as_text if row.filled), HEAD_ROWS + (options.header_line or 0)))
    if not head:
        raise KnnError(f"The sheet {quoted(sheet.name)} is empty. Choose another sheet or file.")
    layout = find_layout(head, options.header_line, known)
    body = (Record(line, row) for line, row in enumerate(rows, 1) if line >= layout.data_line)
    cells, lines, _ = gather(body, len(rows[0]), partial(_column_text, decimal=decimal))
    reading = ReadOptions(header_line=layout.header.line if layout.header else 0, sheet=sheet.name)
    notes = layout_notes(layout) + (() if options.sheet else _sheet_notes(sheet.name, sheets))
    headings = tuple(layout.header.cells) if layout.header else None
    grid = Grid("workbook", reading, headings, cells, lines, notes=notes, sheets=sheets)
    return replace(grid, decimal=decimal, rows_above=layout.data_line - 1)


@contextmanager
def _as_user_error() -> Iterator[None]:
    try:
        yield
    except (KnnError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust reader is no Exception
        raise KnnError(
            "The workbook cannot be opened: it is damaged, has a password, or is another kind of document. "
            "Save it again as .xlsx or CSV."
        ) from error


def _require_modest(archive: zipfile.ZipFile) -> None:
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise KnnError("This is a zip archive or a document, not an Excel workbook. Give a CSV or .xlsx file.")
    require_size(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            n_rows, n_columns = _extent(archive.read(name))
            subject = f"A sheet's filled cells reach row {n_rows:,}. Laid out in full, it"
            require_size(n_rows * n_columns * BYTES_PER_CELL, subject)


def _extent(sheet_xml: bytes) -> tuple[int, int]:
    """The reader lays out the whole rectangle, so one far-off cell could ask for gigabytes."""
    last_value = max(sheet_xml.rfind(b"</c>"), sheet_xml.rfind(b":c>"), 0)
    last_row = _ROW.match(sheet_xml, max(sheet_xml.rfind(b' r="', 0, last_value), 0))
    letters = max(set(_FAR_COLUMN.findall(sheet_xml)), key=lambda found: (len(found), found), default=b"A")
    n_columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return int(last_row[1]) if last_row else 0, n_columns


def _choose_sheet(book: CalamineWorkbook, sheets: tuple[str, ...], wanted: str | None) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is not None:
        if wanted not in sheets:
            raise KnnError(f"The workbook has no sheet {quoted(str(wanted))}. It has {named(sheets, 12)}.")
        return load(wanted)
    visible = {meta.name for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible}
    loaded = map(load, [name for name in sheets if name in visible] or sheets)
    return max(loaded, key=lambda sheet: sheet.height * sheet.width)


def _sheet_notes(chosen: str, sheets: tuple[str, ...]) -> tuple[Finding, ...]:
    others = [name for name in sheets if name != chosen]
    reason = f"It is the largest. The workbook also has {named(others)}."
    return (Finding("sheet", "note", f"Read the sheet {quoted(chosen)}.", reason),) if others else ()


def _cell_text(value: Any, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    return value.value if isinstance(value, CellError) else str(value)


def _column_text(values: Sequence[Any], decimal: str) -> pa.Array:
    if set(map(type, values)) == {float} and decimal == ".":
        return pa.array(values, pa.float64()).cast(pa.string())
    return text_array([_cell_text(value, decimal) for value in values])
