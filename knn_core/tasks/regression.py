"""Predicting an amount: the neighbours' mean."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from knn_core import ks
from knn_core.arrays import Floats, Ints, Targets, frozen, kernel_input
from knn_core.data.rows import Rows
from knn_core.engine.search import Neighbors
from knn_core.tasks.mean import average_all, sum_errors
from knn_core.tasks.measures import Measure
from knn_core.tasks.tallies import Errors
from knn_core.tasks.task import FOREST, Answers, Rival, Task, for_trees

_BANDS = 5


@dataclass(frozen=True, eq=False)
class Means(Answers):
    def columns(self, data: Rows) -> dict[str, Any]:
        return {"predicted": self.predicted}

    def badness(self, truth: Targets) -> Floats:
        return np.abs(self.predicted - truth)


@dataclass(frozen=True, eq=False)
class Regression(Task):
    name, votes, truth_name = "regression", False, "actual"
    measures = ("rmse", "mae", "r2")
    rivals: ClassVar[dict[Rival, str]] = {
        "constant": "always guessing the mean",
        "linear": "linear regression",
        "forest": "a random forest",
    }

    centre: float = 0.0  # any value amid the targets; no score depends on it

    def answer(self, neighbors: Neighbors, targets: Targets, k: int) -> Means:
        queries, k_max = neighbors.indices.shape
        predicted = np.empty(queries)
        average_all(*self._inputs(neighbors, targets), np.empty(ks.searched(k, k_max)), predicted)
        return Means(frozen(predicted))

    def tally_every_k(self, neighbors: Neighbors, targets: Targets, truth: Targets, measure: Measure) -> Errors:
        means, absolute, squared = np.zeros((3, neighbors.indices.shape[1]))
        sum_errors(*self._inputs(neighbors, targets), kernel_input(truth), means, absolute, squared)
        return self._errors(absolute, squared, truth)

    def tally(self, answers: Means, truth: Targets) -> Errors:
        misses = answers.badness(truth)
        return self._errors(misses.sum(keepdims=True), np.square(misses).sum(keepdims=True), truth)

    def constant_answers(self, fitted: Targets, training: Targets, count: int, measure: Measure) -> Means:
        return Means(np.full(count, fitted.mean()))

    def rival_answers(self, rival: Rival, train: Floats, targets: Targets, queries: Floats) -> Means:
        from sklearn.linear_model import LinearRegression  # slow to import, and few pages need it

        if rival == "linear":
            return Means(LinearRegression().fit(train, targets).predict(queries))
        with self.rival_forest(train, targets) as forest:
            return Means(forest.predict(for_trees(queries)))

    def forest(self, **settings: Any) -> Any:
        from sklearn.ensemble import RandomForestRegressor

        return RandomForestRegressor(**FOREST | {"max_features": 0.5} | settings)

    def explained(self, centred: Floats, targets: Targets) -> Floats:
        amounts = targets - targets.mean()
        return np.square(amounts / (np.linalg.norm(amounts) or 1) @ centred)

    def as_classes(self, targets: Targets) -> Ints:
        """Bands of about equal size, from the lowest amounts up."""
        edges = np.quantile(targets, np.arange(1, _BANDS) / _BANDS)
        return np.unique(np.searchsorted(edges, targets), return_inverse=True)[1]

    def _inputs(self, neighbors: Neighbors, amounts: Targets) -> tuple[bool, Floats, Ints, Floats]:
        found = kernel_input(neighbors.indices, np.int64), kernel_input(neighbors.distances)
        return self.spec.weights == "distance", kernel_input(amounts), *found

    def _errors(self, absolute: Floats, squared: Floats, truth: Targets) -> Errors:
        centred = truth - self.centre
        return Errors(absolute, squared, len(truth), float(centred.sum()), float(centred @ centred))
