"""Which column is to be predicted, where nobody has said, and whether that is sure or must be asked."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_core.columns.column import Column
from knn_core.columns.table import Table
from knn_core.data.roles.chosen_rows import label_of_test_rows
from knn_core.data.roles.target import is_continuous
from knn_core.data.roles.unfit import why_unfit
from knn_core.limits import MAX_CLASSES
from knn_core.phrases import named, quoted
from knn_core.reading.header import TARGET_NAMES
from knn_core.reading.spelling import name_words

GENERIC_NAMES = {*TARGET_NAMES, "classe", "klasse", "clase"}
OUTCOME_NAMES = {"diagnosis", "survived", "churn", "churned", "attrition", "exited", "fraud", "spam"}
# These are as often features, so they mark a target only at the edge of the table.
EDGE_NAMES = {"y", "species", "variety", "cultivar", "quality", "response", "result", "approved", "purchased"}
HINT_WORDS = {"status", "default", "disease", "death", "died", "survival", "decision", "risk", "grade", "output"}
VAGUE_NAMES = {"type", "category", "group", "kind"}
AMOUNT_NAMES = {"price", "charges", "strength", "sales", "profit", "revenue", "yield", "cost"}
AMOUNT_WORDS = AMOUNT_NAMES | {"value", "salary", "wage", "income", "score", "rating", "amount", "total", "count"}
ATTRIBUTE_WORDS = {"sex", "gender", "year", "month", "day", "weekday", "fold", "split", "batch", "season"}
PLACE_WORDS = {"region", "state", "country", "city", "origin", "site", "location"}
SEXES = ({"m", "f"}, {"male", "female"})
MOST_OPTIONS = 5


@dataclass(frozen=True)
class Guess:
    """The column to predict, and why."""

    name: str
    reason: str
    is_sure: bool = True
    options: tuple[str, ...] = ()  # the likeliest columns, best first, where it is not sure


class _Candidate(NamedTuple):
    column: Column
    points: int  # for the ranking alone
    reason: str
    marked: bool  # enough to be sure, unless another column's name is as telling
    telling: int  # how strongly its name suggests a target: 0, 1 or 2


def guess_target(table: Table, ignored: Collection[str] = ()) -> Guess:
    """The likeliest target among the columns that are not `ignored`. It is sure only where one column is marked."""
    if table.stated_target is not None:
        return Guess(table.stated_target, "It is what this data was collected to predict.")
    everyone = sorted(_candidates(table), key=lambda each: each.points)[::-1]  # among equals, the last column
    best, *others = [each for each in everyone if each.column.name not in ignored] or everyone
    rivals = [each for each in others if each.telling >= max(1, best.telling)]
    constant = [] if best.telling == 2 else _constant_labels(table, best.column)
    if best.marked and not rivals and not constant:
        return Guess(best.column.name, best.reason)
    doubt = "Neither a name nor the layout marks one column as the one to predict."
    if best.telling and rivals:
        doubt = f"The names {named(each.column.name for each in (best, *rivals[:2]))} all suggest a target."
    if constant:
        doubt = (
            f"{quoted(constant[0])} could be the one to predict, but holds a single value: add rows of other classes."
        )
    usable = [each for each in others if each.points > 0]
    leading = sorted(usable, key=lambda each: table.columns.index(each.column))[:1]  # targets often stand first
    options = dict.fromkeys(each.column.name for each in (best, *usable[: MOST_OPTIONS - 2], *leading, *usable))
    return Guess(best.column.name, doubt, False, tuple(options)[:MOST_OPTIONS])


def _candidates(table: Table) -> list[_Candidate]:
    body = _without_edges(table)
    few = [column for column in body if _could_be_classes(column)]
    texts = [column for column in body if column.kind == "category" and not column.style.numeric]
    is_coordinate = {"x", "y"} < {column.name.casefold() for column in table.columns}
    is_coordinate &= len(body) > 2

    def judged(column: Column) -> _Candidate:
        words = name_words(column.name)
        name = "" if is_coordinate and column.name.casefold() == "y" and column not in few else " ".join(words)
        name = "" if any(map(str.isdigit, column.name)) else name
        first, last, classes = column is body[0], column is body[-1], column in few
        amounts = column.kind == "number" and not column.has_at_most(4)
        by_name = "Its name says that it is the one to predict."
        if name in GENERIC_NAMES:  # even if unusable: a message about the intended column beats results for another
            is_school_word = name in ("class", "classes", "classe", "klasse", "clase")
            marked = first or last or not is_school_word
            return _Candidate(column, (100 if marked else 70) + last, by_name, marked, 2)
        if name in OUTCOME_NAMES and (classes or column.has_at_most(1)):
            return _Candidate(column, 90 + last, by_name, True, 2)
        if name in EDGE_NAMES and (classes or column.has_at_most(1) or (amounts and last)):
            return _Candidate(column, 80 + last, by_name, last or (first and name == "y"), 2 if last or first else 1)
        if not (classes or amounts) or (column not in body and not GENERIC_NAMES.intersection(words)):
            is_lone_class = last and column.kind == "category" and column.n_distinct == 1
            return _Candidate(column, 11 if is_lone_class else -100 + last, "It is the last column.", False, 0)
        if classes and (_is_attribute(column) or label_of_test_rows(column)):
            return _Candidate(column, 1 + last, "It has a few repeated values.", False, 0)
        telling = (GENERIC_NAMES | OUTCOME_NAMES | EDGE_NAMES | HINT_WORDS).intersection(words) - {"y"}
        if telling and (classes or {"target", "output"} & telling):
            marked = last and bool(telling & (GENERIC_NAMES | OUTCOME_NAMES))
            return _Candidate(column, (50 if first or last else 30) + last, by_name, marked, 1)
        if amounts and AMOUNT_WORDS.intersection(words) and is_continuous(column):
            points = 24 + 20 * last if AMOUNT_NAMES.intersection(words) else 8 + 10 * last
            reason = "It is the last column, and its name suggests an amount to predict."
            return _Candidate(column, points, reason, last and name in AMOUNT_NAMES, 1)
        if (first or last) and _indexes_the_rows(column, few):
            return _Candidate(column, 1, "It has a few repeated values.", False, 0)
        if not classes:
            return _Candidate(column, 2 + 8 * last + 2 * first, "It is the last column.", False, 0)
        only_text = texts == [column] or (table.format == "arff" and last and column.kind == "category")
        points = 3 + 22 * only_text + 9 * first + (17 if column.has_at_most(12) or column.labels else 8) * last
        points += 10 * (name in VAGUE_NAMES and first and not body[-1].has_at_most(2))
        reason = f"It is the last column, and the only one with {'text' if only_text else 'a few repeated values'}."
        alone = texts == [column] or (few == [column] and column.has_at_most(2))
        return _Candidate(column, points, reason, last and alone and PLACE_WORDS.isdisjoint(words), 0)

    return [judged(column) for column in table.columns]


def _without_edges(table: Table) -> list[Column]:
    """Without the ids, dates, notes and empty columns that stand around the data."""

    def is_data(column: Column) -> bool:
        unfit = why_unfit(column, has_header=table.has_header)
        return unfit is None or (unfit.code == "constant" and column.kind == "category")

    columns = table.columns
    start = next((at for at, column in enumerate(columns) if is_data(column)), 0)
    stop = next((at for at in range(len(columns), 0, -1) if is_data(columns[at - 1])), len(columns))
    return list(columns[start:stop])


def _constant_labels(table: Table, besides: Column) -> list[str]:
    """Columns that would be the labels, had the file not been filtered down to one class."""
    edges = (table.columns[0], table.columns[-1])
    constant = [c for c in table.columns if c is not besides and c.has_at_most(1) and not c.n_gaps]
    return [c.name for c in constant[::-1] if c.kind == "category" or (c in edges and c.values[0] in (0, 1))]


def _is_attribute(column: Column) -> bool:
    words, labels = name_words(column.name), {label.casefold() for label in column.labels or ()}
    is_sex = len(labels) <= 3 and any(sexes <= labels for sexes in SEXES)
    return is_sex or (len(words) <= 2 and not ATTRIBUTE_WORDS.isdisjoint(words))


def _indexes_the_rows(column: Column, few: list[Column]) -> bool:
    """Whether it has many values, each of which comes once with each of another's, as states do with years."""
    if column not in few or column.has_at_most(9):
        return False
    n_rows = len(column.values)
    partners = (other for other in few if n_rows <= column.n_distinct * other.n_distinct <= 1.25 * n_rows)
    return any(len(np.unique(column.values + 1j * other.values)) == n_rows for other in partners)


def _could_be_classes(column: Column) -> bool:
    most = min(MAX_CLASSES.value, max(2, len(column.present) * 2 // 3))
    if column.kind == "number":
        most = min(most, 50 if column.is_whole else 4)
    if column.kind == "date" or not column.has_at_most(most) or column.n_distinct < 2:
        return False
    return column.n_gaps <= len(column.present) * 4 and not is_continuous(column)
