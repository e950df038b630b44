"""The labelled rows that every experiment starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knn_core.checkup.checks import check_up
from knn_core.choices import Choices, TaskName
from knn_core.columns.table import Table
from knn_core.data.build import DEFAULTS, prepare
from knn_core.data.frames import prepare_arrays
from knn_core.data.prepared import Prepared
from knn_core.findings import Finding
from knn_core.lazy import cached_property


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(Prepared):
    """Labelled rows, with the table that they came from. `load_dataset`, `load_sample` and `from_arrays` make one.

    Attributes
    ----------
    X : (rows, features) floats. A category is its code, and a gap is NaN.
    y : (rows,) codes into `classes`, or amounts.
    features, target, classes : names; `classes` is empty for an amount.
    task : "classification" or "regression".
    subject, time : the columns that say whose each row is and when it was recorded, or None.
    findings : what was changed, or looks wrong.
    """

    @classmethod
    def from_arrays(
        cls,
        X: Any,
        y: Any,
        feature_names: Sequence[str] | None = None,
        *,
        task: TaskName | None = None,
        name: str = "arrays",
    ) -> "Dataset":
        """A dataset from arrays, lists or a DataFrame. Every column is a feature; text columns are categories.

        Parameters
        ----------
        X : (rows, features) numbers or text, with NaN for a gap.
        y : (rows,) labels or amounts.
        feature_names : by default a DataFrame's own, or x1, x2 and so on.
        task : "classification" or "regression"; by default it is told from `y`.
        name : of the dataset.

        Examples
        --------
        >>> Dataset.from_arrays([[0.1], [0.4], [2.0]], ["near", "near", "far"])
        Dataset('arrays': 3 rows, 1 feature, 2 classes of 'y')
        """
        return cls(**vars(prepare_arrays(X, y, feature_names, task, name)))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """What was changed or looks wrong, worst first."""
        return check_up(self)


def build_dataset(table: Table, choices: Choices = DEFAULTS) -> Dataset:
    """A `table` that was read, under the user's `choices`. Whatever they leave open is worked out."""
    return Dataset(**vars(prepare(table, choices)))
