"""scikit-learn estimators on our engine: one search under two small predictors."""

from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knn_core.arrays import Floats, Targets
from knn_core.engine.search import Index, Neighbors, require_k, without_self
from knn_core.errors import KnnError
from knn_core.spec import K, Metric, ModelSpec, TieRule, Weighting
from knn_core.tasks import Classification, Regression, Task


class _KNeighbors(BaseEstimator):
    n_neighbors: int
    task_: Task
    targets_: Targets

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The nearest training rows, as scikit-learn gives them.

        Parameters
        ----------
        X : array of shape (queries, features), optional
            Without it, each training row's nearest other rows.
        n_neighbors : int, optional
        return_distance : bool

        Returns
        -------
        (distances, indices), or the indices alone; each of shape (queries, n_neighbors)
        """
        found = self._search(X, self.n_neighbors if n_neighbors is None else n_neighbors)
        return (found.distances.copy(), found.indices.copy()) if return_distance else found.indices.copy()

    def _hold(self, X: ArrayLike, y: ArrayLike, spec: ModelSpec, **checks: bool) -> Targets:
        if spec.metric == "gower":
            raise KnnError("Gower's distance must know which columns are categories. Use it in a ModelSpec.")
        self.train_, targets = validate_data(self, X, y, dtype=np.float64, order="C", **checks)
        self.index_ = Index(self.train_, spec.metric, p=spec.p)
        self.index_.prepare(self.n_neighbors)
        return np.asarray(targets)

    def _search(self, X: ArrayLike | None, k: int, *, to_answer: bool = False) -> Neighbors:
        if hasattr(self, "task_") and (numbers := self._as_plain_numbers(X)) is not None:
            rules = self.task_.spec
            in_any_order = to_answer and rules.weights == "uniform" and rules.ties == "first"
            with suppress(KnnError):  # raised again below, in scikit-learn's words where it has any
                return self.index_.search(numbers, k, in_any_order=in_any_order)
        check_is_fitted(self)
        if X is None:
            require_k(k, len(self.train_) - 1)
            return without_self(self.index_.search(self.train_, k + 1), np.arange(len(self.train_)))
        return self.index_.search(validate_data(self, X, dtype=np.float64, reset=False), k)

    def _as_plain_numbers(self, X: object) -> Floats | None:
        """X, if it is plainly laid out as the training rows were. Then scikit-learn's slow checks can be spared."""
        names = getattr(self, "feature_names_in_", None)
        if isinstance(X, pd.DataFrame) and names is not None and X.columns.tolist() == names.tolist():
            X, names = X.to_numpy(), None
        return X if names is None and type(X) is np.ndarray and X.dtype.kind in "fiu" and X.size else None

    def _answer(self, X: ArrayLike) -> Any:
        found = self._search(X, self.n_neighbors, to_answer=True)
        return self.task_.answer(found, self.targets_, self.n_neighbors)


class KNNClassifier(ClassifierMixin, _KNeighbors):
    """Exact k-nearest neighbours for classes. It scales nothing: put a scaler before it in a `Pipeline`.

    Parameters
    ----------
    n_neighbors : int
    metric, weights, p, ties, balance
        As in `ModelSpec`, but without "gower".

    Examples
    --------
    >>> KNNClassifier(n_neighbors=1).fit([[0], [10]], ["a", "b"]).predict([[9]]).tolist()
    ['b']
    """

    def __init__(
        self,
        n_neighbors: int = K,
        *,
        metric: Metric = "euclidean",
        weights: Weighting = "uniform",
        p: float = 3.0,
        ties: TieRule = "first",
        balance: bool = False,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.p = p
        self.ties = ties
        self.balance = balance

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Hold the rows X, of shape (rows, features), and their classes y, of shape (rows,)."""
        spec = ModelSpec(self.metric, "none", self.weights, self.p, self.ties, balance=self.balance)
        labels = self._hold(X, y, spec)
        check_classification_targets(labels)
        self.classes_, self.targets_ = np.unique(labels, return_inverse=True)
        self.task_ = Classification(spec, len(self.classes_))
        return self

    def predict(self, X: ArrayLike) -> Any:
        """The class of each row of X, of shape (queries,)."""
        winners = self._answer(X).predicted
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote, of shape (queries, classes)."""
        return np.array(self._answer(X).class_shares)


class KNNRegressor(RegressorMixin, _KNeighbors):
    """Exact k-nearest neighbours for an amount. It scales nothing: put a scaler before it in a `Pipeline`.

    Parameters
    ----------
    n_neighbors : int
    metric, weights, p
        As in `ModelSpec`, but without "gower".

    Examples
    --------
    >>> KNNRegressor(n_neighbors=2).fit([[0], [1], [10]], [4, 6, 50]).predict([[0.2]]).tolist()
    [5.0]
    """

    def __init__(
        self, n_neighbors: int = K, *, metric: Metric = "euclidean", weights: Weighting = "uniform", p: float = 3.0
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.p = p

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Hold the rows X, of shape (rows, features), and their amounts y, of shape (rows,)."""
        spec = ModelSpec(self.metric, "none", self.weights, self.p)
        self.targets_ = self._hold(X, y, spec, y_numeric=True).astype(np.float64)
        self.task_ = Regression(spec)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The neighbours' mean for each row of X, of shape (queries,)."""
        return np.array(self._answer(X).predicted)
