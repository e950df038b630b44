"""Flat planes through the model's space: the one with most variance, and one that parts unlike targets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from knn_core.arrays import Floats
from knn_core.maps.frame import Frame, axis_around
from knn_core.maps.view import View
from knn_core.model import Model
from knn_core.spaces.reduce import fit_components
from knn_core.tasks.classification import class_means

_FIT_CELLS = 1_500_000  # a plane is fitted on no more of the training rows than this allows
_LDA_COMPONENTS = 60
_LDA_SHRINKAGE = 0.05


@dataclass(frozen=True, eq=False)
class PlaneView(View):
    reader: Callable[[Floats], Floats]  # rows of features to positions
    origin: Floats  # (columns,)
    basis: Floats  # (2, columns) a position's point is origin + position @ basis

    @property
    def is_flat(self) -> bool:
        return True

    def place(self, X: Floats) -> Floats:
        return self.reader(X)

    def lift(self, positions: Floats) -> Floats:
        return self.origin + positions @ self.basis

    def showing(self, model: Model) -> View:
        """Rows keep their places. Where two spaces differ by a linear map, the best fit is the very same plane."""
        width, count = len(self.model.data.features), len(_fitting_points(self.model))

        def reader(X: Floats) -> Floats:
            return self.reader(X[:, :width])

        plane = _best_plane(reader(model.data.X[model.rows[:count]]), model.train[:count])
        return type(self)(model, self.frame, reader, *plane)


class PcaView(PlaneView):
    kind = "pca"


class LdaView(PlaneView):
    kind = "lda"


def pca_view(model: Model) -> PlaneView:
    points = _fitting_points(model)
    found = fit_components(points, 2)
    titles = [f"Component {i + 1} ({share:.0%} of the variance)" for i, share in enumerate(found.variance_shares)]
    frame = _frame(model, found.apply(points), found.axes.T, titles)
    return PcaView(model, frame, lambda X: found.apply(model.space.points(X)), found.mean, found.axes)


def lda_view(model: Model) -> PlaneView:
    """Rows are placed by their discriminant scores; the painted plane is the one that fits them best."""
    points = _fitting_points(model)
    labels = model.task.as_classes(model.targets[: len(points)])
    found = fit_components(points, _LDA_COMPONENTS)
    scores = found.apply(points)
    means = class_means(scores, labels)[labels]
    within, between = (scores - means).T @ (scores - means), means.T @ means
    ridge = _LDA_SHRINKAGE * np.diag(within) + 1e-9 * np.trace(within + between) + 1e-300
    directions = eigh(between, within + np.diag(ridge))[1][:, :-3:-1]
    titles = [f"Direction {i} that best separates {model.data.target}" for i in (1, 2)]
    if len(np.unique(labels)) <= 2:  # two classes give one such axis
        directions[:, 1], titles[1] = (
            _widest_remaining(scores, directions[:, :1]),
            "Widest remaining direction",
        )
    deviations = (scores @ directions).std(axis=0)
    directions = directions / np.where(deviations > 0, deviations, 1)
    positions, readers = scores @ directions, found.axes.T @ directions
    frame, plane = _frame(model, positions, readers, titles), _best_plane(positions, points)
    return LdaView(model, frame, lambda X: (model.space.points(X) - found.mean) @ readers, *plane)


def _best_plane(positions: Floats, points: Floats) -> tuple[Floats, Floats]:
    """The origin and basis that take the positions closest to their points."""
    middle, mean = positions.mean(axis=0), points.mean(axis=0)
    basis = np.linalg.pinv(positions - middle) @ (points - mean)
    return mean - middle @ basis, basis


def _widest_remaining(scores: Floats, direction: Floats) -> Floats:
    """Reads the first principal component of what the direction's scores leave unexplained."""
    removal = np.eye(scores.shape[1]) - direction @ np.linalg.pinv(scores @ direction) @ scores
    return removal @ fit_components(scores @ removal, 1).axes[0]


def _fitting_points(model: Model) -> Floats:
    return model.train[: max(1000, _FIT_CELLS // model.train.shape[1])]


def _frame(model: Model, positions: Floats, readers: Floats, titles: list[str]) -> Frame:
    x, y = (axis_around(titles[i], positions[:, i], _loadings(model, readers[:, i])) for i in range(2))
    return Frame(x, y)


def _loadings(model: Model, reader: Floats) -> str:
    names, sources = model.space.parts
    weights = reader / (np.linalg.norm(reader) or 1)
    sizes = np.sqrt(np.bincount(sources, weights**2))
    # A category's 0/1 columns pull both ways, so it gets a size but no sign.
    signed = np.bincount(sources) == 1
    texts = [
        f"{names[part]} ({weights[sources == part][0]:+.2f})" if signed[part] else f"{names[part]} ({sizes[part]:.2f})"
        for part in np.argsort(-sizes)[:3]
        if sizes[part] > 0
    ]
    return f"A blend of features, mostly {', '.join(texts)}."
