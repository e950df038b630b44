"""Columns that would mislead k-NN, and are left out unless the user puts them back."""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats
from knn_core.columns.column import Column
from knn_core.columns.dates import holds_date_numbers
from knn_core.reading.spelling import name_words

MOST_CATEGORIES = 200
FEWEST_ROWS = 8  # in a shorter table, measurements count up or differ throughout by chance
LONGEST_CYCLE = 60  # days of the month and minutes count up too, but come round again
ID_WORDS = {"id", "uuid", "guid", "identifier", "rowid"}
ID_ENDINGS = {"number", "code", "no", "nr", "num", "key", "index", "idx", "row", "unnamed"}
NOTE_WORDS = {"comment", "comments", "note", "notes", "remark", "remarks", "description"}


@dataclass(frozen=True)
class Unfit:
    code: str  # "empty", "constant", "date", "id", "free_text", "many_categories", "leak" or "split"
    why: str


def why_unfit(column: Column, *, has_header: bool) -> Unfit | None:
    if column.has_at_most(0):
        return Unfit("empty", "has no values")
    # A text in some rows and nothing in the others is a yes-or-no feature.
    if column.has_at_most(1) and (column.kind != "category" or not column.n_gaps):
        return Unfit("constant", "has one value throughout")
    if column.kind == "date" or holds_date_numbers(column):
        return Unfit("date", "holds dates or times")
    if column.kind == "category":
        return _why_text_unfit(column)
    why = _why_number_id(column, has_header) if column.is_whole else None
    return Unfit("id", why) if why else None


def _why_text_unfit(column: Column) -> Unfit | None:
    n_values, n_rows, words = column.n_distinct, len(column.present), name_words(column.name)
    spread = (column.labels or ())[:: max(1, n_values // 200)]
    is_prose = np.mean([label.count(" ") for label in spread]) >= 4 and n_values >= max(8, n_rows / 10)
    if is_prose or (NOTE_WORDS.issuperset(words) and words and n_values > 2):
        return Unfit("free_text", "holds free text")
    if n_values > n_rows / 2 and (n_values > 12 or n_values == n_rows >= 5):
        return Unfit("id", f"has {n_values:,} different texts in {n_rows:,} rows")
    if not ID_WORDS.isdisjoint(words) and (n_values > 12 or n_values == n_rows):
        return Unfit("id", "is named as an id")
    if n_values > MOST_CATEGORIES:
        return Unfit("many_categories", f"has {n_values:,} categories")
    return None


def _why_number_id(column: Column, has_header: bool) -> str | None:
    values, words = column.present, name_words(column.name)
    if not ID_WORDS.isdisjoint(words):
        return "is named as an id"
    if len(values) < FEWEST_ROWS:
        return None
    steps = np.diff(values)
    counts = max(np.mean(steps == 1), np.mean(steps == -1)) >= 0.7
    if counts and (column.n_distinct > LONGEST_CYCLE or _mostly_distinct(column)):
        return "counts the rows"
    if words and words[-1] in ID_ENDINGS and _mostly_distinct(column):
        return "is named as a number or code, and differs in nearly every row"
    if len(values) >= 30 and np.ptp(values) == len(values) - 1 and column.n_distinct == len(values):
        return "numbers the rows"
    # A header that names all columns but the first marks it as row labels; otherwise size must.
    leads = column.name == "column 1" and (has_header or (len(values) >= 30 and _look_issued(values)))
    if leads and _mostly_distinct(column):
        return "stands first with no name, and differs in nearly every row"
    return None


def _look_issued(values: Floats) -> bool:
    """Codes are long, or start far from zero. Amounts reach down towards it, or are rounded."""
    low, middle = np.quantile(values, [0.05, 0.5])
    is_long = middle >= 500_000 or (middle >= 10_000 and low > 0.6 * middle)
    return bool(is_long and np.mean(values % 10 == 0) < 0.5)


def _mostly_distinct(column: Column) -> bool:
    return column.n_distinct >= 0.9 * len(column.present)
