"""The order of a category's bands along an axis."""

import re
from collections.abc import Sequence

_CALENDARS = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)


def natural_order(names: Sequence[str]) -> list[int]:
    """The places of the names: months and weekdays by the calendar, and otherwise with 2 before 10."""
    for calendar in map(str.split, _CALENDARS):
        found = [[i for i, full in enumerate(calendar) if full.startswith(name.lower().strip("."))] for name in names]
        if all(len(each) == 1 and len(name) > 2 for each, name in zip(found, names, strict=True)):
            return sorted(range(len(names)), key=found.__getitem__)
    return sorted(range(len(names)), key=lambda i: re.sub(r"\d+", lambda digits: digits[0].zfill(20), names[i]))
