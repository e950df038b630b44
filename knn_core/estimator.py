"""A scikit-learn estimator on our engine."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_core.arrays import Floats
from knn_core.engine.search import Neighbors, nearest, require_k, without_self
from knn_core.spec import ModelSpec
from knn_core.tasks.vote import Votes, vote


class KNNClassifier(ClassifierMixin, BaseEstimator):
    """Exact k-nearest neighbours. It scales nothing: put a scaler before it in a `Pipeline`.

    `metric`, `weights`, `p` and `ties` are those of `ModelSpec`.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        metric: str = "euclidean",
        weights: str = "uniform",
        p: float = 3.0,
        ties: str = "first",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.p = p
        self.ties = ties

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.train_, y = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(y)
        self.spec_ = ModelSpec(self.metric, "none", self.weights, self.p, self.ties)
        self.classes_, self.labels_ = np.unique(np.asarray(y), return_inverse=True)
        return self

    def predict(self, X: ArrayLike) -> Any:
        winners = self._vote(X).winners
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote."""
        return self._vote(X).class_shares.copy()

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """As scikit-learn's: (distances, indices). With no X, each training row's nearest other rows."""
        found = self._search(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return (found.distances.copy(), found.indices.copy()) if return_distance else found.indices.copy()

    def _search(self, X: ArrayLike | None, k: int) -> Neighbors:
        check_is_fitted(self)
        if X is None:
            require_k(k, len(self.train_) - 1)
            found = nearest(self.train_, self.train_, k + 1, self.spec_.metric, p=self.spec_.p)
            return without_self(found, np.arange(len(self.train_)))
        queries = validate_data(self, X, dtype=np.float64, reset=False)
        return nearest(self.train_, queries, k, self.spec_.metric, p=self.spec_.p)

    def _vote(self, X: ArrayLike) -> Votes:
        found = self._search(X, self.n_neighbors)
        return vote(found, self.labels_, len(self.classes_), self.spec_, self.n_neighbors)
