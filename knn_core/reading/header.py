"""Where the column names stand and where the data starts, judged from the first rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median_high

from knn_core.errors import KnnError
from knn_core.reading.dialect import Record
from knn_core.reading.spelling import DASHES, folded, is_number, is_word

JUDGED_COLUMNS = 60
TARGET_NAMES = ("class", "classes", "label", "labels", "target", "outcome")
_UNIT = re.compile(r"[(\[].*[)\]]|[-%°].?|[kcmµμnd]?[gmls][23²³]?(/\w+)?|units?|text|years?|n/a", re.I)
_PLACEHOLDER = re.compile(r"(x|v|var|col|column|field|unnamed:)[ _]?\d+", re.I)


@dataclass(frozen=True)
class Layout:
    header: Record | None
    data_line: int  # the first line that may hold data
    skipped: tuple[int, ...]  # titles, units and further header rows


def find_layout(head: list[Record], header_line: int | None, known: Collection[str] = ()) -> Layout:
    """`head` holds no blank rows. `known` are names to look for, where the columns are known beforehand."""
    if header_line == 0:
        return Layout(None, head[0].line, ())
    shape = _Shape.of(head)
    if header_line is not None:
        header: Record | None = _row_on(head, header_line)
    else:
        header = _row_naming(head, known) or _guess_header(head, shape, known)
    if header is None:
        above = [] if known else list(takewhile(shape.is_title, head[:-1]))
        return Layout(None, head[len(above)].line, tuple(row.line for row in above))
    position = head.index(header)
    extra = list(takewhile(shape.is_legend, head[position + 1 : position + 4]))
    below = head[position + 1 + len(extra) :]
    if known or not below:  # no row to predict is skipped
        extra, below = [], head[position + 1 :]
    if not below:
        raise KnnError(f"The file has a header on line {header.line} but no rows of data below it.")
    skipped = tuple(row.line for row in head[:position] + extra)
    keeps_blank_rows = known and "\n" not in "".join(header.cells)
    return Layout(header, header.line + 1 if keeps_blank_rows else below[0].line, skipped)


@dataclass(frozen=True)
class _Shape:
    """What the data rows look like, taken from the later half of the head."""

    filled: int
    width: int
    numeric: tuple[int, ...]
    recurring: dict[int, set[str]]  # the words of each text column that repeats itself

    @classmethod
    def of(cls, head: list[Record]) -> "_Shape":
        body = head[len(head) // 2 :]
        width = median_high(len(row.cells) for row in body)
        numeric, recurring = [], {}
        for position in sorted({*range(min(width, JUDGED_COLUMNS)), width - 1}):
            cells = [_cell(row, position) for row in body]
            others = [cell for cell in cells[-40:] if not is_number(cell)]
            if len(cells[-40:]) - len(others) > sum(map(is_word, others)):
                numeric.append(position)
            elif len(words := {folded(cell) for cell in cells} - {""}) <= len(cells) / 2 and words:
                recurring[position] = words
        return cls(median_high(row.filled for row in body), width, tuple(numeric), recurring)

    def is_full(self, row: Record) -> bool:
        return row.filled > self.filled / 2 or (row.filled == self.filled - 1 and not _cell(row, 0).strip())

    def is_title(self, row: Record) -> bool:
        cells = [cell for cell in row.cells if cell.strip()]
        short = not self.is_full(row) and (len(row.cells) < self.width or row.filled <= 2)
        return _is_comment(row, self) or (short and is_word(cells[0]) and not self.shares_words(row))

    def shares_words(self, row: Record) -> bool:
        return any(folded(_cell(row, position)) in words for position, words in self.recurring.items())

    def has_text_over_numbers(self, row: Record) -> bool:
        cells = [_cell(row, position) for position in self.numeric]
        words, numbers = sum(map(is_word, cells)), sum(map(is_number, cells))
        return words > numbers or (words == numbers > 0 and not self.shares_words(row) and len(cells) > 2)

    def is_legend(self, row: Record) -> bool:
        """Units, types or a second row of names: words, and no number, where the data has numbers."""
        cells = [_cell(row, position) for position in self.numeric]
        if all(cell.strip() in DASHES for cell in row.cells if cell.strip()):  # “no unit”, throughout
            return bool(self.numeric)
        return any(map(is_word, cells)) and not any(map(is_number, cells)) and not self.shares_words(row)


def _cell(row: Record, position: int) -> str:
    return row.cells[position] if position < len(row.cells) else ""


def _row_on(head: list[Record], line: int) -> Record:
    for row in head:
        if row.line == line:
            return row
    raise KnnError(f"Line {line} is blank or not near the top of the file. Choose another header line.")


def _row_naming(head: list[Record], known: Collection[str]) -> Record | None:
    wanted = {folded(name) for name in known}
    for row in head[:50] if wanted else ():
        hits = [cell for cell in row.cells if folded(cell) in wanted]
        if len(hits) > max(row.filled, len(wanted)) / 2 and (len(hits) > 2 or any(map(is_word, hits))):
            return row
    return None


def _guess_header(head: list[Record], shape: _Shape, known: Collection[str]) -> Record | None:
    full = [row for row in head if shape.is_full(row) and not _is_comment(row, shape)] or head
    if not shape.numeric:
        full = _below_details(full, shape)
        first = next((row for row in full if row.filled >= shape.filled - 1), full[0])
        return None if "column 1" in known or _recurs(first, head) else first
    if not shape.has_text_over_numbers(full[0]) and _has_numbers_for_names(full[0], head, shape):
        return full[0]
    rows_of_data = 0
    for position, row in enumerate(full):
        if shape.has_text_over_numbers(row) and not (rows_of_data and row.filled < shape.filled):
            stacked = [row, *takewhile(shape.is_legend, full[position + 1 : -1])]
            return max(stacked, key=_merit_as_header)
        rows_of_data += row.filled >= shape.filled
        if rows_of_data > (2 if shape.filled <= 3 else 0):  # "Exported, 2024" fills a narrow table's row
            break
    return None


def _below_details(rows: list[Record], shape: _Shape) -> list[Record]:
    """Export details can fill a narrow table's rows, but hold none of its words and end in a blank line."""
    top = list(takewhile(lambda row: not shape.shares_words(row), rows))
    spaced = [place for place in range(1, len(top)) if top[place].line > top[place - 1].line + 1]
    return rows[spaced[0] :] if len(spaced) == 1 and spaced[0] == len(top) - 1 < len(rows) / 2 else rows


