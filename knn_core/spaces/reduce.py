"""Keeps the best features, or the first principal components, of the training points."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from knn_core.arrays import Floats, Ints, Targets
from knn_core.spaces.steps import Projection, Selection
from knn_core.tasks import Task
from knn_core.tasks.measures import SHARE_DIGITS


@dataclass(frozen=True, eq=False)
class Components(Projection):
    """Its axes are orthonormal."""

    variance_shares: Floats  # (components,)


def fit_components(points: Floats, count: int) -> Components:
    mean = points.mean(axis=0)
    count = min(count, *points.shape)
    if (points == points[0]).all():  # no direction has any variance
        return Components(mean, np.eye(count, points.shape[1]), np.zeros(count))
    pca = PCA(count, random_state=0).fit(points - mean)
    return Components(mean, pca.components_, pca.explained_variance_ratio_)


def fit_selection(points: Floats, targets: Targets, task: Task, sources: Ints, count: int) -> Selection:
    best = rank_features(points, targets, task, sources)[:count]
    return Selection(points.mean(axis=0), np.flatnonzero(np.isin(sources, best)))


def rank_features(points: Floats, targets: Targets, task: Task, sources: Ints) -> Ints:
    """Features in the order of their F statistic, best first. A category counts as its best 0/1 column."""
    centred = points - points.mean(axis=0)
    total = np.einsum("ij,ij->j", centred, centred)
    varies = (points != points[0]).any(axis=0) & (total > 0)
    shares = np.divide(task.explained(centred, targets), total, out=np.zeros(len(total)), where=varies)  # rise with F
    best = np.zeros(sources.max() + 1)
    np.maximum.at(best, sources, shares)
    return np.argsort(-best.round(SHARE_DIGITS), kind="stable")
