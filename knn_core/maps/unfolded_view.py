"""A curved sheet through the data (t-SNE), for data that no plane can show."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from knn_core.arrays import Floats
from knn_core.engine.search import nearest
from knn_core.errors import KnnError
from knn_core.maps.frame import Frame, axis_around
from knn_core.maps.tsne import embed
from knn_core.maps.view import View
from knn_core.model import Model

MOST_LANDMARKS = 3000
FEWEST_ROWS = 10
_BLEND = 5


@dataclass(frozen=True, eq=False)
class UnfoldedView(View):
    kind = "unfolded"
    landmarks: Floats  # the points of the first training rows
    spots: Floats  # (landmarks, 2) where they lie on the sheet

    def place(self, X: Floats) -> Floats:
        """On or between the row's nearest landmarks, wherever the sheet comes closest to the row."""
        spec, points = self.model.spec, self.model.space.points(X)
        spots = self.spots[nearest(self.landmarks, points, _BLEND, spec.metric, p=spec.p).indices]
        first, second = np.triu_indices(_BLEND)
        choices = (spots[:, first] + spots[:, second]) / 2
        misses = [np.square(self.lift(choices[:, i]) - points).sum(axis=1) for i in range(len(first))]
        return choices[np.arange(len(X)), np.argmin(misses, axis=0)]

    def lift(self, positions: Floats) -> Floats:
        """The mean of the nearest landmarks on the sheet, weighted by 1/distance."""
        found = nearest(self.spots, positions, _BLEND)
        weights = 1 / np.maximum(found.distances, 1e-12)
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(0, weights.size + 1, _BLEND)
        blend = csr_array((weights.ravel(), found.indices.ravel(), starts), (len(positions), len(self.spots)))
        return np.asarray(blend @ self.landmarks)


def unfolded_view(model: Model) -> UnfoldedView:
    """Some training rows are kept off the sheet, so that it can be judged on rows it has not seen."""
    if len(model.rows) < FEWEST_ROWS:
        raise KnnError(f"The unfolded view needs at least {FEWEST_ROWS} training rows. Choose another view.")
    landmarks = model.train[: min(MOST_LANDMARKS, len(model.rows) * 5 // 6)]
    spots = embed(landmarks, model.spec)
    meaning = "No units: rows that are close stay close, but distances are not to scale."
    x, y = (axis_around(f"Unfolded {i + 1}", spots[:, i], meaning) for i in range(2))
    return UnfoldedView(model, Frame(x, y), landmarks, spots)
