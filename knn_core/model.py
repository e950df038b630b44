"""A k-NN model: a space, the index of its training points, and a task."""

from dataclasses import dataclass

import numpy as np

from knn_core import ks
from knn_core.arrays import Floats, Ints, Targets
from knn_core.data.rows import Rows
from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.search import Index, Neighbors, without_self
from knn_core.lazy import cached_property
from knn_core.spaces import Space, fit_space
from knn_core.spec import ModelSpec
from knn_core.tasks import Answers, Task, task_of


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    data: Rows
    spec: ModelSpec
    rows: Ints  # the training rows, in the order that breaks ties
    space: Space
    train: Floats  # their points

    @cached_property
    def task(self) -> Task:
        return task_of(self.data, self.spec)

    @cached_property
    def targets(self) -> Targets:
        return self.data.y[self.rows]

    @cached_property
    def index(self) -> Index:
        return self.space.index(self.train)

    def index_of_first(self, count: int) -> Index:
        """Of so many of the training rows alone."""
        train = self.train
        return self.space.index(train.take_rows(slice(count)) if isinstance(train, CodedRows) else train[:count])

    def points_of(self, rows: Ints) -> Floats:
        return self.space.points(self.data.X, rows)

    def neighbors(self, points: Floats, k: int) -> Neighbors:
        """The k nearest training rows, or all of them where there are fewer."""
        return self.index.search(points, ks.capped(k, len(self.rows)))

    def neighbors_of_own(self, places: Ints, k: int) -> Neighbors:
        """For the training rows at these places in `rows`, the k nearest other rows."""
        return without_self(self.neighbors(self.train[places], ks.capped(k, len(self.rows) - 1) + 1), places)

    def answer(self, neighbors: Neighbors) -> Answers:
        return self.task.answer(neighbors, self.targets, neighbors.indices.shape[1])

    def predict(self, points: Floats, k: int) -> Answers:
        return self.answer(self.neighbors(points, k))

    @cached_property
    def usual_distance(self) -> float:
        """99 in 100 training rows have a different row within this distance."""
        distances = self.neighbors(self.train[:1000], 30).distances
        nearest = np.where(distances > 0, distances, np.inf).min(axis=1)
        return float(np.quantile(nearest[nearest < np.inf], 0.99)) if (nearest < np.inf).any() else 0.0

    def __repr__(self) -> str:
        return f"Model({len(self.rows):,} rows, {self.task.name} of {self.data.target!r})"


def fit_model(data: Rows, spec: ModelSpec, rows: Ints, *, leak: bool = False) -> Model:
    return Model(data, spec, rows, *fit_space(data, spec, rows, leak=leak))
