"""A slice along one or two features, with the others held at typical values."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.search import nearest, without_self
from knn_core.errors import KnnError
from knn_core.maps.bands import natural_order
from knn_core.maps.frame import Axis, Frame, axis_around, grid_positions
from knn_core.maps.view import View
from knn_core.model import Model
from knn_core.spaces.encoder import as_values
from knn_core.spaces.gower import fit_gower
from knn_core.spaces.reduce import rank_features
from knn_core.spaces.steps import Parts
from knn_core.tasks import task_of

_TYPICAL_CELLS = 2_000_000  # the typical row and the axes come from a sample of about this size
_EVEN_STEPS = np.array([0.7548776662, 0.5698402910])  # their multiples fill a square evenly
_SPREAD_AXIS = Axis(
    "(rows spread out to be seen)", -0.5, 0.5, "no feature; the rows are spread out only to be seen.", ("",)
)


@dataclass(frozen=True, eq=False)
class FeatureView(View):
    kind = "features"
    features: tuple[int, ...]  # one or two
    typical: Floats  # (all features,)
    band_codes: dict[int, Ints]  # feature -> the category code of each band

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.model.data.features[feature] for feature in self.features)

    @property
    def is_flat(self) -> bool:
        return len(self.features) == 2 and not self.band_codes

    @property
    def is_curve(self) -> bool:
        return len(self.features) == 1 and not self.frame.y.bands

    def place(self, X: Floats) -> Floats:
        filled = self.model.space.encoder.filled(X)
        positions = np.zeros((len(X), 2))
        for axis, feature in enumerate(self.features):
            positions[:, axis] = filled[:, feature]
            if feature in self.band_codes:  # a value that has no band is drawn at the edge
                is_band = filled[:, feature, None] == self.band_codes[feature]
                positions[:, axis] = np.where(is_band.any(axis=1), is_band.argmax(axis=1), -1)
        return positions

    def place_rows(self, rows: Ints) -> Floats:
        """Rows in one band would hide each other, so each has its own offset within it."""
        offsets = 0.72 * (rows[:, None] * _EVEN_STEPS % 1 - 0.5)
        positions = super().place_rows(rows) + offsets * [bool(self.frame.x.bands), bool(self.frame.y.bands)]
        if self.is_curve:
            positions[:, 1] = self.model.data.y[rows]
        return positions

    def rows_at(self, positions: Floats) -> Floats:
        X = np.tile(self.typical, (len(positions), 1))
        for axis, feature in enumerate(self.features):
            values, codes = self._snapped(axis, positions[:, axis]), self.band_codes.get(feature)
            X[:, feature] = values if codes is None else as_values(codes)[values.astype(np.intp)]
        return X

    def lift(self, positions: Floats) -> Floats:
        return self.model.space.points(self.rows_at(positions))

    def showing(self, model: Model) -> View:
        further = len(model.data.features) - len(self.typical)
        return replace(self, model=model, typical=np.pad(self.typical, (0, further)))

    def flatten(self, positions: Floats) -> Floats:
        encoder = self.model.space.encoder
        points = encoder.encode(self.rows_at(positions))
        points = fit_gower(encoder).apply(points) if self.model.spec.metric == "gower" else points
        return points[:, np.isin(encoder.sources, self.features)]

    @property
    def flat_parts(self) -> Parts:
        sources = self.model.space.encoder.sources
        return Parts(self.model.data.features, sources[np.isin(sources, self.features)])

    def stand_ins(self, xs: Floats, ys: Floats) -> tuple[Floats, Ints]:
        xs, columns = np.unique(self._snapped(0, xs), return_inverse=True)
        ys, rows = np.unique(self._snapped(1, ys) if len(self.features) == 2 else [0.0], return_inverse=True)
        return grid_positions(xs, ys), rows[:, None] * len(xs) + columns

    def _snapped(self, axis: int, values: Floats) -> Floats:
        bands = (self.frame.x, self.frame.y)[axis].bands
        return values.round().clip(0, len(bands) - 1) if bands else values


def feature_view(model: Model, names: tuple[str, ...]) -> FeatureView:
    """With one feature and an amount to predict, the amount is the second axis."""
    data = model.data
    if not 1 <= len(set(names)) <= 2 or not set(names) <= set(data.features):
        raise KnnError(f"Choose one or two of the features in use as axes, not {list(names)}.")
    chosen = tuple(data.features.index(name) for name in dict.fromkeys(names))
    filled = model.space.encoder.filled(
        data.X[model.rows[: np.clip(_TYPICAL_CELLS // len(data.features), 2000, 20_000)]]
    )
    typical = np.median(filled, axis=0)
    for feature in model.space.encoder.levels:
        codes, counts = np.unique(filled[:, feature], return_counts=True)
        typical[feature] = as_values(codes)[counts.argmax()]
    band_codes = {feature: _band_codes(model, feature) for feature in chosen if feature in model.space.encoder.levels}
    axes = [_axis(model, feature, filled[:, feature], band_codes.get(feature)) for feature in chosen]
    axes.append(
        _SPREAD_AXIS if data.classes else axis_around(data.target, model.targets, f"{data.target}, the target.")
    )
    return FeatureView(model, Frame(*axes[:2]), chosen, typical, band_codes)


def best_pairs(model: Model, count: int = 5) -> list[tuple[str, ...]]:
    """The pairs of features on which k-NN alone does best, judged on training rows."""
    names, sources = model.data.features, model.space.encoder.sources
    targets, task = model.targets[:600], task_of(model.data)
    if len(names) <= 2 or len(targets) < 3:
        return [names[:2]]
    points = model.space.encoder.encode(model.data.X[model.rows[:600]])
    k, own = min(5, len(targets) - 1), np.arange(len(targets))

    def merit(pair: tuple[int, int]) -> float:
        both = points[:, (sources == pair[0]) | (sources == pair[1])]
        found = without_self(nearest(both, both, k + 1), own)
        measure = task.measure()
        return measure.merit(float(measure.score(task.tally(task.answer(found, targets, k), targets))[0]))

    best = rank_features(points, targets, task, sources)[:6].tolist()
    pairs = sorted(combinations(best, 2), key=merit, reverse=True)
    return [(names[min(pair)], names[max(pair)]) for pair in pairs[:count]]


def _band_codes(model: Model, feature: int) -> Ints:
    codes, names = model.space.encoder.levels[feature], model.data.categories[feature] or ()
    known = codes[codes >= 0]
    return np.concatenate([codes[codes < 0], known[natural_order([names[code] for code in known])]])


def _axis(model: Model, feature: int, values: Floats, band_codes: Ints | None) -> Axis:
    name, categories = model.data.features[feature], model.data.categories[feature] or ()
    if band_codes is None:
        axis = axis_around(name, values, f"{name}, in its own units.")
        return replace(axis, kind="date") if name in model.data.dates else axis
    bands = tuple("(missing)" if code < 0 else categories[code] for code in band_codes)
    return Axis(name, -0.5, len(bands) - 0.5, f"{name}: a band for each category, with rows spread within it.", bands)
