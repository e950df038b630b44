"""Distances that are learned from the training rows' targets."""

import numpy as np

from knn_core.arrays import Floats, Ints, Targets
from knn_core.engine.blas import one_blas_thread
from knn_core.errors import KnnError
from knn_core.limits import will_need
from knn_core.spaces.steps import Projection, Stretch
from knn_core.tasks.task import Task

FOREST_ROWS, FOREST_TREES = 3000, 30
NCA_ROWS, NCA_STEPS = 700, 15
NCA_COLUMNS = 300  # it learns a number for each pair of them
LEAST_WEIGHT = 1e-6  # above zero, so that the stretch can be undone


def fit_weights(points: Floats, targets: Targets, task: Task, sources: Ints) -> Stretch:
    """Each feature is multiplied by its importance in a small forest; the most important keeps its size."""
    points, targets = _at_most(FOREST_ROWS, points, targets)
    with task.grown_forest(points, targets, n_estimators=FOREST_TREES, max_features="sqrt") as forest:
        importances = np.bincount(sources, forest.feature_importances_)
    weights = importances / importances.max() if importances.any() else np.ones(len(importances))
    return Stretch(np.maximum(weights, LEAST_WEIGHT)[sources])


def fit_nca(points: Floats, targets: Targets, task: Task) -> Projection:
    """scikit-learn's neighbourhood components analysis. It needs classes, so amounts are put into bands."""
    from sklearn.neighbors import NeighborhoodComponentsAnalysis

    will_need(points.shape[1] ** 2 * 8 * 40)  # the optimiser keeps dozens of square matrices
    if points.shape[1] > NCA_COLUMNS:
        raise KnnError(
            f"NCA takes at most {NCA_COLUMNS} columns, counting each category, and there are {points.shape[1]:,}. "
            "Keep fewer features or principal components, or learn feature weights."
        )
    points, targets = _at_most(NCA_ROWS, points, targets)
    labels, axes = task.as_classes(targets), np.eye(points.shape[1])
    if len(np.unique(labels)) > 1:
        with one_blas_thread():
            axes = NeighborhoodComponentsAnalysis(init="identity", max_iter=NCA_STEPS).fit(points, labels).components_
    return Projection(np.zeros(points.shape[1]), axes)


def _at_most(count: int, points: Floats, targets: Targets) -> tuple[Floats, Targets]:
    """Evenly spaced, since the first rows of a stratified fold can lack a class."""
    chosen = np.linspace(0, len(points) - 1, min(count, len(points))).astype(int)
    return points[chosen], targets[chosen]
