"""A space: the way from rows of features to points, the way back, and the distance between points."""

from dataclasses import dataclass, replace

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.data.rows import Rows
from knn_core.engine.search import Index
from knn_core.lazy import cached_property
from knn_core.spaces.encoder import Encoder, fit_encoder
from knn_core.spaces.gower import fit_gower
from knn_core.spaces.learned import fit_nca, fit_weights
from knn_core.spaces.reduce import fit_components, fit_selection
from knn_core.spaces.steps import Parts, Step
from knn_core.spec import Metric, ModelSpec
from knn_core.tasks import task_of


@dataclass(frozen=True, eq=False)
class Space:
    spec: ModelSpec
    features: tuple[str, ...]
    encoder: Encoder
    steps: tuple[Step, ...] = ()

    @property
    def metric(self) -> Metric:
        """Between points."""
        return "manhattan" if self.spec.metric == "gower" else self.spec.metric

    @cached_property
    def parts(self) -> Parts:
        parts = Parts(self.features, self.encoder.sources)
        for step in self.steps:
            parts = step.parts(parts)
        return parts

    def index(self, points: Floats) -> Index:
        return Index(points, self.metric, p=self.spec.p)

    def points(self, X: Floats, rows: Ints | None = None) -> Floats:
        """(rows, features) to (rows, columns): all of X, or those rows of it."""
        return self._after_steps(self.encoder.encode(X, rows))

    def row_near(self, point: Floats) -> Floats:
        """A row of features that comes close to a point, which may be a blend that no row can be."""
        return self.encoder.decode(self._before_steps(point[None])[0])

    def distance_shares(self, a: Floats, b: Floats) -> Floats:
        """Each part's share of the distance between points a[i] and b[i], averaged over the pairs."""
        if self.metric == "cosine":
            a, b = (_rows_over(each, np.linalg.norm(each, axis=1)) for each in (a, b))
        differences = np.abs(a - b)
        terms = _rows_over(differences, differences.max(axis=1)) ** self.spec.power
        names, sources = self.parts
        shares = np.bincount(sources, _rows_over(terms, terms.sum(axis=1)).sum(axis=0), len(names))
        return shares / (shares.sum() or 1)

    def _after_steps(self, points: Floats) -> Floats:
        for step in self.steps:
            points = step.apply(points)
        return points

    def _before_steps(self, points: Floats) -> Floats:
        for step in reversed(self.steps):
            points = step.undo(points)
        return points


def fit_space(data: Rows, spec: ModelSpec, rows: Ints, *, leak: bool = False) -> tuple[Space, Floats]:
    """A space fitted on those rows alone, and their points.

    `leak` fits the scaler on every row of the data: the mistake that one experiment shows.
    """
    encoding = replace(spec, scaling="minmax", unscaled=0) if spec.metric == "gower" else spec
    encoder, points = fit_encoder(data.X, np.arange(data.n_rows) if leak else rows, data.categories, encoding)
    space, points = Space(spec, data.features, encoder), encoder.encode(data.X, rows) if leak else points

    def add(step: Step) -> None:
        nonlocal space, points
        space, points = replace(space, steps=(*space.steps, step)), step.apply(points)

    if spec.metric == "gower":
        add(fit_gower(encoder))
    if spec.reduce == "pca":
        add(fit_components(points, spec.keep))
    elif spec.reduce == "select":
        add(fit_selection(points, data.y[rows], task_of(data), encoder.sources, spec.keep))
    if spec.learn == "weights":
        add(fit_weights(points, data.y[rows], task_of(data), space.parts.sources))
    elif spec.learn == "nca":
        add(fit_nca(points, data.y[rows], task_of(data)))
    return space, points


def _rows_over(values: Floats, sizes: Floats) -> Floats:
    return values / np.where(sizes > 0, sizes, 1)[:, None]
