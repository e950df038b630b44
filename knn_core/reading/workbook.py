"""One sheet of an Excel workbook into a grid."""

import io
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from knn_core.errors import KnnError
from knn_core.findings import Finding
from knn_core.limits import require_shape, require_size
from knn_core.phrases import counted, listed, named, quoted
from knn_core.reading.dialect import Record
from knn_core.reading.grid import HEAD_ROWS, Grid, gather, layout_notes, text_array
from knn_core.reading.header import find_layout
from knn_core.reading.options import ReadOptions
from knn_core.reading.sheet_survey import Survey, survey_sheets
from knn_core.reading.spelling import SPREADSHEET_ERRORS, evident_mark, number_text

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAY_ZERO = datetime(1899, 12, 31)
_RECALCULATE = "Open the workbook in a spreadsheet program and save it, which works the formulas out."

Rows = list[list[Any]]


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, OLD_EXCEL))


def sheet_names(content: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even where none can be read as a table. Empty for any other file."""
    with suppress(KnnError), _as_user_error():
        return _worksheets(_opened(content)) if is_workbook(content) else ()
    return ()


def read_workbook(content: bytes, options: ReadOptions, known: Collection[str]) -> Grid:
    with _as_user_error():
        book = _opened(content)
        surveys = survey_sheets(zipfile.ZipFile(io.BytesIO(content))) if content.startswith(ZIP) else {}
        sheets, name = _worksheets(book), _chosen_sheet(book, surveys, options.sheet)
    if survey := surveys.get(name):
        survey.require_room(name)
    with _as_user_error():
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    require_shape(sheet.height, sheet.width)
    with _as_user_error():
        rows: Rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    notes = [*_unsaved_formulas(survey), *_durations_to_hours(rows)]
    merged_lines = _fill_merged(rows, sheet)
    # Numbers typed as text set the decimal mark, and true numbers are spelled to match.
    typed = (cell for row in rows[:HEAD_ROWS] for cell in row if isinstance(cell, str))
    decimal = options.decimal or evident_mark(typed) or "."
    as_text = (Record(line, [_cell_text(cell, decimal) for cell in row]) for line, row in enumerate(rows, 1))
    head = list(islice((row for row in as_text if row.filled), HEAD_ROWS + (options.header_line or 0)))
    if not head:
        raise KnnError(f"The sheet {quoted(name)} is empty. Choose another sheet or file.")
    layout = find_layout(head, options.header_line, known)
    body = (Record(line, row) for line, row in enumerate(rows, 1) if line >= layout.data_line)
    cells, lines, _ = gather(body, len(rows[0]), partial(_column_text, decimal=decimal))
    reading = ReadOptions(header_line=layout.header.line if layout.header else 0, sheet=name)
    if n_merged := sum(line >= layout.data_line for line in merged_lines):
        message = f"Merged cells were filled down into {counted(n_merged, 'cell')}."
        notes.append(Finding("merged_cells", "note", message, "A merged cell holds for every row beside it."))
    if options.sheet is None and (others := [each for each in sheets if each != name]):
        reason = f"It holds the largest table. The workbook also has {named(others)}."
        notes.append(Finding("sheet", "note", f"Read the sheet {quoted(name)}.", reason))
    headings = tuple(layout.header.cells) if layout.header else None
    findings = (*layout_notes(layout), *notes)
    return Grid("workbook", reading, headings, cells, lines, notes=findings, sheets=sheets, decimal=decimal)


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


def _opened(content: bytes) -> CalamineWorkbook:
    if content.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if "xl/workbook.xml" not in archive.namelist():
            raise KnnError("This is a zip archive or a document, not an .xlsx workbook. Give a CSV or .xlsx file.")
        require_size(sum(entry.file_size for entry in archive.infolist()), "Unpacked, the workbook")
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def _worksheets(book: CalamineWorkbook) -> tuple[str, ...]:
    return tuple(meta.name for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet)


def _chosen_sheet(book: CalamineWorkbook, surveys: dict[str, Survey], wanted: str | None) -> str:
    sheets = _worksheets(book)
    if wanted is not None:
        if wanted not in sheets:
            raise KnnError(f"The workbook has no sheet {quoted(str(wanted))}. It has {named(sheets, 12)}.")
        return wanted

    def merit(name: str) -> tuple[bool, int]:
        """A long list in one column is no table."""
        if name in surveys:
            return sum(count > 1 for count in surveys[name].filled.values()) > 1, surveys[name].filled.total()
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)  # of an .xls file, which is small
        return sheet.width > 1, sheet.height * sheet.width

    visible = {meta.name for meta in book.sheets_metadata if meta.visible == SheetVisibleEnum.Visible}
    return max([name for name in sheets if name in visible] or sheets, key=merit)


def _unsaved_formulas(survey: Survey | None) -> Iterator[Finding]:
    """Programs write formulas without working them out, and such cells would pass for empty ones."""
    if survey is None or not survey.unsaved:
        return
    message = f"Formulas have no saved value, in {listed((f'{column}{row}' for column, row in survey.unsaved), 3)}."
    if max(Counter(column for column, _ in survey.unsaved).values()) >= max(survey.filled.values()) / 2:
        raise KnnError(f"{message} {_RECALCULATE}")
    yield Finding("unsaved_formulas", "warning", message, f"They count as empty. {_RECALCULATE}")


def _fill_merged(rows: Rows, sheet: CalamineSheet) -> list[int]:
    """Returns the line of each cell filled. Cells merged across are titles, and stay one cell."""
    lines = []
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for below in range(top + 1, min(bottom + 1, len(rows))):
            if left < len(rows[top]) and rows[top][left] != "":
                rows[below][left] = rows[top][left]
                lines.append(below + 1)
    return lines


def _durations_to_hours(rows: Rows) -> Iterator[Finding]:
    """In a column that holds a duration, times of day are durations too."""
    places = {at for row in rows for at, cell in enumerate(row) if type(cell) not in (float, str) and _lasts(cell)}
    for row in rows:
        for at in places:
            if isinstance(row[at], time) or _lasts(row[at]):
                row[at] = _duration(row[at]) / timedelta(hours=1)
    if places:
        message = f"Durations in {counted(len(places), 'column')} were read as numbers of hours."
        yield Finding("durations", "note", message, "26:30 is 26.5.")


def _lasts(cell: Any) -> bool:
    """Under a format for times of day, 24 hours and more arrive as a date in January 1900."""
    return isinstance(cell, timedelta) or (isinstance(cell, datetime) and (cell.year, cell.month) == (1900, 1))


def _duration(cell: time | datetime | timedelta) -> timedelta:
    if isinstance(cell, timedelta):
        return cell
    return (cell if isinstance(cell, date) else datetime.combine(DAY_ZERO, cell)) - DAY_ZERO


def _cell_text(value: Any, decimal: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, CellError):
        return value.value if value.value.lower() in SPREADSHEET_ERRORS else "#N/A"
    return str(value)


def _column_text(values: Sequence[Any], decimal: str) -> pa.Array:
    if set(map(type, values)) == {float} and decimal == ".":
        return pa.array(values, pa.float64()).cast(pa.string())
    return text_array([_cell_text(value, decimal) for value in values])
