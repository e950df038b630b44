"""The target's classes or amounts."""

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
from knn_core.reading.spelling import name_words, number_text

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
    if column.present.min() > 1:  # class codes count from 0 or 1
        return True
    counts = np.sqrt(np.unique(column.present, return_counts=True)[1])
    return bool(counts.max() > 2 * counts.min() and np.mean(np.diff(counts) ** 2) < counts.var())


def ways_to_predict(column: Column) -> tuple[str, ...]:
    """The tasks that a column allows, and "cut" where its amounts can be cut into classes."""
    if not (column.kind == "number" or column.style.numeric):
        return ("classification",)
    ways = ["classification"] * (not _too_many_for_classes(column))
    return (*ways, "regression", *["cut"] * (column.kind == "number" and not column.has_at_most(2)))


def _too_many_for_classes(column: Column) -> bool:
    return is_continuous(column) and not column.has_at_most(min(MAX_CLASSES.value, len(column.present) // 2))


def read_target(table: Table, position: int, choices: Choices) -> Target:
    name = table.columns[position].name
    column = recoded(table, position, choices, dict(choices.kinds).get(name))
    if choices.cut is not None:
        target = _cut(column, choices.cut)
    elif (choices.task or guess_task(column)) == "regression":
        return Target(_as_amounts(recoded(table, position, choices, "number")))
    elif _too_many_for_classes(column):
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
