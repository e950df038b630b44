"""What in a dataset would fool k-NN, or whoever reads its scores."""

from collections.abc import Iterator

import numpy as np

from knn_core.checkup import changes, independence
from knn_core.checkup.missing_codes import missing_codes
from knn_core.columns.dates import may_be_date_numbers
from knn_core.data.prepared import Prepared
from knn_core.findings import Finding, Fix, Severity, worst_first
from knn_core.phrases import counted, listed, named, on_lines, quoted
from knn_core.reading.spelling import number_text

SAMPLED_ROWS = 2000
FEWEST_ROWS_TO_JUDGE = 20
LEAK_DISORDER = 0.04
TINY_CLASS = 5
LOPSIDED = 4
ROWS_PER_COLUMN = 3
DOMINANT_SHARE = 0.7
KNOWN_TOO_LATE = "If that is known only once the class is, the scores promise more than new rows will get."


def check_up(data: Prepared) -> tuple[Finding, ...]:
    features = [data.schema[name] for name in data.features]
    in_use = [*features, data.labelling.column]
    giveaways = list(_giveaways(data))
    return worst_first(
        [
            *independence.unsure_target(data),
            *giveaways,
            *_one_value_classes(data, {name for finding in giveaways for name in finding.columns}),
            *independence.dependent_rows(data),
            *independence.offered_splits(data),
            *changes.unfit_columns(data),
            *data.table.notes,
            *changes.coerced_cells(in_use),
            *missing_codes(data),
            *_possible_dates(data),
            *independence.identical_rows(data),
            *_conflicting_rows(data),
            *changes.unlabelled_rows(data),
            *_class_sizes(data),
            *_too_wide(data),
            *changes.cut_target(data),
            *changes.gaps(features),
            *changes.spellings(in_use, data.choices),
        ]
    )


def dominant_feature(data: Prepared) -> Finding | None:
    """The feature that makes up most of the distance between rows when nothing is scaled."""
    if len(data.features) < 2:
        return None
    spreads = np.array([_spread(data, name) for name in data.features])
    if not spreads.sum() > 0:
        return None
    share, name = spreads.max() / spreads.sum(), data.features[int(spreads.argmax())]
    if share < (0.9 if len(spreads) < 5 else DOMINANT_SHARE):  # among few, one is bound to lead
        return None
    values = data.schema[name].present
    span = (
        f"It runs from {values.min():,.6g} to {values.max():,.6g}"
        if data.schema[name].labels is None
        else "It varies most"
    )
    message = f"Unscaled, {quoted(name)} makes up {min(share, 0.999):.1%} of the squared distance between rows."
    reason = f"{span}, so the other features hardly count. Turn scaling on."
    return Finding("dominant_feature", "warning", message, reason, (name,))


def _spread(data: Prepared, name: str) -> float:
    """A feature's variance; for a category, that of its one-hot columns together."""
    column = data.schema[name]
    if column.labels is None:
        return float(column.present.var()) if len(column.present) else 0.0
    shares = np.unique(column.values, return_counts=True)[1] / len(column.values)
    return float(1 - (shares**2).sum())


def _giveaways(data: Prepared) -> Iterator[Finding]:
    """Sorted by such a feature, the rows change class hardly more often than there are classes."""
    if not data.classes or data.n_rows < FEWEST_ROWS_TO_JUDGE or len(data.features) < 2:
        return
    rows = np.random.default_rng(0).permutation(data.n_rows)[:SAMPLED_ROWS]  # shuffled, so ties fall by chance
    y = data.y[rows]
    counts = np.unique(y, return_counts=True)[1]
    by_chance = len(y) * (1 - ((counts / len(y)) ** 2).sum()) - (len(counts) - 1)
    if by_chance < FEWEST_ROWS_TO_JUDGE / 3:
        return
    names = []
    for name, values, labels in zip(data.features, data.X[rows].T, data.categories, strict=True):
        order = np.argsort(values, kind="stable")
        changed = np.diff(y[order]) != 0
        if labels is None:
            surplus, possible = changed.sum() - (len(counts) - 1), by_chance
        else:  # categories have no order, so only rows of one category are compared
            alike = np.diff(np.nan_to_num(values[order], nan=-1)) == 0
            surplus, possible = (changed & alike).sum(), by_chance * (alike.mean() > 0.5)
        if surplus < LEAK_DISORDER * possible and name not in data.unfit:
            names.append(name)
    if names:
        message = f"{named(names)} alone all but {'gives' if len(names) == 1 else 'give'} the target away."
        fix = Fix("Leave out", changes.using(data.choices, names, False))
        yield Finding(
            "leak", "warning", message, KNOWN_TOO_LATE, tuple(names), fix if len(names) < len(data.features) else None
        )


