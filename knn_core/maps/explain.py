"""Why one prediction came out as it did."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from knn_core import ks
from knn_core.arrays import Floats, Ints
from knn_core.engine.search import Neighbors, without_self
from knn_core.errors import KnnError
from knn_core.loading.queries import as_queries
from knn_core.maps.paint import Painter
from knn_core.model import Model
from knn_core.records import Record
from knn_core.spec import K
from knn_core.tasks import Answers
from knn_core.tasks.classification import Votes


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Record):
    """One query's neighbours, and the answer that they give."""

    model: Model
    values: Floats  # the query's features; for a blend on a map, the row that comes closest
    point: Floats  # (1, columns)
    neighbors: Neighbors  # of the one query
    leave_out: int | None = None  # a row that may not vote

    @property
    def k(self) -> int:
        """The number of neighbours."""
        return self.neighbors.indices.shape[1]

    @property
    def rows(self) -> Ints:
        """The neighbours as rows of the dataset, nearest first."""
        return self.model.rows[self.neighbors.indices[0]]

    @property
    def answers(self) -> Answers:
        """The model's answer, as arrays with one entry."""
        return self.model.answer(self.neighbors)

    @property
    def votes(self) -> Votes:
        """The answer, where the target is a class."""
        if not isinstance(answers := self.answers, Votes):
            raise KnnError("An amount is a mean, so it has no votes. Use predicted, or to_frame.")
        return answers

    @property
    def predicted(self) -> Any:
        """The name of the class, or the amount."""
        return self.model.data.decode_targets(self.answers.predicted).tolist()[0]

    def at(self, k: int) -> "Explanation":
        """For a smaller k; nothing is searched again."""
        return replace(self, neighbors=self.neighbors.first(ks.searched(k, self.k)))

    def with_values(self, values: Floats) -> "Explanation":
        """For the same query with other features. A blend on a map stays one until a category is changed."""
        values, space = np.ravel(values), self.model.space
        point = space.points(values[None])
        is_category = np.array([names is not None for names in self.model.data.categories])
        if np.array_equal(values[is_category], self.values[is_category], equal_nan=True):
            point = self.point + (point - space.points(self.values[None]))
        return _explain(self.model, values, point, self.k, self.leave_out)

    def tally(self) -> pd.DataFrame:
        """The classes among the neighbours, strongest first; the index is the class code."""
        data, shares = self.model.data, self.votes.class_shares[0]
        counts = np.bincount(data.y[self.rows], minlength=len(data.classes))
        table = pd.DataFrame({"class": data.classes, "neighbours": counts, "share": shares})
        return table[counts > 0].sort_values("share", ascending=False, kind="stable")

    def distance_shares(self) -> pd.DataFrame:
        """Each feature's share of the distances to the neighbours, largest first."""
        shares = self.model.space.distance_shares(self.point, self.model.train[self.neighbors.indices[0]])
        table = pd.DataFrame({"feature": self.model.space.parts.names, "share": shares})
        return table[shares > 0].sort_values("share", ascending=False, ignore_index=True)

    def to_frame(self) -> pd.DataFrame:
        """The neighbours in the file's own units, indexed by line."""
        data = self.model.data
        table = data.rows(self.rows)
        table.insert(0, data.target, data.decode_targets(data.y[self.rows]))
        name = "distance"
        while name in table:  # the file may have a column of that name
            name += " to query"
        table.insert(0, name, self.neighbors.distances[0])
        return table

    def _summary(self) -> str:
        if self.model.task.votes:
            return f"k={self.k}, predicted={self.predicted!r}, vote share={self.votes.shares[0]:.2f}"
        return f"k={self.k}, predicted={self.predicted:.6g}"


def explain_values(model: Model, values: Floats, k: int = K, *, leave_out: int | None = None) -> Explanation:
    """The neighbours of one row of features, and their answer.

    Parameters
    ----------
    model : Model
        As from `final_model`.
    values : (features,) array
        Coded as the data's `X` is.
    k : int
        It is capped at the number of training rows.
    leave_out : int, optional
        A row of the dataset that may not be a neighbour.

    Returns
    -------
    Explanation
    """
    queries = as_queries(model.data, values)
    if len(queries) != 1:
        raise KnnError(f"An explanation is of one row, not {len(queries):,}. Give a single row.")
    values = queries[0]
    return _explain(model, values, model.space.points(values[None]), k, leave_out)


def explain_row(model: Model, row: int, k: int = K) -> Explanation:
    """The neighbours of a row of the dataset, and their answer. A training row is not its own neighbour.

    Parameters
    ----------
    model : Model
        As from `final_model`.
    row : int
        Its place in the data, from 0.
    k : int
        It is capped at the number of other training rows.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> import knn_core as knn
    >>> knn.explain_row(knn.final_model(knn.load_sample("iris")), 0, k=5).predicted
    'setosa'
    """
    if not -model.data.n_rows <= row < model.data.n_rows:
        raise KnnError(f"There is no row {row}: the data has {model.data.n_rows:,}, counted from 0.")
    return explain_values(model, model.data.X[row], k, leave_out=row % model.data.n_rows)


def explain_spot(painter: Painter, x: float, y: float, k: int) -> Explanation:
    """For a spot on a map: the answer that gives it its colour."""
    view, position = painter.view, np.array([[x, y]])
    values = view.rows_at(position)[0]
    if view.kind != "unfolded":  # where they are no row's own, their digits are endless
        ranges = np.ptp(view.model.space.encoder.filled(view.model.data.X[view.model.rows[:1000]]), axis=0)
        digits = 3 - np.floor(np.log10(np.where(ranges > 0, ranges, 1e-9))).astype(int)
        values = np.array([round(value, max(n, 0)) for value, n in zip(values.tolist(), digits.tolist(), strict=True)])
    return _explain(painter.model, values, painter.points_at(position), k, None)


def _explain(model: Model, values: Floats, point: Floats, k: int, leave_out: int | None) -> Explanation:
    own = np.flatnonzero(model.rows == leave_out)
    if len(own) and len(model.rows) > 1:
        neighbors = without_self(model.neighbors(point, ks.capped(k, len(model.rows) - 1) + 1), own)
    else:
        neighbors = model.neighbors(point, k)
    return Explanation(model, values, point, neighbors, leave_out)
