"""A k-NN model fitted on some of a dataset's rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.data import Dataset
from knn_core.engine.search import Neighbors, nearest, without_self
from knn_core.spaces.encoder import Encoder, fit_encoder
from knn_core.spaces.reduce import Components, Selection, fit_components, fit_selection
from knn_core.spec import ModelSpec
from knn_core.tasks.vote import Votes, vote


@dataclass(frozen=True, eq=False)
class Model:
    data: Dataset
    spec: ModelSpec
    rows: Ints  # the training rows, in the order that breaks ties
    encoder: Encoder
    reduction: Components | Selection | None
    train: Floats  # their points

    @cached_property
    def labels(self) -> Ints:
        return self.data.y[self.rows]

    def points(self, X: Floats) -> Floats:
        """Rows of features as points of the space in which distances are measured."""
        return self._reduced(self.encoder.encode(X))

    def points_of(self, rows: Ints) -> Floats:
        return self.points(self.data.X.take(rows, axis=0))

    def points_from(self, other: "Model", points: Floats) -> Floats:
        """The points of another model of the same rows, in this one's space."""
        return self._reduced(self.encoder.rescale(other.encoder, other._unreduced(points)))

    def row_near(self, point: Floats) -> Floats:
        """A row of features that comes close to a point, which may be a blend that no row can be."""
        return self.encoder.decode(self._unreduced(point[None])[0])

    def _reduced(self, encoded: Floats) -> Floats:
        return self.reduction.apply(encoded) if self.reduction else encoded

    def _unreduced(self, points: Floats) -> Floats:
        return self.reduction.undo(points) if self.reduction else points

    def neighbors(self, points: Floats, k: int) -> Neighbors:
        return nearest(self.train, points, k, self.spec.metric, p=self.spec.p)

    def neighbors_of_own(self, places: Ints, k: int) -> Neighbors:
        """For the training rows at these places in `rows`, the k nearest other rows."""
        return without_self(self.neighbors(self.train[places], k + 1), places)

    def vote(self, neighbors: Neighbors, k: int) -> Votes:
        return vote(neighbors, self.labels, len(self.data.classes), self.spec, k)

    def predict(self, points: Floats, k: int) -> Votes:
        return self.vote(self.neighbors(points, k), k)

    @cached_property
    def usual_gap(self) -> float:
        """99 in 100 training rows have a different row within this distance."""
        distances = self.neighbors(self.train[:1000], min(30, len(self.rows))).distances
        gaps = np.where(distances > 0, distances, np.inf).min(axis=1)
        return float(np.quantile(gaps[gaps < np.inf], 0.99)) if (gaps < np.inf).any() else 0.0

    @cached_property
    def parts(self) -> tuple[tuple[str, ...], Ints]:
        """The names of what the distance is made of, and the one that each column of a point belongs to."""
        if isinstance(self.reduction, Components):
            count = self.train.shape[1]
            return tuple(f"component {i + 1}" for i in range(count)), np.arange(count)
        sources = self.encoder.sources
        return self.data.features, sources[self.reduction.columns] if self.reduction else sources

    def distance_shares(self, a: Floats, b: Floats) -> Floats:
        """Each part's share of the distance between points a[i] and b[i], averaged over the pairs."""
        if self.spec.metric == "cosine":
            a, b = (_rows_over(each, np.linalg.norm(each, axis=1)) for each in (a, b))
        gaps = np.abs(a - b)
        terms = _rows_over(gaps, gaps.max(axis=1)) ** self.spec.power
        names, sources = self.parts
        shares = np.bincount(sources, _rows_over(terms, terms.sum(axis=1)).sum(axis=0), len(names))
        return shares / (shares.sum() or 1)


def fit_model(data: Dataset, spec: ModelSpec, rows: Ints, *, leak: bool = False) -> Model:
    """`leak` fits the scaler on every row of the data: the mistake that one experiment shows."""
    encoder, train = fit_encoder(data.X, np.arange(data.n_rows) if leak else rows, data.categories, spec)
    train = train[rows] if leak else train
    reduction: Components | Selection | None = None
    if spec.reduce == "pca":
        reduction = fit_components(train, spec.keep)
    elif spec.reduce == "select":
        reduction = fit_selection(train, data.y[rows], encoder.sources, spec.keep)
    return Model(data, spec, rows, encoder, reduction, reduction.apply(train) if reduction else train)


def _rows_over(values: Floats, sizes: Floats) -> Floats:
    return values / np.where(sizes > 0, sizes, 1)[:, None]
