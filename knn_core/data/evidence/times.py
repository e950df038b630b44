"""Which columns could say when each row was recorded."""

from collections.abc import Mapping

import numpy as np

from knn_core.arrays import Floats
from knn_core.columns.column import Column
from knn_core.columns.dates import dates_as_numbers
from knn_core.data.roles.unfit import LONGEST_CYCLE, Unfit
from knn_core.errors import KnnError
from knn_core.phrases import quoted
from knn_core.reading.spelling import name_words

CLOCK_WORDS = {"time", "timestamp", "datetime", "date", "t", "day", "week", "step", "period", "seconds", "frame"}
UNIT_WORDS = {"s", "ms", "sec", "min", "h", "index", "number", "no", "stamp", "unix", "elapsed"}
CALENDAR_WORDS = {"year", "yr", "month", "season", "quarter", "hour"}  # as often plain features, such as a car's year
OCCASION_WORDS = {"visit", "trial", "session", "wave", "round", "cycle", "recording", "days", "timepoint"}
FEWEST_MOMENTS, FEWEST_UNSORTED = 5, 20
_LOOKED_AT = 2000


def times_in(column: Column) -> Floats:
    """(rows,) numbers that rise with time."""
    if column.kind == "category":
        raise KnnError(f"{quoted(column.name)} holds neither dates nor numbers, so it cannot be the time.")
    return (column if column.labels is None else dates_as_numbers(column)).values


def stated_times(column: Column) -> Floats:
    times = times_in(column)
    if len(np.unique(times[~np.isnan(times)])) < 3:
        raise KnnError(f"{quoted(column.name)} holds fewer than 3 times: too few to hold the last out. Choose another.")
    return times


def is_clock(column: Column, unfit: Mapping[str, Unfit]) -> bool:
    """Whether it holds dates, or is named as nothing but a time."""
    words = set(name_words(column.name))
    if column.kind == "date" or (column.name in unfit and unfit[column.name].code == "date"):
        return words.isdisjoint({"birth", "dob", "born"})
    is_numbered = any(map(str.isdigit, column.name))
    return (
        column.kind == "number" and not is_numbered and bool(words & CLOCK_WORDS) and words <= CLOCK_WORDS | UNIT_WORDS
    )


def is_calendar(column: Column) -> bool:
    return column.kind == "number" and column.name.casefold() in CALENDAR_WORDS


def parts_of_a_date(columns: list[Column]) -> list[Column]:
    """Such as year, month and day, where there are two or more of them."""
    parts = [column for column in columns if is_calendar(column) or is_clock(column, {})]
    return parts if len(parts) > 1 else []


def is_occasion(column: Column) -> bool:
    """Whether it could say at which of several occasions a subject was measured."""
    words = name_words(column.name)
    return column.kind == "date" or (0 < len(words) <= 2 and words[0] in CLOCK_WORDS | CALENDAR_WORDS | OCCASION_WORDS)


def orders_the_file(column: Column) -> bool:
    """Whether the file runs along it, forwards or backwards."""
    if column.has_at_most(FEWEST_MOMENTS - 1) or column.n_gaps > len(column.values) / 10:
        return False
    steps = np.diff(_spread_times(column))
    return bool(abs(steps.sum()) >= 0.9 * np.abs(steps).sum() > 0)


def could_order_the_file(column: Column) -> bool:
    """For a clock in no order. Moments are spread about evenly; a duration, also called time, is not."""
    most = FEWEST_UNSORTED - 1 if column.kind == "date" else LONGEST_CYCLE  # days of the month come round again
    if column.has_at_most(most) or column.n_gaps > len(column.values) / 10:
        return False
    times = np.sort(_spread_times(column))
    if len(times) < FEWEST_UNSORTED or not np.ptp(times):
        return False
    uneven = np.abs((times - times[0]) / np.ptp(times) - np.linspace(0, 1, len(times))).max()
    return column.kind == "date" or bool(uneven < 0.03 + 1.4 / np.sqrt(len(times)))


def ticks(column: Column) -> bool:
    """For a clock that orders the file: whether it moves in equal steps, which a sorted duration does not."""
    moments, sizes = np.unique(_spread_times(column), return_counts=True)
    steps = np.diff(moments)
    return all(np.mean(np.abs(each - np.median(each)) <= 0.3 * np.median(each)) >= 0.75 for each in (steps, sizes))


def run_forwards_together(parts: list[Column]) -> bool:
    """Whether the parts of a date, such as day and hour, never go back from one row to the next."""
    if not parts:
        return False
    steps = np.sign(np.nan_to_num(np.diff([part.values for part in parts], axis=1)))
    steps = steps[np.argsort(np.count_nonzero(steps, axis=1), kind="stable")]  # the slowest part decides
    deciding = steps[(steps != 0).argmax(axis=0), np.arange(steps.shape[1])]
    return bool((deciding >= 0).all() and deciding.sum() >= FEWEST_UNSORTED)


def _spread_times(column: Column) -> Floats:
    """Of some rows throughout the file, which spares reading a million dates."""
    some = np.zeros(len(column.values), bool)
    some[:: max(1, len(some) // _LOOKED_AT)] = True
    times = times_in(column.keeping(some))
    return times[~np.isnan(times)]
