"""One column, read: its values, and the rules that made them, so that new rows can follow the same."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from knn_core.arrays import Bools, Floats, Ints
from knn_core.lazy import cached_property
from knn_core.reading.spelling import ALWAYS_GAPS

PROBE_ROWS = 2000


@dataclass(frozen=True)
class Style:
    decimal: str = "."
    unit: str = ""
    numeric: bool = False  # for categories: 1.0 and 1 are one value
    gap_words: frozenset[str] = ALWAYS_GAPS  # for categories, in lower case
    as_typed: bool = False  # for categories: letter case counts
    day_first: bool = False  # for dates
    missing: tuple[str, ...] = ()  # declared by the user


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: str  # "number", "category" or "date"
    values: Floats  # a number, a code into labels, or days since 1970; NaN is a gap
    labels: tuple[str, ...] | None = None
    style: Style = Style()
    gap_texts: Mapping[str, int] = field(default_factory=dict)  # such as "?", and how often
    stray_texts: Mapping[str, int] = field(default_factory=dict)  # words among numbers, read as gaps
    unmatched: tuple[str, ...] = ()  # values declared missing that no cell holds
    merged: tuple[tuple[str, str], ...] = ()  # (spelling, the label that it joined)
    reformatted: str = ""  # a cell that was more than plain digits
    ambiguous: str = ""  # a cell whose mark could be decimal or thousands
    ambiguous_date: str = ""  # a cell whose day and month could be the other way round
    in_doubt: bool = False  # other numbers lack that mark, so the reading decides their order

    @cached_property
    def present(self) -> Floats:
        gaps = np.isnan(self.values)
        return self.values[~gaps] if gaps.any() else self.values

    @property
    def n_gaps(self) -> int:
        return len(self.values) - len(self.present)

    @cached_property
    def n_distinct(self) -> int:
        return len(pd.unique(self.present + 0.0)) if self.labels is None else len(self.labels)

    def has_at_most(self, n_distinct: int) -> bool:
        """Most measurements show in their first rows that they have more, which spares counting them."""
        first = {value for value in self.values[: 4 * n_distinct + 8].tolist() if not math.isnan(value)}
        return len(first) <= n_distinct and self.n_distinct <= n_distinct

    @cached_property
    def is_whole(self) -> bool:
        if self.kind != "number" or (self.values[:50] % 1 > 0).any():
            return False
        return bool((self.present == np.floor(self.present)).all())

    def keeping(self, rows: Bools) -> "Column":
        return replace(self, values=self.values[rows]).without_unused_labels()

    def without_unused_labels(self) -> "Column":
        if self.labels is None:
            return self
        used = np.unique(self.present).astype(np.int64)
        codes = np.where(np.isnan(self.values), np.nan, np.searchsorted(used, self.values))
        return replace(self, values=codes, labels=tuple(self.labels[code] for code in used))

    def shown(self, rows: Ints | slice) -> Any:
        return in_own_units(self.values[rows], self.labels, self.kind)


def in_own_units(values: Floats, labels: tuple[str, ...] | None, kind: str) -> Any:
    """Numbers as they are, codes as their text and days as dates, ready for a DataFrame."""
    if labels is not None:
        texts = [labels[int(code)] if code >= 0 else None for code in values.tolist()]
        return pd.array(texts, dtype="str")
    return pd.to_datetime(np.round(values * 86_400), unit="s").array if kind == "date" else values
