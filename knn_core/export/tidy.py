"""The data as the app understood it, with each row's place in the split."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core.arrays import Floats
from knn_core.columns.column import in_own_units
from knn_core.data import Rows
from knn_core.evaluation.sweep import rounds_of
from knn_core.export.spreadsheet import spelled, to_csv
from knn_core.lazy import cached_property
from knn_core.loading import Dataset
from knn_core.splits import Split, SplitPlan, split_rows


@dataclass(frozen=True, eq=False)
class Tidy:
    """The table's layout. Names and labels are given as the file spells them."""

    split: Split

    @classmethod
    def of(cls, data: Rows, plan: SplitPlan) -> "Tidy":
        return cls(split_rows(data, replace(plan, max_train=None, max_scored=None)))

    @cached_property
    def rounds(self) -> int:
        return rounds_of(self.split, self.split.folds)

    @cached_property
    def names(self) -> dict[str, str]:
        """The heading of each of the user's columns."""
        data = self.split.data
        extra = [name for name in (data.subject, data.time) if isinstance(data, Dataset) and name in data.schema]
        own = list(dict.fromkeys([*data.features, data.target, *filter(None, extra)]))
        return dict(zip(own, spelled(own), strict=True))

    @cached_property
    def added(self) -> tuple[str, ...]:
        """The headings for the line, the side of the split, the place in the shuffle, and the folds of each round."""
        folds = [f"fold_{turn + 1}" for turn in range(self.rounds)] if self.rounds > 1 else ["fold"]
        return spelled([*self.names.values(), "line", "split", "order", *folds])[len(self.names) :]

    @cached_property
    def labels(self) -> dict[str, tuple[str, ...]]:
        """Of each column of categories or classes, in the app's order."""
        data = self.split.data
        columns = zip([*data.features, data.target], [*data.categories, data.classes or None], strict=True)
        return {self.names[name]: spelled(labels) for name, labels in columns if labels is not None}

    @cached_property
    def dates(self) -> list[str]:
        """Those that whole seconds hold exactly. Any other stays a count of days."""
        data = self.split.data
        days = {self.names[name]: data.X[:, data.features.index(name)] for name in data.dates}
        return [name for name, x in days.items() if np.array_equal(np.round(x * 86_400) / 86_400, x, equal_nan=True)]

    def to_frame(self) -> pd.DataFrame:
        split, data = self.split, self.split.data
        order, folds = np.empty(data.n_rows, int), np.zeros((self.rounds, data.n_rows), int)
        order[np.concatenate([split.train, split.test])] = np.arange(1, data.n_rows + 1)
        for at, fold in enumerate(split.folds):
            turn, number = divmod(at, len(split.folds) // self.rounds)
            folds[turn, fold.score] = number + 1
        side = np.where(order <= len(split.train), "train", "test")
        columns = dict(zip(self.added, [data.lines, side, order, *folds], strict=True))
        modelled = dict(zip([*data.features, data.target], [*data.X.T, data.y], strict=True))
        for name, heading in self.names.items():
            columns[heading] = self._shown(heading, modelled[name]) if name in modelled else self._as_read(name)
        return pd.DataFrame(columns)

    def _shown(self, heading: str, values: Floats) -> object:
        return in_own_units(values, self.labels.get(heading), "date" if heading in self.dates else "number")

    def _as_read(self, name: str) -> object:
        assert isinstance(self.split.data, Dataset)
        return self.split.data.schema[name].shown(slice(None))


def tidy_table(data: Rows, plan: SplitPlan = SplitPlan()) -> bytes:
    """The file table.csv, which the exported script and notebook read.

    Parameters
    ----------
    data : Dataset
    plan : SplitPlan

    Returns
    -------
    bytes
        CSV: each row's `line` in the file, its side of the `split`, its `order` in the shuffle that breaks ties, the
        `fold` that scores it (0 for none), its features and target, and its subject or time where there is one.
    """
    return to_csv(Tidy.of(data, plan).to_frame())
