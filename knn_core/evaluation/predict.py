"""Predictions for new rows, from a model refitted on every labelled row."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from knn_core import ks
from knn_core.arrays import Bools, Floats, Targets
from knn_core.data.rows import Rows
from knn_core.engine.search import Neighbors
from knn_core.evaluation.verdict import cross_predict
from knn_core.lazy import cached_property
from knn_core.loading.new_rows import are_blank
from knn_core.loading.queries import as_queries
from knn_core.model import Model
from knn_core.records import Record
from knn_core.spaces import fit_space
from knn_core.spec import K, ModelSpec
from knn_core.splits import SplitPlan, split_rows
from knn_core.tasks import Answers, MeasureName
from knn_core.tasks.classification import Votes

FAR_FACTOR = 1.5
_MOST_RESIDUALS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class FinalModel(Model):
    plan: SplitPlan
    _ranges: dict[int, tuple[float, float]] = field(default_factory=dict)

    def residual_range(self, k: int) -> tuple[float, float]:
        """For an amount: nine in ten of its rows miss by no more than this, when cross-validated."""
        if k not in self._ranges:
            plan = replace(self.plan, scheme="kfold", max_scored=_MOST_RESIDUALS)
            self._ranges[k] = cross_predict(self.data, self.spec, plan, k).residual_range
        return self._ranges[k]


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Record):
    """A model's answers for new rows; `to_frame()` has them in the data's own words."""

    model: FinalModel
    k: int
    neighbors: Neighbors
    blank: Bools  # (rows,) with no value to go by; such a row keeps its place and gets no prediction

    def at(self, k: int) -> "Predictions":
        """At another k that was searched."""
        return replace(self, k=ks.searched(k, self.neighbors.indices.shape[1]))

    @cached_property
    def answers(self) -> Answers:
        return self.model.task.answer(self.neighbors, self.model.targets, self.k)

    @property
    def ranges(self) -> Floats:
        """(rows, 2) for an amount: about nine actual values in ten lie between these, and none beyond those seen."""
        ends = self.answers.predicted[:, None] + np.array(self.model.residual_range(self.k))
        return ends.clip(self.model.targets.min(), self.model.targets.max())

    @property
    def far(self) -> Bools:
        """Much farther from the data than training rows are from each other."""
        return ~self.blank & (self.neighbors.distances[:, 0] > FAR_FACTOR * self.model.usual_distance)

    @property
    def known(self) -> Bools:
        """Identical to a row that the model holds."""
        return ~self.blank & (self.neighbors.distances[:, 0] == 0)

    @property
    def n_tied(self) -> int:
        return int(self.answers.tied[~self.blank].sum()) if isinstance(self.answers, Votes) else 0

    def score(self, truth: Targets, measure: MeasureName | None = None) -> tuple[float, int]:
        """The score on the rows whose target is known, and their number. Unknown is NaN, or a class code below 0."""
        task = self.model.task
        is_known = ~self.blank & (truth >= 0 if task.votes else ~np.isnan(truth))
        if not is_known.any():
            return np.nan, 0
        tallies = task.tally(self.answers.take(is_known), truth[is_known])
        return float(task.measure(measure).score(tallies)[0]), int(is_known.sum())

    def to_frame(self, *, class_shares: bool = False) -> pd.DataFrame:
        """A row for each new row. `class_shares` adds each class's share of the vote."""
        columns = self.answers.columns(self.model.data)
        if isinstance(self.answers, Votes):
            shares = zip(self.model.data.classes if class_shares else (), self.answers.class_shares.T, strict=False)
            columns |= {"vote_share": self.answers.shares.round(4)} | {f"share_{c}": s.round(4) for c, s in shares}
        else:
            columns |= dict(zip(("low", "high"), self.ranges.T, strict=True))
        frame = pd.DataFrame(columns | {"far_from_data": self.far})
        if self.blank.any():
            frame = frame.astype(dict.fromkeys(frame.select_dtypes(bool), "boolean"))
            frame.loc[self.blank] = None
        return frame

    def _summary(self) -> str:
        tied = f"{self.n_tied:,} tied, " if self.model.task.votes else ""
        return f"{len(self.far):,} rows, {tied}{self.far.sum():,} far from the data"


def final_model(data: Rows, spec: ModelSpec = ModelSpec(), plan: SplitPlan = SplitPlan()) -> FinalModel:
    """A model fitted on all rows, for `predict`.

    Parameters
    ----------
    data, spec
        As in `sweep_k`.
    plan : SplitPlan
        Its seed gives the order that breaks ties, and its folds the range around a predicted amount.

    Returns
    -------
    FinalModel
    """
    plan = replace(plan, test_share=0, max_train=None)
    rows = split_rows(data, plan).train
    return FinalModel(data, spec, rows, *fit_space(data, spec, rows), plan)


def predict(model: FinalModel, X: Any, k: int = K) -> Predictions:
    """Predict new rows.

    Parameters
    ----------
    model : FinalModel
        From `final_model`.
    X : DataFrame, result of `read_new_rows`, or array of shape (rows, features)
        Named columns are matched by name. An array must be in the order and coding of `model.data.X`.
    k : int
        It is capped at the number of the model's rows.

    Returns
    -------
    Predictions

    Examples
    --------
    >>> import knn_core as knn
    >>> iris = knn.load_sample("iris")
    >>> knn.predict(knn.final_model(iris), iris.rows([0])).to_frame().predicted[0]
    'setosa'
    """
    queries = as_queries(model.data, X)
    neighbors = model.neighbors(model.space.points(queries), k)
    return Predictions(model, neighbors.indices.shape[1], neighbors, are_blank(model.data, queries))
