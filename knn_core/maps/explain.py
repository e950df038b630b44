"""Why one prediction came out as it did."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from knn_core.arrays import Floats, Ints
from knn_core.engine.search import Neighbors, without_self
from knn_core.maps.feature_view import FeatureView
from knn_core.maps.paint import Painter
from knn_core.model import Model
from knn_core.records import Record
from knn_core.tasks.classification import Votes


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Record):
    model: Model
    values: Floats  # the query's features; for a blend on a map, the row that comes closest
    point: Floats | None  # (1, columns); None where a refitted model voted
    neighbors: Neighbors  # of the one query

    @property
    def k(self) -> int:
        return self.neighbors.indices.shape[1]

    @property
    def rows(self) -> Ints:
        """The rows of the dataset that voted, nearest first."""
        return self.model.rows[self.neighbors.indices[0]]

    @property
    def votes(self) -> Votes:
        return self.model.answer(self.neighbors)

    @property
    def predicted(self) -> str:
        return self.model.data.classes[self.votes.predicted[0]]

    def at(self, k: int) -> "Explanation":
        return replace(self, neighbors=self.neighbors.first(k))

    def tally(self) -> pd.DataFrame:
        """The classes among the neighbours, strongest first; the index is the class code."""
        data = self.model.data
        counts = np.bincount(data.y[self.rows], minlength=len(data.classes))
        table = pd.DataFrame({"class": data.classes, "neighbours": counts, "share": self.votes.class_shares[0]})
        return table[counts > 0].sort_values("share", ascending=False, kind="stable")

    def distance_shares(self) -> pd.DataFrame:
        """Each feature's share of the distances to the neighbours, largest first."""
        if self.point is None:
            return pd.DataFrame({"feature": [], "share": []})
        shares = self.model.space.distance_shares(self.point, self.model.train[self.neighbors.indices[0]])
        table = pd.DataFrame({"feature": self.model.space.parts[0], "share": shares})
        return table[shares > 0].sort_values("share", ascending=False, ignore_index=True)

    def to_frame(self) -> pd.DataFrame:
        """The neighbours in the file's own units, indexed by line."""
        data = self.model.data
        table = data.rows(self.rows)
        table.insert(0, data.target, np.array(data.classes, dtype=object)[data.y[self.rows]])
        name = "distance"
        while name in table:  # the file may have a column of that name
            name += " to query"
        table.insert(0, name, self.neighbors.distances[0])
        return table

    def _summary(self) -> str:
        return f"k={self.k}, predicted={self.predicted!r}, vote share={self.votes.shares[0]:.2f}"


def explain_values(model: Model, values: Floats, k: int, *, leave_out: int | None = None) -> Explanation:
    """For one row of features. A training row named by `leave_out` does not vote."""
    values = np.ravel(values)
    point = model.space.points(values[None])
    own = np.flatnonzero(model.rows == leave_out)
    if len(own) and len(model.rows) > 1:
        return Explanation(model, values, point, without_self(model.neighbors(point, min(k + 1, len(model.rows))), own))
    return Explanation(model, values, point, model.neighbors(point, k))


def explain_row(model: Model, row: int, k: int) -> Explanation:
    """For a row of the dataset. A training row is not its own neighbour."""
    return explain_values(model, model.data.X[row], k, leave_out=row)


def explain_spot(painter: Painter, x: float, y: float, k: int) -> Explanation:
    """For a spot on a map: the vote that gives it its colour."""
    view, position = painter.view, np.array([[x, y]])
    point = painter.points_at(position)
    values = (
        view.rows_at(position)[0]
        if isinstance(view, FeatureView)
        else view.model.space.row_near(view.lift(position)[0])
    )
    return Explanation(view.model, values, None if painter.refit else point, painter.neighbors(point, k))
