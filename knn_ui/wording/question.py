"""Sentences about what a dataset is asked: the target, its kind, and the test rows."""

from knn_core import Dataset
from knn_core.columns.column import Column
from knn_core.data.roles.target import guess_task
from knn_core.phrases import counted, named, quoted


def summary(data: Dataset) -> str:
    size = f"{counted(data.n_rows, 'row')} and {counted(len(data.features), 'feature')}"
    if data.classes:
        return f"{size}, to tell {len(data.classes)} classes of {quoted(data.target)} apart."
    return f"{size}, to predict the amount {quoted(data.target)}."


def contents(column: Column) -> str:
    """What a column holds, to choose a target by."""
    if column.labels is not None:
        return f"{counted(column.n_distinct, 'class', 'classes')}: {named(column.labels, 4)}"
    ends, is_amount = (column.present.min(), column.present.max()), guess_task(column) == "regression"
    mark = "," if is_amount and max(map(abs, ends)) >= 10_000 else ""  # years and codes take none
    low, high = (f"{value:{mark}.6g}" for value in ends)
    if is_amount:
        return f"An amount, from {low} to {high}"
    return f"{counted(column.n_distinct, 'class', 'classes')}, numbered {low} to {high}"


def why_this_task(data: Dataset, column: Column) -> str:
    """`column` is the target as it was read."""
    if data.labelling.edges:
        return f"Its amounts are cut into {len(data.classes)} classes of about equal size, and the neighbours vote."
    holds = f"It holds {column.n_distinct:,} different {'numbers' if column.labels is None else 'labels'}"
    if not data.classes:
        return f"{holds}. The prediction is the neighbours' mean."
    either = " If they are ratings or counts, they can be an amount." * (
        column.labels is None and column.n_distinct > 2
    )
    return f"{holds}, and the neighbours vote for one.{either}"
