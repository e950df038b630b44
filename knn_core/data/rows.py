"""The labelled rows that an experiment works on, with nothing about the file that they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd
import xxhash

from knn_core.arrays import Bools, Floats, Ints, Targets
from knn_core.choices import TaskName
from knn_core.columns.column import in_own_units
from knn_core.data.dependence import INDEPENDENT, Dependence
from knn_core.lazy import cached_property


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Rows:
    """Features and targets as arrays. Every array field has one entry for each row."""

    X: Floats  # (rows, features) float64; a category is its code; NaN is a missing cell
    y: Targets  # (rows,) codes into `classes`, or amounts
    features: tuple[str, ...]
    categories: tuple[tuple[str, ...] | None, ...]  # for each feature; None for a number
    target: str
    classes: tuple[str, ...]  # empty where the target is an amount
    lines: Ints  # (rows,) line numbers in the file
    groups: Ints | None = None  # (rows,) equal for identical rows; None where the split is plain
    dates: tuple[str, ...] = ()  # features that count days since 1970
    subject: str | None = None  # the column that says whose each row is
    subjects: Ints | None = None  # (rows,) equal for the rows of one subject
    time: str | None = None  # the column that says when each row was recorded
    times: Floats | None = None  # (rows,)
    tested: Bools | None = None  # (rows,) the test rows, where they were chosen and not drawn
    dependence: Dependence = INDEPENDENT  # what an automatic split holds out together

    @property
    def task(self) -> TaskName:
        return "classification" if self.classes else "regression"

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_encoded(self) -> int:
        """The feature columns, counting one for each category."""
        return sum(len(names) if names else 1 for names in self.categories)

    @cached_property
    def class_counts(self) -> dict[str, int]:
        """The rows in each class; empty for an amount."""
        counts = np.bincount(self.y, minlength=len(self.classes)).tolist() if self.classes else []
        return dict(zip(self.classes, counts, strict=True))

    @cached_property
    def digest(self) -> str:
        """Of the content. It is worked out, not stored, so that no changed copy can inherit it."""
        digest = xxhash.xxh3_128()
        for part in self._fields().values():
            digest.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else ascii(part).encode())
        return digest.hexdigest()

    def changed(self, **changes: Any) -> "Rows":
        """Plain `Rows` with those fields replaced, as for a noisy copy."""
        return replace(Rows(**self._fields()), **changes)

    def take(self, places: Ints) -> "Rows":
        """Plain `Rows` of those places alone."""
        parts = self._fields().items()
        return self.changed(**{name: part[places] for name, part in parts if isinstance(part, np.ndarray)})

    def rows(self, places: Ints | Sequence[int] | slice) -> pd.DataFrame:
        """The features of some rows in the file's own units and words, indexed by line number."""
        chosen = places if isinstance(places, slice) else np.atleast_1d(np.asarray(places, dtype=np.int64))
        return self.decode(self.X[chosen]).set_axis(pd.Index(self.lines[chosen], name="line"))

    def decode(self, X: Floats) -> pd.DataFrame:
        """Any (rows, features) array in this coding, in the file's own units and words."""
        shown = zip(self.features, np.atleast_2d(X).T, self.categories, strict=True)
        return pd.DataFrame(
            {name: in_own_units(x, labels, "date" if name in self.dates else "number") for name, x, labels in shown}
        )

    def decode_targets(self, y: Targets) -> Any:
        """Class codes as their names; amounts as they are."""
        return np.array(self.classes, dtype=object)[y] if self.classes else y

    def to_frame(self) -> pd.DataFrame:
        """The features in use and the target."""
        frame = self.rows(slice(None))
        frame[self.target] = self.decode_targets(self.y)
        return frame

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Rows)}
