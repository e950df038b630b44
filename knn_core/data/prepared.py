"""A table under the user's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xxhash

from knn_core.arrays import Ints
from knn_core.choices import Choices
from knn_core.columns.column import Column
from knn_core.columns.table import Table
from knn_core.data.evidence.subjects import Subjects
from knn_core.data.roles.guess import Guess
from knn_core.data.roles.target import Target
from knn_core.data.roles.unfit import Unfit
from knn_core.data.rows import Rows
from knn_core.data.truth import Truth
from knn_core.lazy import cached_property
from knn_core.phrases import counted

HISTOGRAM_BARS = 12


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Prepared(Rows):
    """A dataset before its check-up: the rows, and how each column of the table was treated."""

    name: str
    columns: tuple[str, ...]  # all of them, in file order
    choices: Choices
    guess: Guess  # how the target was arrived at
    table: Table  # as read, unlabelled rows included
    labelling: Target  # how each of the table's rows got its class, or none
    schema: Mapping[str, Column]  # every column under the choices, over the labelled rows
    unfit: Mapping[str, Unfit]  # columns that are left out by default, whether or not they were put back
    row_ids: Ints  # (rows,) as groups, but also where the split is plain
    overruled: Subjects | None = None  # found in the rows, where another subject or a time was named

    @property
    def target_is_sure(self) -> bool:
        """False where the target was neither given nor marked by its name or place, so that the app would ask."""
        return self.guess.is_sure

    @property
    def target_reason(self) -> str:
        """Why that column is the target, or why that is in doubt."""
        return self.guess.reason

    @property
    def target_options(self) -> tuple[str, ...]:
        """The likeliest targets, best first; empty where the target is sure."""
        return self.guess.options

    @cached_property
    def digest(self) -> str:
        """Of the rows, the whole file and the choices."""
        whole = f"{self.changed().digest}{self.table.digest}{self.choices!a}"
        return xxhash.xxh3_128_hexdigest(whole.encode())

    @cached_property
    def truth(self) -> Truth | None:
        """What simulated rows were drawn from. None for other data, and where the choices make it untrue."""
        truth: Truth | None = self.table.truth
        if truth is None or (self.target, self.classes) != (self.columns[-1], truth.classes):
            return None
        needed = self.columns[: truth.n_informative]
        if self.features[: len(needed)] != needed or any(self.categories) or self.choices.missing:
            return None
        return truth if truth.n_features == len(self.features) else replace(truth, n_features=len(self.features))

    def preview(self, n: int = 20) -> pd.DataFrame:
        """The first `n` rows with every column, as they were understood."""
        shown = {name: column.shown(slice(n)) for name, column in self.schema.items()}
        return pd.DataFrame(shown, index=pd.Index(self.lines[:n], name="line"))

    def column_table(self) -> pd.DataFrame:
        """A row for each column of the file."""
        used = set(self.features)
        return pd.DataFrame([self._describe(column, column.name in used) for column in self.schema.values()])

    def _describe(self, column: Column, used: bool) -> dict[str, Any]:
        role = "target" if column.name == self.target else "feature" if used else "left out"
        role = {self.time: "time", self.subject: "subject"}.get(column.name, role) if role == "left out" else role
        unfit = self.unfit.get(column.name)
        why = f"It {unfit.why}." if unfit else "It was switched off."
        return {
            "name": column.name,
            "role": role,
            "used": used,
            "kind": column.kind,
            "gaps": column.n_gaps,
            "distinct": column.n_distinct,
            "histogram": _histogram(column),
            "missing": list(column.style.missing),
            "why": why if role == "left out" else "",
        }

    def __repr__(self) -> str:
        sizes = f"{counted(self.n_rows, 'row')}, {counted(len(self.features), 'feature')}"
        predicted = f"{len(self.classes)} classes" if self.classes else "amounts"
        return f"Dataset({self.name!r}: {sizes}, {predicted} of {self.target!r})"


def _histogram(column: Column) -> list[int]:
    values = column.present
    if column.labels is not None or column.has_at_most(HISTOGRAM_BARS):
        counts = np.unique(values, return_counts=True)[1]
        counts = counts if len(counts) <= HISTOGRAM_BARS else np.sort(counts)[::-1][:HISTOGRAM_BARS]
    else:
        counts = np.histogram((values - values.min()) / np.ptp(values), HISTOGRAM_BARS, range=(0, 1))[0]
    return [int(count) for count in counts]
