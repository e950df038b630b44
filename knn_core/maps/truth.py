"""What a map shows of simulated data, whose truth is known."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from knn_core.arrays import Targets
from knn_core.data.rows import Rows
from knn_core.data.truth import Truth
from knn_core.loading import Dataset
from knn_core.maps.feature_view import FeatureView
from knn_core.maps.frame import Frame
from knn_core.maps.view import View


def known_truth(data: Rows) -> Truth | None:
    return data.truth if isinstance(data, Dataset) else None


def truth_on(view: View, resolution: int) -> Targets | None:
    """(rows from the bottom, columns) the best possible answer at each pixel of a slice along features."""
    truth = known_truth(view.model.data)
    if truth is None or not isinstance(view, FeatureView):
        return None
    positions, taken = view.stand_ins(*(axis.pixel_centres(resolution) for axis in (view.frame.x, view.frame.y)))
    return _best_answers(truth, view.rows_at(positions)[:, : truth.n_informative].tobytes())[taken]


@lru_cache(maxsize=4)
def _best_answers(truth: Truth, informative: bytes) -> Targets:
    """Kept, since every draw of a simulation asks about the same pixels."""
    return truth.predict(np.frombuffer(informative).reshape(-1, truth.n_informative))


def with_fixed_axes(view: FeatureView) -> FeatureView:
    """Axes that are the same for every draw of a simulation."""
    truth = known_truth(view.model.data)
    if truth is None:
        return view
    bounds = [truth.bounds[feature] for feature in view.features]
    if view.is_curve and hasattr(truth, "target_bounds"):
        bounds.append(truth.target_bounds)
    axes = [view.frame.x, view.frame.y]
    for i, (low, high) in enumerate(bounds):
        axes[i] = replace(axes[i], low=float(low), high=float(high))
    return replace(view, frame=Frame(*axes))
