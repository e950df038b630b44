"""Dates and times: told from other text, and counted in days where the user wants them as a feature."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from knn_core.arrays import Floats
from knn_core.columns.column import Column
from knn_core.reading.spelling import name_words

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_TIME = r"\d{1,4}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:z|[a-z]{3,4}|[-+]\d\d:?(?:\d\d)?)?"
_DAY = (
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?(?:\d{4}|\d\d)|(?:19|20)\d\d[-/][01]\d"
    r"|\d{4}年\d\d?月\d\d?日"
    rf"|(?:\d\d?(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}[- /,]*\d{{2,4}}|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
_DATE = re.compile(rf"(?:[a-z]{{3,9}}, )?(?:{_DAY})(?:[t ,]+{_TIME})?|{_TIME}", re.I)
_DAY_FIRST = re.compile(r"(?:\w+, )?(?:(?:1[3-9]|2\d|3[01])[-/] ?\d\d?[-/]|\d\d?\. ?\d\d?\.)")
_DAY_AND_MONTH = re.compile(r"(?:\w+, )?0?(\d\d?)[-/] ?0?(\d\d?)[-/]")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_DURATION = re.compile(r"(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?")
_DATE_WORDS = {"date", "datetime", "timestamp", "datum", "fecha", "dob"}
SMALLEST_SERIAL = 10_000  # a spreadsheet's day number in 1927
# From about 2010 to 2035, as spreadsheet days, as 20240131, and as seconds and milliseconds since 1970.
RECENT = ((40_000, 49_500), (20_100_101, 20_351_231), (1.26e9, 2.08e9), (1.26e12, 2.08e12))


def holds_dates(column: Column) -> bool:
    labels = column.labels or ()
    spread = labels[:: max(1, len(labels) // 200)]
    return sum(_DATE.fullmatch(label) is not None for label in spread) > 0.7 * len(spread)


def holds_date_numbers(column: Column) -> bool:
    """Day serials, 20240131 or seconds since 1970, under a name that says so."""
    named_so = column.kind == "number" and not _DATE_WORDS.isdisjoint(name_words(column.name))
    return named_so and bool(len(column.present)) and column.present.min() >= SMALLEST_SERIAL


def may_be_date_numbers(column: Column) -> bool:
    if not column.is_whole or column.has_at_most(9):
        return False
    return any(low <= column.present.min() and column.present.max() <= high for low, high in RECENT)


def dates_as_numbers(column: Column) -> Column:
    labels = column.labels or ()
    day_first = any(_DAY_FIRST.match(label) for label in labels)
    days = np.append(days_since_1970(list(labels), day_first), np.nan)
    values = days[np.nan_to_num(column.values, nan=len(labels)).astype(np.int64)]
    style, ambiguous = replace(column.style, day_first=day_first), "" if day_first else _ambiguous_date(labels)
    return replace(column, values=values, labels=None, style=style, ambiguous_date=ambiguous)


def _ambiguous_date(labels: tuple[str, ...]) -> str:
    """An example, where no day above 12 shows that the month comes first."""
    dates = [found for found in map(_DAY_AND_MONTH.match, labels) if found]
    if any(int(found[2]) > 12 for found in dates):
        return ""
    return next((found.string for found in dates if found[1] != found[2]), "")


def days_since_1970(texts: list[str], day_first: bool) -> Floats:
    """`day_first` settles 02/11/2023. A text that starts with its year always goes on with the month."""
    # A bare time would be given today's date, and so another value tomorrow.
    dated = np.array([f"1970-01-01 {text}" if re.fullmatch(_TIME, text, re.I) else text for text in texts], object)
    swapped = np.array([day_first and not _YEAR_FIRST.match(text) for text in dated], bool)
    days = np.empty(len(texts))
    days[swapped], days[~swapped] = _days(dated[swapped], day_first=True), _days(dated[~swapped], day_first=False)
    for at in np.flatnonzero(np.isnan(days)):
        if duration := _DURATION.fullmatch(texts[at]):  # past 24 hours
            days[at] = np.dot(np.array(duration.groups("0"), float), [3600, 60, 1]) / 86_400
    return days


def _days(texts: Iterable[str], *, day_first: bool) -> Floats:
    western = [re.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3", text) for text in texts]
    with warnings.catch_warnings(action="ignore"):
        moments = pd.to_datetime(western, errors="coerce", format="mixed", dayfirst=day_first, utc=True)
    return np.array((moments - pd.Timestamp(0, tz="UTC").as_unit("s")) / pd.Timedelta(days=1), np.float64)


def date_text(moment: pd.Timestamp) -> str:
    """With its time of day only if it has one."""
    return str(moment).removesuffix(" 00:00:00")
