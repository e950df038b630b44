"""A Table and the user's choices into a Dataset."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from knn_core.arrays import Floats, frozen
from knn_core.choices import Choices, TaskName
from knn_core.columns.column import Column
from knn_core.columns.dates import dates_as_numbers
from knn_core.columns.read_table import Source, read_table
from knn_core.columns.recoding import recoded
from knn_core.columns.table import Table
from knn_core.data.dataset import Dataset
from knn_core.data.identical import groups_to_hold, row_ids
from knn_core.data.target import Target, guess_target, read_target
from knn_core.data.unfit import Unfit, why_unfit
from knn_core.errors import KnnError
from knn_core.findings import Fix, FixableError
from knn_core.limits import MAX_COLUMNS
from knn_core.phrases import listed, named, quoted
from knn_core.reading.options import ReadOptions
from knn_core.reading.spelling import folded

DEFAULTS = Choices()


def load_dataset(
    source: Source,
    target: str | int | None = None,
    *,
    task: TaskName | None = None,
    name: str | None = None,
    use: Iterable[str] = (),
    ignore: Iterable[str] = (),
    kinds: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    missing: Mapping[str, Any] | Iterable[tuple[str, Any]] = (),
    cut: int | None = None,
    as_typed: Iterable[str] = (),
    **reading: Any,
) -> Dataset:
    """Read a path or bytes. `target` is a name or a position from 0; `reading` are fields of ReadOptions."""
    table = read_table(source, ReadOptions(**reading), name=name)
    choices = Choices(
        target=None if target is None else _target_name(table, target),
        use=_as_tuple(use),
        ignore=_as_tuple(ignore),
        kinds=tuple(dict(kinds).items()),
        cut=cut,
        task=task,
        as_typed=_as_tuple(as_typed),
    )
    for column, values in missing.items() if isinstance(missing, Mapping) else missing:
        choices = choices.with_missing(column, (*choices.missing_in(column), *_as_tuple(values)))
    return build_dataset(table, choices)


def build_dataset(table: Table, choices: Choices = DEFAULTS) -> Dataset:
    if unknown := sorted(choices.named_columns - set(table.names)):
        raise KnnError(f"There is no column {named(unknown)}. The columns are {named(table.names, 20)}.")
    name, reason = guess_target(table, choices.ignore) if choices.target is None else (choices.target, "")
    position = table.names.index(name)
    target = read_target(table, position, choices)
    labelled, kinds = ~np.isnan(target.column.values), dict(choices.kinds)
    columns = [
        target.column if at == position else recoded(table, at, choices, kinds.get(column.name))
        for at, column in enumerate(table.columns)
    ]
    if not labelled.all():
        columns = [column.keeping(labelled) for column in columns]
    unfit = {
        column.name: why
        for at, column in enumerate(columns)
        if at != position and (why := why_unfit(column, has_header=table.has_header))
    }
    used = _names_in_use([column for column in columns if column.name != name], unfit, choices)
    columns = [dates_as_numbers(c) if c.name in used and c.kind == "date" else c for c in columns]
    features = [column for column in columns if column.name in used]
    require_narrow(features, choices)
    _require_clear_marks([*features, target.column] if target.column.labels is None else features)
    return assemble(table, choices, target, reason, columns, features, unfit)


def assemble(
    table: Table,
    choices: Choices,
    target: Target,
    reason: str,
    columns: list[Column],
    features: list[Column],
    unfit: Mapping[str, Unfit],
    X: Floats | None = None,
) -> Dataset:
    X = np.column_stack([column.values for column in features]) if X is None else X
    labelled = ~np.isnan(target.column.values)
    ids = frozen(row_ids(X, [column.values for column in features if column.labels is None]))
    return Dataset(
        name=table.name,
        columns=table.names,
        target=target.column.name,
        features=tuple(column.name for column in features),
        categories=tuple(column.labels for column in features),
        classes=target.column.labels or (),
        X=frozen(X),
        y=frozen(target.y),
        lines=frozen(table.lines[labelled]),
        groups=groups_to_hold(ids),
        dates=tuple(column.name for column in features if column.kind == "date"),
        choices=choices,
        target_reason=reason or "It was chosen.",
        table=table,
        labelling=target,
        schema={column.name: column for column in columns},
        unfit=unfit,
        row_ids=ids,
    )


def require_narrow(features: list[Column], choices: Choices) -> None:
    widths = {c.name: 1 if c.labels is None else len(c.labels) + bool(c.n_gaps) for c in features}
    if (total := sum(widths.values())) <= MAX_COLUMNS.value:
        return
    widest = max(widths, key=widths.__getitem__)
    if widths[widest] == 1:
        raise KnnError(MAX_COLUMNS.refusal(f"The data has {total:,} feature columns"))
    found = f"With a column for each category there are {total:,}, and {quoted(widest)} makes {widths[widest]:,}"
    fix = Fix(f"Leave out {quoted(widest)}", choices.with_use(widest, False))
    raise FixableError(MAX_COLUMNS.refusal(found), fix)


def _require_clear_marks(features: list[Column]) -> None:
    if column := next((each for each in features if each.in_doubt), None):
        raise KnnError(
            f"{quoted(column.ambiguous)} in {quoted(column.name)} can be read in two ways: its mark may be decimal "
            "or thousands, and nothing in the file says which. Set the decimal mark."
        )


def _names_in_use(columns: list[Column], unfit: Mapping[str, Unfit], choices: Choices) -> set[str]:
    ignored, put_back = set(choices.ignore), set(choices.use)
    wanted = [column for column in columns if column.name not in ignored]
    used = {column.name for column in wanted if column.name not in unfit or column.name in put_back}
    # With nothing else to go on, numbers that vary must be what was measured. They keep their warning.
    used = used or {c.name for c in wanted if c.kind == "number" and not c.has_at_most(1)}
    if used:
        return used
    if not wanted:
        fix = Fix("Use the default features", replace(choices, ignore=()))
        raise FixableError("Every feature is left out. Put at least one column back in.", fix)
    whys = listed(f"{quoted(column.name)} {unfit[column.name].why}" for column in wanted)
    raise KnnError(f"No column can serve as a feature: {whys}. Add measurements, or put one back in.")


def _target_name(table: Table, target: str | int) -> str:
    if isinstance(target, str):
        alike = [name for name in table.names if folded(name) == folded(target)]
        return alike[0] if len(alike) == 1 else target
    if not -len(table.names) <= target < len(table.names):
        raise KnnError(f"There is no column at position {target}: they run from 0 to {len(table.names) - 1}.")
    return table.names[target]


def _as_tuple(values: Any) -> tuple[Any, ...]:
    return tuple(values) if isinstance(values, Iterable) and not isinstance(values, str) else (values,)
