"""A slice along one or two features, with the others held at typical values."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.search import nearest, without_self
from knn_core.errors import KnnError
from knn_core.maps.frame import Axis, Frame, axis_around
from knn_core.maps.view import View
from knn_core.model import Model
from knn_core.spaces.encoder import as_values
from knn_core.spaces.reduce import rank_features
from knn_core.tasks import task_of

_EVEN_STEPS = np.array([0.7548776662, 0.5698402910])  # their multiples fill a square evenly
_SPREAD_AXIS = Axis("(rows spread out to be seen)", -0.5, 0.5, "Height means nothing.", ("",))


@dataclass(frozen=True, eq=False)
class FeatureView(View):
    kind = "features"
    features: tuple[int, ...]  # one or two
    typical: Floats  # (all features,)

    @property
    def is_flat(self) -> bool:
        return not (self.frame.x.bands or self.frame.y.bands)

    def place(self, X: Floats) -> Floats:
        filled = self.model.space.encoder.filled(X)
        positions = np.zeros((len(X), 2))
        for axis, feature in enumerate(self.features):
            codes = self.model.space.encoder.levels.get(feature)
            if codes is None:
                positions[:, axis] = filled[:, feature]
            else:
                positions[:, axis] += np.searchsorted(codes, filled[:, feature]).clip(max=len(codes) - 1)
        return positions

    def place_rows(self, rows: Ints) -> Floats:
        """Rows in one band would hide each other, so each has its own offset within it."""
        offsets = 0.72 * (rows[:, None] * _EVEN_STEPS % 1 - 0.5)
        return super().place_rows(rows) + offsets * [bool(self.frame.x.bands), bool(self.frame.y.bands)]

    def rows_at(self, positions: Floats) -> Floats:
        X = np.tile(self.typical, (len(positions), 1))
        for axis, feature in enumerate(self.features):
            values, codes = (
                self.distinct_along(axis, positions[:, axis]),
                self.model.space.encoder.levels.get(feature),
            )
            X[:, feature] = values if codes is None else as_values(codes)[values.astype(np.intp)]
        return X

    def lift(self, positions: Floats) -> Floats:
        return self.model.space.points(self.rows_at(positions))

    def flatten(self, positions: Floats) -> Floats:
        encoder = self.model.space.encoder
        return encoder.encode(self.rows_at(positions))[:, np.isin(encoder.sources, self.features)]

    def distinct_along(self, axis: int, values: Floats) -> Floats:
        bands = (self.frame.x, self.frame.y)[axis].bands
        return values.round().clip(0, len(bands) - 1) if bands else values


def feature_view(model: Model, names: tuple[str, ...]) -> FeatureView:
    features = model.data.features
    if not 1 <= len(set(names)) <= 2 or not set(names) <= set(features):
        raise KnnError(f"Choose one or two of the features in use as axes, not {list(names)}.")
    chosen = tuple(features.index(name) for name in dict.fromkeys(names))
    filled = model.space.encoder.filled(model.data.X[model.rows[:20_000]])
    typical = np.median(filled, axis=0)
    for feature in model.space.encoder.levels:
        codes, counts = np.unique(filled[:, feature], return_counts=True)
        typical[feature] = as_values(codes)[counts.argmax()]
    axes = [*(_axis(model, feature, filled[:, feature]) for feature in chosen), _SPREAD_AXIS]
    return FeatureView(model, Frame(*axes[:2]), chosen, typical)


def best_pairs(model: Model, count: int = 5) -> list[tuple[str, ...]]:
    """The pairs of features on which k-NN alone does best, judged on training rows."""
    names, sources = model.data.features, model.space.encoder.sources
    labels = model.targets[:600]
    if len(names) <= 2 or len(labels) < 3:
        return [names[:2]]
    points = model.space.encoder.encode(model.data.X[model.rows[:600]])
    k, own = min(5, len(labels) - 1), np.arange(len(labels))

    def hits(pair: tuple[int, int]) -> int:
        both = points[:, (sources == pair[0]) | (sources == pair[1])]
        found = without_self(nearest(both, both, k + 1), own)
        return int((task_of(model.data).answer(found, labels, k).predicted == labels).sum())

    pairs = sorted(
        combinations(rank_features(points, labels, model.task, sources)[:6].tolist(), 2), key=hits, reverse=True
    )
    return [(names[min(pair)], names[max(pair)]) for pair in pairs[:count]]


def _axis(model: Model, feature: int, values: Floats) -> Axis:
    name, categories = model.data.features[feature], model.data.categories[feature]
    if categories is None:
        return axis_around(name, values, f"{name}, in its own units.")
    bands = tuple("(missing)" if code < 0 else categories[code] for code in model.space.encoder.levels[feature])
    return Axis(name, -0.5, len(bands) - 0.5, f"{name}: a band for each category, with rows spread within it.", bands)
