"""Keeps the best features, or the first principal components, of the training points."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from knn_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Components:
    mean: Floats  # (columns,)
    axes: Floats  # (components, columns), orthonormal
    variance_shares: Floats  # (components,)

    def apply(self, points: Floats) -> Floats:
        return (points - self.mean) @ self.axes.T

    def undo(self, reduced: Floats) -> Floats:
        return self.mean + reduced @ self.axes


@dataclass(frozen=True, eq=False)
class Selection:
    mean: Floats  # (all columns,)
    columns: Ints

    def apply(self, points: Floats) -> Floats:
        return points.take(self.columns, axis=1)

    def undo(self, reduced: Floats) -> Floats:
        points = np.tile(self.mean, (len(reduced), 1))
        points[:, self.columns] = reduced
        return points


def fit_components(points: Floats, count: int) -> Components:
    mean = points.mean(axis=0)
    count = min(count, *points.shape)
    if (points == points[0]).all():  # no direction has any variance
        return Components(mean, np.eye(count, points.shape[1]), np.zeros(count))
    pca = PCA(count, random_state=0).fit(points - mean)
    return Components(mean, pca.components_, pca.explained_variance_ratio_)


def fit_selection(points: Floats, labels: Ints, sources: Ints, count: int) -> Selection:
    best = rank_features(points, labels, sources)[:count]
    return Selection(points.mean(axis=0), np.flatnonzero(np.isin(sources, best)))


def rank_features(points: Floats, labels: Ints, sources: Ints) -> Ints:
    """Features in the order of their ANOVA F, best first. A category counts as its best 0/1 column."""
    centred = points - points.mean(axis=0)
    between = np.square(class_means(centred, labels)).T @ np.bincount(labels)
    total = np.einsum("ij,ij->j", centred, centred)
    varies = (points != points[0]).any(axis=0)
    explained = np.divide(between, total, out=np.zeros(len(total)), where=varies & (total > 0))  # rises with F
    best = np.zeros(sources.max() + 1)
    np.maximum.at(best, sources, explained)
    return np.argsort(-best, kind="stable")


def class_means(points: Floats, labels: Ints) -> Floats:
    """(classes, columns); zeros for a class with no rows."""
    counts = np.bincount(labels)
    return (labels == np.arange(len(counts))[:, None]) @ points / np.maximum(counts, 1)[:, None]
