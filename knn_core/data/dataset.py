"""The labelled rows that every experiment starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knn_core.arrays import Floats, Ints
from knn_core.data.choices import Choices
from knn_core.data.column import Column, in_own_units
from knn_core.data.findings import Finding
from knn_core.data.phrases import counted
from knn_core.data.table import Table
from knn_core.data.target import Target
from knn_core.data.unfit import Unfit

HISTOGRAM_BARS = 12


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    name: str
    columns: tuple[str, ...]  # all of them, in file order
    target: str
    features: tuple[str, ...]  # those in use, in file order
    categories: tuple[tuple[str, ...] | None, ...]  # for each feature; None for a number
    classes: tuple[str, ...]
    X: Floats  # (rows, features) float64; a category is its code; NaN is a gap
    y: Ints  # (rows,) codes into classes
    lines: Ints  # (rows,) line numbers in the file
    groups: Ints | None  # (rows,) equal for identical rows; None where the split is plain
    digest: str  # of the whole content and the choices
    choices: Choices
    target_reason: str
    table: Table  # as read, unlabelled rows included
    labelling: Target  # how each of the table's rows got its class, or none
    schema: Mapping[str, Column]  # every column under the choices, over the labelled rows
    unfit: Mapping[str, Unfit]  # columns that are left out by default, whether or not they were put back
    row_ids: Ints  # (rows,) as groups, but also where the split is plain

    @classmethod
    def from_arrays(
        cls, X: Any, y: Any, feature_names: Sequence[str] | None = None, *, name: str = "arrays"
    ) -> "Dataset":
        """From arrays, lists or a DataFrame. Every column is a feature; text columns are categories."""
        from knn_core.data.frames import dataset_from_arrays  # it builds this class

        return dataset_from_arrays(X, y, feature_names, name)

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_encoded(self) -> int:
        """The feature columns, counting one for each category."""
        return sum(len(names) if names else 1 for names in self.categories)

    @cached_property
    def class_counts(self) -> dict[str, int]:
        return dict(zip(self.classes, np.bincount(self.y, minlength=len(self.classes)).tolist(), strict=True))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What was changed or looks wrong, worst first."""
        from knn_core.data.checkup import check_up  # it examines this class

        return check_up(self)

    def rows(self, indices: Ints | Sequence[int] | slice) -> pd.DataFrame:
        """The features of some rows in the file's own units and words, indexed by line number."""
        chosen = indices if isinstance(indices, slice) else np.atleast_1d(np.asarray(indices, dtype=np.int64))
        return self.decode(self.X[chosen]).set_axis(pd.Index(self.lines[chosen], name="line"))

    def decode(self, X: Floats) -> pd.DataFrame:
        """Any (rows, features) array in this dataset's coding, in the file's own units and words."""
        shown = zip(self.features, np.atleast_2d(X).T, self.categories, strict=True)
        return pd.DataFrame({n: in_own_units(x, labels, self.schema[n].kind) for n, x, labels in shown})

    def preview(self, n: int = 20) -> pd.DataFrame:
        """The first rows with every column, as they were understood."""
        shown = {name: column.shown(slice(n)) for name, column in self.schema.items()}
        return pd.DataFrame(shown, index=pd.Index(self.lines[:n], name="line"))

    def to_frame(self) -> pd.DataFrame:
        """The features in use and the target."""
        frame = self.rows(slice(None))
        frame[self.target] = np.array(self.classes, dtype=object)[self.y]
        return frame

    def column_table(self) -> pd.DataFrame:
        """A row for each column of the file."""
        used = set(self.features)
        return pd.DataFrame([self._describe(column, column.name in used) for column in self.schema.values()])

    def _describe(self, column: Column, used: bool) -> dict[str, Any]:
        role = "target" if column.name == self.target else "feature" if used else "left out"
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
        return f"Dataset({self.name!r}: {sizes}, {len(self.classes)} classes of {self.target!r})"


def _histogram(column: Column) -> list[int]:
    values = column.present
    if column.labels is not None or column.has_at_most(HISTOGRAM_BARS):
        counts = np.unique(values, return_counts=True)[1]
        counts = counts if len(counts) <= HISTOGRAM_BARS else np.sort(counts)[::-1][:HISTOGRAM_BARS]
    else:
        counts = np.histogram((values - values.min()) / np.ptp(values), HISTOGRAM_BARS, range=(0, 1))[0]
    return [int(count) for count in counts]
