"""Which column is to be predicted, and its classes or amounts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from knn_core.arrays import Floats, Targets
from knn_core.choices import Choices, TaskName
from knn_core.columns.column import Column
from knn_core.columns.recoding import recoded
from knn_core.columns.table import Table
from knn_core.errors import KnnError
from knn_core.findings import Fix, FixableError
from knn_core.limits import MAX_CLASSES
from knn_core.phrases import quoted
from knn_core.reading.header import TARGET_NAMES
from knn_core.reading.spelling import name_words, number_text

GENERIC_NAMES = (*TARGET_NAMES, "classe", "klasse", "clase")
OUTCOME_NAMES = (
    *("y", "species", "diagnosis", "survived", "churn", "churned", "attrition", "exited", "fraud", "spam"),
    *("variety", "cultivar", "quality", "response", "result", "approved", "purchased"),
)
VAGUE_NAMES = ("type", "category", "group", "status", "kind")
ATTRIBUTE_WORDS = {"sex", "gender", "year", "month", "day", "weekday", "fold", "split", "batch"}
CLASS_WORDS = {"class", "classes", "label", "category", "type", "code", "id", "species", "digit"}
CUT_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Target:
    column: Column  # categories, whose labels are the classes; or numbers, for an amount
    uncut: Column | None = None  # the numbers, where they were cut into classes
    edges: tuple[float, ...] = ()

    @property
    def y(self) -> Targets:
        """For the rows that have a value: class codes, or amounts."""
        return self.column.present.astype(np.float64 if self.column.labels is None else np.int64)


def guess_target(table: Table, ignored: tuple[str, ...] = ()) -> tuple[str, str]:
    """A column's name, and the reason for taking it."""
    if table.stated_target is not None:
        return table.stated_target, "It is what this data was collected to predict."
    offered = [column for column in table.columns if column.name not in ignored]
    column, reason = next(_guesses(offered or list(table.columns)))
    return column.name, reason


def _guesses(columns: list[Column]) -> Iterator[tuple[Column, str]]:
    """Every guess, best first."""
    by_name = "Its name says that it is the one to predict."
    # Even if unusable: a message about the intended column beats results for another.
    yield from ((column, by_name) for column in _named(columns[::-1], GENERIC_NAMES))
    few = [column for column in columns if _could_be_classes(column)]
    yield from ((column, by_name) for column in _named(few[::-1], OUTCOME_NAMES))
    columns = [column for column in columns if len(column.present)] or columns
    likely = [column for column in few if not _is_attribute(column)]
    telling = {*GENERIC_NAMES, *OUTCOME_NAMES[1:]}
    hinted = [column for column in likely[::-1] if not telling.isdisjoint(name_words(column.name))]
    yield from ((column, by_name) for column in hinted if column in (columns[0], columns[-1]))
    unusable = [column for column in _named(columns, OUTCOME_NAMES[1:]) if column.has_at_most(1)]
    yield from ((column, by_name) for column in unusable)
    texts = [column for column in few if column.kind == "category" and not column.style.numeric]
    if len(texts) == 1 and texts[0] in likely:
        yield texts[0], "It is the only text column with a few repeated values."
    if columns[0] in _named(few, VAGUE_NAMES) and not columns[-1].has_at_most(2):
        yield columns[0], "It is the first column, and its name suggests classes."
    if columns[-1] in likely and not (_is_count(columns[-1]) and columns[0] in likely):
        yield columns[-1], "It is the last column, and has a few repeated values."
    if columns[0] in likely:
        yield columns[0], "It is the first column, and has a few repeated values."
    yield from ((column, by_name) for column in hinted)
    if columns[-1].kind == "category" and columns[-1].n_distinct == 1:
        yield columns[-1], "It is the last column."
    for column in [c for c in likely if c in texts][::-1] + likely[::-1] + few[::-1]:
        yield column, "It has a few repeated values; nothing else marks a column as the target."
    yield from ((c, "It is a text column.") for c in columns[::-1] if c.labels and c.n_distinct == 1)
    yield columns[-1], "It is the last column."


def _named(columns: list[Column], names: tuple[str, ...]) -> list[Column]:
    return [column for name in names for column in columns if column.name.casefold().strip("_ :") == name]


def _is_attribute(column: Column) -> bool:
    words = name_words(column.name)
    return len(words) <= 2 and not ATTRIBUTE_WORDS.isdisjoint(words)


def _is_count(column: Column) -> bool:
    return column.kind == "number" and not column.has_at_most(12)


