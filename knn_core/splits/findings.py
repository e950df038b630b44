"""A dataset's findings as they stand under one plan, and what is weak in the split itself."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knn_core.arrays import Ints
from knn_core.findings import Finding, Fix, worst_first
from knn_core.loading.dataset import Dataset
from knn_core.phrases import counted, named, quoted
from knn_core.splits.plan import SplitPlan
from knn_core.splits.split import Split, split_rows

FEW_UNITS = 20  # with fewer, an interval is itself unsure


def findings_under(data: Dataset, plan: SplitPlan = SplitPlan()) -> tuple[Finding, ...]:
    """`data.findings` describes the default split. These are true of this one; worst first."""
    split = split_rows(data, plan)
    standing = [each for finding in data.findings if (each := _as_it_stands(finding, split))]
    flattering = [*_flattery(split), *_overruled_subjects(data, split), *_hindsight(data, split)]
    return worst_first([*flattering, *standing, *_shared_cases(split), *_unseen_classes(split), *_few_units(split)])


def _as_it_stands(finding: Finding, split: Split) -> Finding | None:
    data = split.data
    if finding.code == "dependent_rows" and split.by != data.dependence.by:
        return None
    if finding.code == "time_column" and split.by == "time":
        return None
    if finding.code == "overwhelming_copies" and (split.by != "rows" or not split.plan.group_identical):
        reason = "Wherever they fall they decide the score. Shuffled rows, with identical ones together, avoid that."
        return replace(finding, reason=reason)
    if finding.code == "identical_rows" and data.groups is not None and _count_shared(data.groups, split):
        reason = "Some fall on both sides of the split, so a row can be scored against its own copy."
        return replace(finding, reason=reason, severity="warning")
    if finding.code == "identical_rows" and not split.plan.group_identical:
        return replace(finding, reason="They are not kept together, so a copy can give a row away.", severity="warning")
    return finding


def _flattery(split: Split) -> Iterator[Finding]:
    if split.flatters:
        found = split.data.dependence
        message = "Shuffling flatters every score, as these rows are not independent."
        yield Finding("shuffled_apart", "warning", message, f"{found.reason} {found.evidence}".strip())


def _overruled_subjects(data: Dataset, split: Split) -> Iterator[Finding]:
    if (found := data.overruled) and (count := _count_shared(found.codes, split)):
        name = quoted(found.column)
        message = f"Rows with the same {name} are now on both sides of the split."
        reason = (
            f"It marks {found.count:,} subjects, and {counted(count, 'test row has', 'test rows have')} training rows "
            f"of the same one. The score is then for known subjects, not for new ones."
        )
        reason += f" {name} is also a feature." * (found.column in data.features)
        fix = Fix(f"Hold out by {name}", replace(data.choices, subject=found.column))
        yield Finding("overruled_subjects", "warning", message, reason, (found.column,), fix)


def _hindsight(data: Dataset, split: Split) -> Iterator[Finding]:
    if data.tested is None or not len(split.test) or "time" not in (split.by, data.dependence.by):
        return
    times = np.arange(data.n_rows) if data.times is None else data.times
    if count := int(np.sum(times[split.train] > np.fmin.reduce(times[split.test]))):
        later = counted(count, "training row is", "training rows are")
        message = f"The model trains on the future: {later} later than the earliest test row."
        fix = Fix("Test on the latest rows", data.choices.with_test_rows()) if split.by == "time" else None
        yield Finding("trains_on_future", "warning", message, "The test score is then not that of a forecast.", (), fix)


def _shared_cases(split: Split) -> Iterator[Finding]:
    subjects = split.data.subjects
    if subjects is not None and not split.flatters and (count := _count_shared(subjects, split)):
        message = f"{counted(count, 'test row belongs', 'test rows belong')} to a subject that also has training rows."
        yield Finding("shared_subjects", "warning", message, "The score is then for known subjects, not for new ones.")


def _unseen_classes(split: Split) -> Iterator[Finding]:
    data = split.data
    if data.classes and len(unseen := np.setdiff1d(data.y[split.test], data.y[split.train])):
        message = f"No training row is of {named(data.classes[code] for code in unseen)}."
        yield Finding("unseen_classes", "warning", message, "Those test rows cannot be predicted right.")


def _few_units(split: Split) -> Iterator[Finding]:
    if split.by != "rows" and 0 < (count := split.count_units(split.test)) < FEW_UNITS:
        units = counted(count, split.splitter.unit, split.splitter.units)
        message = f"The {counted(len(split.test), 'test row')} come from only {units}."
        reason = "Intervals count those, not the rows, so they are wide. Another split may score very differently."
        yield Finding("few_units", "note", message, reason)


def _count_shared(groups: Ints, split: Split) -> int:
    return int(np.isin(groups[split.test], groups[split.train]).sum())
