"""Findings about the question that is asked: the target, the test rows, and rows that depend on each other."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knn_core.data.evidence import times
from knn_core.data.identical import overwhelming
from knn_core.data.prepared import Prepared
from knn_core.data.roles.chosen_rows import label_of_test_rows
from knn_core.findings import Finding, Fix, Severity
from knn_core.phrases import counted, named, on_lines, quoted

_HELD = {
    "subjects": "Rows with the same {} are held out together.",
    "blocks": "Stretches of rows are held out together.",
    "time": "Earlier rows train, and later rows are scored.",
}


def unsure_target(data: Prepared) -> Iterator[Finding]:
    if not data.target_is_sure:
        reason = f"{data.target_reason} The likeliest are {named(data.target_options)}."
        fix = Fix(f"Predict {quoted(data.target)}", data.choices.with_target(data.target))
        message = f"Predicting {quoted(data.target)} is a guess."
        yield Finding("unsure_target", "warning", message, reason, data.target_options, fix)


def dependent_rows(data: Prepared) -> Iterator[Finding]:
    found = data.dependence
    if found.by != "rows":
        columns = tuple(filter(None, [data.subject, data.time]))
        yield Finding(
            "dependent_rows",
            "note",
            _HELD[found.by].format(quoted(data.subject or "")),
            f"{found.reason} {found.evidence}".strip(),
            columns,
        )


def offered_splits(data: Prepared) -> Iterator[Finding]:
    """What the file suggests, though nothing that was measured demands it."""
    if data.table.sample:
        return
    for column in data.schema.values():
        if data.tested is None and column.name != data.target and (label := label_of_test_rows(column)):
            fix = Fix("Test on those rows", data.choices.with_test_rows((column.name, label)))
            message = f"{quoted(column.name)} marks some rows as {quoted(label)}."
            yield Finding("test_column", "note", message, "They can be the test rows.", (column.name,), fix)
    if data.time or data.subject or data.tested is not None:
        return
    others = (column for column in data.schema.values() if column.name != data.target)
    clocks = (column for column in others if times.is_clock(column, data.unfit) or times.is_calendar(column))
    if clock := next(filter(times.orders_the_file, clocks), None):
        fix = Fix("Split by time", replace(data.choices, time=clock.name))
        reason = "If the model is to predict the future, let it train on the past alone."
        yield Finding(
            "time_column", "note", f"The file is in order of {quoted(clock.name)}.", reason, (clock.name,), fix
        )


def identical_rows(data: Prepared) -> Iterator[Finding]:
    n_distinct = int(data.row_ids.max()) + 1
    copies = data.n_rows - n_distinct
    if copies and data.groups is None:
        message = f"The {data.n_rows:,} rows hold only {counted(n_distinct, 'distinct set')} of feature values."
        reason = "That is too few to keep copies together, so they fall on both sides and test rows have twins."
        yield Finding("few_distinct_rows", "warning", message, reason)
    elif copies:
        repeats = data.lines[np.diff(np.maximum.accumulate(data.row_ids), prepend=-1) == 0]
        message = f"{counted(copies, 'row repeats', 'rows repeat')} an earlier row's features: {on_lines(repeats)}."
        reason = "They are kept, on one side of every split, so that no row is scored against its own copy."
        severity: Severity = "warning" if copies > data.n_rows / 2 else "note"
        yield Finding("identical_rows", severity, message, reason)
        if (heavy := overwhelming(data.row_ids)).any():
            firsts = data.lines[heavy][np.unique(data.row_ids[heavy], return_index=True)[1]]
            message = f"{heavy.sum():,} of the {data.n_rows:,} rows have the features of {on_lines(firsts)}."
            reason = "They always train and are never scored, since one case would otherwise decide the score."
            yield Finding("overwhelming_copies", "warning", message, reason)
