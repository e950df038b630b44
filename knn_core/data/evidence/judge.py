"""What an automatic split should hold out together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from knn_core.arrays import Floats
from knn_core.choices import Choices
from knn_core.columns.column import Column
from knn_core.data.dependence import INDEPENDENT, Dependence
from knn_core.data.evidence import times
from knn_core.data.evidence.order import fall_along_order, is_alike_up_close
from knn_core.data.evidence.probe import Fall, Probe
from knn_core.data.evidence.subjects import Subjects, fall_among, find_subjects, stated_subjects
from knn_core.data.roles.unfit import Unfit
from knn_core.phrases import named, quoted

MOST_CLOCKS = 2
BUILT_IN = Dependence(reason="That is the usual split for this data.")


@dataclass(frozen=True, eq=False)
class Judgement:
    """How the rows depend on each other, and the columns that say so."""

    dependence: Dependence = INDEPENDENT
    subjects: Subjects | None = None
    time: str | None = None
    times: Floats | None = None
    overruled: Subjects | None = None  # found in the rows, where another subject or a time was named

    @property
    def subject(self) -> str | None:
        return self.subjects.column if self.subjects else None


def judge(
    columns: list[Column], features: list[Column], target: Column, unfit: Mapping[str, Unfit], choices: Choices
) -> Judgement:
    """A subject or a time that the user has named settles it. Otherwise any of `columns` may prove to be one.

    `features` and `unfit` are as they would be had none been named.
    """
    found = Judgement(Dependence(reason="The rows were declared independent."))
    if not choices.independent:
        marker = choices.test_where[0] if choices.test_where else None
        found = _as_found([column for column in columns if column.name != marker], features, target, unfit)
    if (choices.subject, choices.time) in ((None, None), (found.subject, found.time)):
        return found
    stated = _as_stated({column.name: column for column in columns}, features, target, choices)
    return stated if found.subject == stated.subject else replace(stated, overruled=found.subjects)


def _as_stated(columns: Mapping[str, Column], features: list[Column], target: Column, choices: Choices) -> Judgement:
    features = [each for each in features if each.name not in (choices.subject, choices.time)]
    moments = None if choices.time is None else times.stated_times(columns[choices.time])
    if choices.subject is not None:
        subjects = stated_subjects(columns[choices.subject])
        return Judgement(
            _by_subjects(subjects, fall_among(subjects, features, target)), subjects, choices.time, moments
        )
    assert choices.time is not None and moments is not None
    fall = _fall_in_time(features, target, moments) if features else None
    found = Dependence("time", f"{quoted(choices.time)} was named as the time.", _evidence(fall, "periods"))
    return Judgement(found, None, choices.time, moments)


def _as_found(columns: list[Column], features: list[Column], target: Column, unfit: Mapping[str, Unfit]) -> Judgement:
    """Look for subjects, then for drift in time or in the file's order."""
    in_order = Probe.of(features, target)
    if found := find_subjects(columns, features, target, unfit, in_order):
        return Judgement(_by_subjects(*found), found[0])
    clocks = [column for column in columns if times.is_clock(column, unfit)][:MOST_CLOCKS]
    running = [column for column in clocks if times.orders_the_file(column)]
    is_in_order = bool(running) or times.run_forwards_together(times.parts_of_a_date(features))
    for column in clocks:
        others = [each for each in features if each is not column]
        if others and not is_in_order and times.could_order_the_file(column):
            moments = times.times_in(column)
            if fall := _fall_in_time(others, target, moments):
                return _by_time(column, moments, fall)
    # An uneven "time" may be a duration that the file was sorted by, so the other features must show the drift.
    if uneven := [column for column in running if column in features and not times.ticks(column)]:
        features = [column for column in features if column not in uneven]
        if not features or not is_alike_up_close(in_order := Probe.of(features, target)):
            return Judgement()
    spelled_out = times.parts_of_a_date(features)
    ticking = [at for at, column in enumerate(features) if column in running or column in spelled_out]
    if not (fall := fall_along_order(in_order, ticking, is_time=is_in_order)):
        return Judgement()
    if running:
        return _by_time(running[0], times.times_in(running[0]), fall)
    if is_in_order:
        reason = f"The file runs along {named(part.name for part in spelled_out)}, and rows near in time are alike."
        return Judgement(Dependence("time", reason, fall.sentence("periods")))
    reason = "Rows that stand near each other in the file are alike, as in a recording."
    return Judgement(Dependence("blocks", reason, fall.sentence("stretches")))


def _fall_in_time(features: list[Column], target: Column, moments: Floats) -> Fall | None:
    return fall_along_order(Probe.of(features, target, np.argsort(moments, kind="stable")), is_time=True)


def _by_subjects(subjects: Subjects, fall: Fall | None) -> Dependence:
    return Dependence("subjects", str(subjects), _evidence(fall, "subjects"))


def _by_time(column: Column, moments: Floats, fall: Fall) -> Judgement:
    reason = f"Rows that are near in {quoted(column.name)} are alike."
    return Judgement(Dependence("time", reason, fall.sentence("periods")), None, column.name, moments)


def _evidence(fall: Fall | None, unseen: str) -> str:
    return fall.sentence(unseen) if fall else ""