def _one_value_classes(data: Prepared, reported: set[str]) -> Iterator[Finding]:
    """Such as spending, which is 0 for all who were refused a card, and for hardly anyone else."""
    if len(data.classes) != 2 or len(data.features) < 2 or np.bincount(data.y).min() < FEWEST_ROWS_TO_JUDGE:
        return
    for code, label in enumerate(data.classes):
        rows = np.flatnonzero(data.y == code)
        first = data.X[rows[:FEWEST_ROWS_TO_JUDGE]]
        for name in (data.features[at] for at in np.flatnonzero((first == first[0]).all(axis=0))):
            column = data.schema[name]
            same = column.values == column.values[rows[0]]
            others, n_others = same.sum() - len(rows), data.n_rows - len(rows)
            is_known = name in reported or name in data.unfit
            if is_known or column.has_at_most(2) or not same[rows].all() or others > n_others / 10:
                continue
            value = column.values[rows[0]]
            shown = number_text(value) if column.labels is None else quoted(column.labels[int(value)])
            message = (
                f"{quoted(name)} is {shown} in every row of {quoted(label)}, "
                f"and in only {others:,} of the other {n_others:,}."
            )
            fix = Fix("Leave out", data.choices.with_use(name, False))
            yield Finding("leak", "warning", message, KNOWN_TOO_LATE, (name,), fix)


def _possible_dates(data: Prepared) -> Iterator[Finding]:
    names = tuple(n for n in data.features if n not in data.unfit and may_be_date_numbers(data.schema[n]))
    if names and len(names) < len(data.features):
        message = f"{named(names)} may hold dates written as numbers."
        reason = "The values fit recent day numbers of a spreadsheet, seconds since 1970, or 20240131."
        fix = Fix("Leave out", changes.using(data.choices, names, False))
        yield Finding("possible_dates", "warning", message, reason, names, fix)


def _conflicting_rows(data: Prepared) -> Iterator[Finding]:
    if not data.classes:  # amounts differ between equal rows as a matter of course
        return
    ids = data.row_ids
    some_class = np.empty(int(ids.max()) + 1, dtype=np.int64)
    some_class[ids] = data.y
    torn = np.isin(ids, ids[some_class[ids] != data.y])
    if torn.any():
        example = on_lines(data.lines[ids == ids[torn][0]])
        message = f"{torn.sum():,} rows have the same features as a row of another class, such as {example}."
        reason = "No model can get all of them right: a label is wrong, or a telling feature is missing."
        severity: Severity = "warning" if torn.mean() > 0.01 else "note"
        yield Finding("conflicting_labels", severity, message, reason)


def _class_sizes(data: Prepared) -> Iterator[Finding]:
    if not (counts := data.class_counts):
        return
    if tiny := [f"{quoted(name)} ({counted(n, 'row')})" for name, n in counts.items() if n <= TINY_CLASS]:
        reason = "They are kept, but cannot appear in every fold and in the test rows, and are easily outvoted."
        yield Finding("tiny_classes", "warning", f"Very small classes: {listed(tiny)}.", reason, (data.target,))
    largest, smallest = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
    if counts[largest] >= LOPSIDED * counts[smallest]:
        share = counts[largest] / data.n_rows
        message = (
            f"The classes are very unequal: {quoted(largest)} has {counts[largest]:,} rows "
            f"and {quoted(smallest)} has {counts[smallest]:,}."
        )
        reason = f"Always saying {quoted(largest)} scores {share:.1%}. Look at balanced accuracy and at recall."
        yield Finding("unequal_classes", "warning" if share > 0.6 else "note", message, reason, (data.target,))


def _too_wide(data: Prepared) -> Iterator[Finding]:
    width = sum(1 if labels is None else len(labels) for labels in data.categories)
    if width > 5 and width * ROWS_PER_COLUMN > data.n_rows:
        message = f"{width:,} feature columns are more than {data.n_rows:,} rows can bear."
        reason = "In so many dimensions all rows are about equally far apart. Select features, or reduce them."
        yield Finding("too_many_features", "warning", message, reason)
