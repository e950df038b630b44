"""Logistic regression as scikit-learn fits it by default: the same loss, solver and stopping rule.

It calls the solver directly because, on a class's small data, scikit-learn spends most of a fit on checks.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csc_array

from knn_core.arrays import Floats, Ints

_SPARSE_CELLS = 500_000
_STOPPING = {"maxiter": 1000, "maxls": 50, "gtol": 1e-4, "ftol": 64 * np.finfo(float).eps}


def logistic_guesses(train: Floats, labels: Ints, queries: Floats) -> Ints:
    """The likeliest of the training labels for each query."""
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) == 1:
        return np.full(len(queries), classes[0])
    n_rows, columns = len(train), _with_intercept(train)
    n_free = len(classes) if len(classes) > 2 else 1  # of two classes, the first keeps a score of zero
    truth = (codes == np.arange(len(classes))[:, None]).astype(np.float64)
    penalised = np.tile(np.arange(columns.shape[0]) > 0, n_free).astype(np.float64)

    def scores_of(weights: Floats, columns: Floats | csc_array) -> Floats:
        scores = np.zeros((len(classes), columns.shape[1]))
        scores[-n_free:] = weights.reshape(n_free, -1) @ columns
        return scores

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        scores, pull = scores_of(weights, columns), weights * penalised
        scores -= scores.max(axis=0)
        shares = np.exp(scores)
        totals = shares.sum(axis=0)
        loss = np.log(totals).sum() - np.vdot(scores, truth) + pull @ pull / 2
        errors = (shares / totals - truth)[-n_free:]
        return loss / n_rows, ((errors @ columns.T).ravel() + pull) / n_rows

    fitted = minimize(loss_and_gradient, np.zeros(len(penalised)), method="L-BFGS-B", jac=True, options=_STOPPING)
    return np.asarray(classes[scores_of(fitted.x, _with_intercept(queries)).argmax(axis=0)])


def _with_intercept(points: Floats) -> Floats | csc_array:
    """(1 + features, rows), which keeps the sums over classes quick. Many categories' 0/1 columns go sparse."""
    columns = np.ones((1 + points.shape[1], len(points)))
    columns[1:] = points.T
    is_sparse = points.size > _SPARSE_CELLS and np.count_nonzero(points[:200]) < points[:200].size / 5
    return csc_array(columns) if is_sparse else columns
