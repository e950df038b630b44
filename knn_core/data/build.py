"""A Table and the user's choices into prepared rows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from knn_core.arrays import Floats, frozen, side_by_side
from knn_core.choices import Choices
from knn_core.columns.column import Column
from knn_core.columns.dates import dates_as_numbers
from knn_core.columns.recoding import recoded
from knn_core.columns.table import Table
from knn_core.data.evidence.judge import BUILT_IN, Judgement, judge
from knn_core.data.identical import groups_to_hold, row_ids
from knn_core.data.prepared import Prepared
from knn_core.data.roles.chosen_rows import chosen_test_rows, label_of_test_rows
from knn_core.data.roles.guess import Guess, guess_target
from knn_core.data.roles.leaks import find_leaks
from knn_core.data.roles.target import Target, read_target
from knn_core.data.roles.unfit import Unfit, why_unfit
from knn_core.errors import KnnError
from knn_core.findings import Fix, FixableError
from knn_core.limits import MAX_COLUMNS
from knn_core.phrases import listed, named, quoted

DEFAULTS = Choices()


def prepare(table: Table, choices: Choices) -> Prepared:
    """A table that was read, under the user's choices. Whatever they leave open is worked out."""
    if unknown := sorted(choices.named_columns - set(table.names)):
        raise KnnError(f"There is no column {named(unknown)}. The columns are {named(table.names, 20)}.")
    if choices.target in choices.splitting_columns:
        raise KnnError(f"{quoted(str(choices.target))} is the target, so it cannot also decide the split.")
    guess = guess_target(table, choices.not_the_target)
    if choices.target is not None and not (guess.is_sure and guess.name == choices.target):
        guess = Guess(choices.target, "It was chosen.")
    position = table.names.index(guess.name)
    target = read_target(table, position, choices)
    labelled, kinds = ~np.isnan(target.column.values), dict(choices.kinds)
    columns = [
        target.column if at == position else recoded(table, at, choices, kinds.get(column.name))
        for at, column in enumerate(table.columns)
    ]
    if not labelled.all():
        columns = [column.keeping(labelled) for column in columns]
    others = [column for at, column in enumerate(columns) if at != position]
    unfit = {column.name: why for column in others if (why := why_unfit(column, has_header=table.has_header))}
    unfit |= _of_the_split(others, None, None, choices)
    is_ours = table.sample is not None or table.truth is not None
    if not is_ours:
        apart = {*unfit, *choices.splitting_columns}
        unfit |= find_leaks([column for column in others if column.name not in apart], columns[position])
    judgement = Judgement(BUILT_IN)
    if not is_ours or choices.subject is not None or choices.time is not None:
        judgement = judge(others, _features_to_judge(others, unfit, choices), columns[position], unfit, choices)
    unfit |= _of_the_split([], judgement.subject, judgement.time, choices)
    features = _features(others, unfit, choices)
    _require_clear_marks([*features, target.column] if target.column.labels is None else features)
    return assemble(table, choices, target, guess, columns, features, unfit, judgement)


def assemble(
    table: Table,
    choices: Choices,
    target: Target,
    guess: Guess,
    columns: list[Column],
    features: list[Column],
    unfit: Mapping[str, Unfit],
    judgement: Judgement,
    X: Floats | None = None,
) -> Prepared:
    X = side_by_side([column.values for column in features]) if X is None else X
    labelled = ~np.isnan(target.column.values)
    ids = frozen(row_ids(X, [column.values for column in features if column.labels is None]))
    schema = {column.name: column for column in columns}
    return Prepared(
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
        subject=judgement.subject,
        subjects=frozen(judgement.subjects.codes) if judgement.subjects else None,
        time=judgement.time,
        times=judgement.times,
        tested=chosen_test_rows(schema, choices, len(X)),
        dependence=judgement.dependence,
        overruled=judgement.overruled,
        choices=choices,
        guess=guess,
        table=table,
        labelling=target,
        schema=schema | {column.name: column for column in features},
        unfit=unfit,
        row_ids=ids,
    )


def _of_the_split(columns: list[Column], subject: str | None, time: str | None, choices: Choices) -> dict[str, Unfit]:
    """Columns that describe the split, and not the case."""
    whys = {column.name: "says which rows train and which test" for column in columns if label_of_test_rows(column)}
    roles = {(choices.test_where or [None])[0]: "marks the test rows", time: "is the time", subject: "is the subject"}
    return {name: Unfit("split", why) for name, why in (whys | roles).items() if name is not None}


def _features(columns: list[Column], unfit: Mapping[str, Unfit], choices: Choices) -> list[Column]:
    used = _names_in_use(columns, unfit, choices)
    features = [dates_as_numbers(c) if c.kind == "date" else c for c in columns if c.name in used]
    require_narrow(features, choices)
    return features


def _features_to_judge(columns: list[Column], unfit: Mapping[str, Unfit], choices: Choices) -> list[Column]:
    """With a named subject or time among them, if it would otherwise be a feature."""
    stated = _of_the_split([], choices.subject, choices.time, choices)
    usable = {c.name: c for c in columns if c.name in stated and c.name not in (*unfit, *choices.ignore)}
    usable |= {column.name: column for column in _features(columns, {**unfit, **stated}, choices)}
    return [usable[column.name] for column in columns if column.name in usable]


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