def _is_comment(row: Record, shape: _Shape) -> bool:
    return row.cells[0].startswith(("#", "%", "//")) and len(row.cells) != shape.width


def _merit_as_header(row: Record) -> int:
    names = {cell.strip() for cell in row.cells} - {""}
    return sum(0 if _UNIT.fullmatch(name) else 1 if _PLACEHOLDER.fullmatch(name) else 2 for name in names)


def _recurs(first: Record, head: list[Record]) -> bool:
    below = [row for row in head if row.line > first.line and row.cells != first.cells]
    columns = [{folded(_cell(row, i)) for row in below} for i in range(len(first.cells[:JUDGED_COLUMNS]))]
    repeating = [i for i, words in enumerate(columns) if len(words) < len(below) and first.cells[i].strip()]
    hits = sum(folded(first.cells[i]) in columns[i] for i in repeating)
    return hits > 0 and hits >= len(repeating) / 2


def _has_numbers_for_names(row: Record, head: list[Record], shape: _Shape) -> bool:
    """Columns may be named 0, 1, 2 or by years or wavelengths, usually beside a word or two."""
    cells = [cell.strip() for cell in row.cells]
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    below = {folded(cell) for other in head if other.line > row.line for cell in other.cells[:1] + other.cells[-1:]}
    if any(folded(cell) in TARGET_NAMES and folded(cell) not in below for cell in (cells[0], cells[-1])):
        return row.filled >= shape.filled - 1
    words = {i for i, cell in enumerate(cells) if is_word(cell) and folded(cell) not in below}
    if len(head) < 3 or shape.shares_words(row) or row.filled < shape.filled - 1:
        return False
    if words & set(shape.numeric) and words & set(shape.recurring):
        return True
    if len(numbers) < 3 or not (min(steps) > 0 or max(steps) < 0):
        return False
    if steps == {1} and numbers[0] == 0 and len(numbers) == row.filled:
        return all(cell.isdecimal() for cell in cells if cell)
    regular = len(steps) == 1 or len(numbers) >= 8
    are_years = all(1900 <= number <= 2100 for number in numbers)
    return regular and any(are_years or i in shape.numeric or i in shape.recurring for i in words)
