"""Makes the view that was asked for, or picks the simplest that is true to the model. No test row's target is used."""

from collections.abc import Callable
from typing import Literal, get_args

import numpy as np

from knn_core import progress
from knn_core.arrays import Ints, Targets
from knn_core.engine.coded_rows import CodedRows
from knn_core.errors import require_choice
from knn_core.maps.feature_view import best_pairs, feature_view
from knn_core.maps.paint import Painter
from knn_core.maps.plane_view import lda_view, pca_view
from knn_core.maps.truth import known_truth, with_fixed_axes
from knn_core.maps.unfolded_view import FEWEST_ROWS, unfolded_view
from knn_core.maps.view import MOST_TEST_DRAWN, PATCH, View
from knn_core.model import Model

ViewName = Literal["auto", "features", "pca", "lda", "unfolded"]  # from the simplest on
VIEWS: tuple[ViewName, ...] = get_args(ViewName)
GOOD_AGREEMENT = 0.95
_JUDGING_KS = 1, 5, 25  # fixed, so that the view stays put while k moves
_JUDGED_AT_ONCE = 80  # a poor view fails on the first of them
_TURNS = np.linspace(0, 2 * np.pi, 6, endpoint=False)
_RIM = 1.3 * PATCH * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])  # a little wide, to allow for whole pixels


def make_view(model: Model, kind: str, test_rows: Ints, features: tuple[str, ...] | None = None) -> View:
    """Fitted on the model's training rows. Test rows are drawn on it, and judge the automatic choice."""
    require_choice("view", kind, VIEWS)
    drawn = test_rows[:MOST_TEST_DRAWN]
    has_a_plane = min(model.train.shape) >= 2 and len(model.data.features) > 1
    if kind == "auto" and not features and known_truth(model.data):
        features = model.data.features[:2]  # the same for every draw
    if kind == "features" or not has_a_plane or (features and kind == "auto"):
        return with_fixed_axes(feature_view(model, features or best_pairs(model, 1)[0]))
    if kind == "auto":
        return _simplest_good_view(model, drawn)
    if kind == "unfolded":
        return unfolded_view(model, drawn)
    return pca_view(model) if kind == "pca" else lda_view(model)


def _simplest_good_view(model: Model, test_rows: Ints) -> View:
    pair = feature_view(model, best_pairs(model, 1)[0])
    if pair.is_whole or len(model.rows) < FEWEST_ROWS:
        return pair
    judged = test_rows if len(test_rows) else model.rows[:MOST_TEST_DRAWN]
    makers: list[Callable[[Model], View]] = [lambda _: pair, pca_view, lda_view]
    if isinstance(model.train, CodedRows):  # a plane would lay out every category's columns, to blend them
        del makers[1:]
    ks = np.unique(np.minimum(_JUDGING_KS, len(model.rows)))
    with progress.stretch(0, 0.4):
        painter = Painter(pair)
        own = painter.cells.predicted(painter.cells_of_rows(judged, ks))
        for make in progress.steps(makers):
            if _is_good(view := make(model), judged, own, ks):
                return view
    with progress.stretch(0.4, 1):
        return unfolded_view(model, test_rows)


def _is_good(view: View, rows: Ints, own: Targets, ks: Ints) -> bool:
    """Whether nearly every row has the model's own answer for it under its whole marker."""
    painter, frame = Painter(view), view.frame
    cells, spots = painter.cells, frame.to_unit(view.place_rows(rows))
    agrees = np.ones(own.shape, bool)
    parts = [slice(start, start + _JUDGED_AT_ONCE) for start in range(0, len(rows), _JUDGED_AT_ONCE)]
    for offset in ([0, 0], *_RIM):
        positions = frame.corner + frame.size * (spots + offset).clip(0, 1)
        for some in parts:
            agrees[some] &= cells.agree(own[some], cells.predicted(painter.cells_at(positions[some], ks)))
            if agrees.mean(axis=0).min() < GOOD_AGREEMENT:
                return False
    return True