def _could_be_classes(column: Column) -> bool:
    most = min(MAX_CLASSES.value, max(2, len(column.present) * 2 // 3))
    if column.kind == "number":
        most = min(most, 50 if column.is_whole else 4)
    if column.kind == "date" or not column.has_at_most(most) or column.n_distinct < 2:
        return False
    return column.n_gaps <= len(column.present) * 4 and not is_continuous(column)


def is_continuous(column: Column) -> bool:
    """Amounts, not class codes: too many values, values that seldom repeat, or scattered ones."""
    if column.kind != "number" or column.has_at_most(4):
        return False
    if not column.has_at_most(MAX_CLASSES.value):
        return True
    n_values, n_rows = column.n_distinct, len(column.present)
    consecutive = column.is_whole and np.ptp(column.present) < 2 * n_values
    if consecutive:
        return n_values > 10 and n_values > n_rows / 3
    return n_values > n_rows / 2 or n_values > (20 if column.is_whole else 10)


def guess_task(column: Column) -> TaskName:
    return "regression" if is_continuous(column) or _is_tally(column) else "classification"


def _is_tally(column: Column) -> bool:
    """Whole amounts, such as ages, thin out smoothly. Class codes are about equally common, or common at random."""
    if not column.is_whole or column.has_at_most(10) or not CLASS_WORDS.isdisjoint(name_words(column.name)):
        return False
    counts = np.sqrt(np.unique(column.present, return_counts=True)[1])
    return bool(counts.max() > 2 * counts.min() and np.mean(np.diff(counts) ** 2) < counts.var())


def read_target(table: Table, position: int, choices: Choices) -> Target:
    name = table.columns[position].name
    column = recoded(table, position, choices, dict(choices.kinds).get(name))
    if choices.cut is not None:
        target = _cut(column, choices.cut)
    elif (choices.task or guess_task(column)) == "regression":
        return Target(_as_amounts(recoded(table, position, choices, "number")))
    elif is_continuous(column) and not column.has_at_most(min(MAX_CLASSES.value, len(column.present) // 2)):
        raise FixableError(
            f"The target {quoted(name)} holds {column.n_distinct:,} different amounts, not classes. "
            "Predict the amount, or cut it into classes of equal size.",
            Fix(f"Cut it into {CUT_CLASSES} classes", replace(choices, target=name, cut=CUT_CLASSES)),
        )
    else:
        target = Target(column if column.kind == "category" else recoded(table, position, choices, "category"))
    require_classes(target.column)
    return target


def _as_amounts(column: Column) -> Column:
    subject = f"The target {quoted(column.name)}"
    if column.kind != "number":
        raise KnnError(f"{subject} holds dates, not amounts. Choose another target.")
    if column.has_at_most(1):
        raise KnnError(f"{subject} never varies, so there is nothing to predict. Choose another target.")
    return column


def require_classes(column: Column) -> None:
    classes, subject = column.labels or (), f"The target {quoted(column.name)}"
    if not classes:
        raise KnnError(f"{subject} is empty: no row has a label. Choose another target.")
    if len(classes) == 1:
        raise KnnError(
            f"{subject} has only one class, {quoted(classes[0])}, so there is nothing to tell apart. "
            "Choose another target, or add rows of other classes."
        )
    MAX_CLASSES.require(len(classes), subject)


def cut_codes(values: Floats, edges: tuple[float, ...]) -> Floats:
    return np.where(np.isnan(values), np.nan, np.searchsorted(edges, values, side="left"))


def _cut(column: Column, n_classes: int) -> Target:
    if column.kind != "number" or column.has_at_most(1):
        raise KnnError(f"The target {quoted(column.name)} holds no range of numbers, so it cannot be cut.")
    MAX_CLASSES.require(n_classes, "The cut")
    values = column.present
    quantiles = np.quantile(values, np.arange(1, n_classes) / n_classes, method="lower")
    below_top = values[values < values.max()].max()  # the top class must not be empty
    edges = tuple(np.unique(np.minimum(quantiles, below_top)).tolist())
    texts = [f"{edge:.6g}" if abs(edge) < 1e6 else number_text(edge) for edge in edges]
    texts = texts if len(set(texts)) == len(texts) else [number_text(edge) for edge in edges]
    between = [f"over {low} to {high}" for low, high in pairwise(texts)]
    labels = (f"up to {texts[0]}", *between, f"over {texts[-1]}")
    return Target(
        replace(column, kind="category", values=cut_codes(column.values, edges), labels=labels), column, edges
    )
