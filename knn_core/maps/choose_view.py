"""Makes the view that was asked for, or picks one without looking at the test rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from knn_core import progress
from knn_core.arrays import Ints
from knn_core.errors import require_choice
from knn_core.maps.feature_view import best_pairs, feature_view
from knn_core.maps.plane_view import lda_view, pca_view
from knn_core.maps.unfolded_view import FEWEST_ROWS, unfolded_view
from knn_core.maps.view import View
from knn_core.model import Model

VIEWS = ("auto", "features", "pca", "lda", "unfolded")  # from the simplest on
GOOD_AGREEMENT = 0.95
_JUDGING_K = 5  # fixed, so that the view stays put while k moves
_JUDGED_ROWS = 600


def make_view(model: Model, kind: str, features: tuple[str, ...] | None = None) -> View:
    require_choice("view", kind, VIEWS)
    has_a_plane = min(model.train.shape) >= 2 and len(model.data.features) > 1
    if kind == "features" or not has_a_plane or (features and kind == "auto"):
        return feature_view(model, features or best_pairs(model, 1)[0])
    if kind == "auto":
        return _simplest_good_view(model)
    return {"pca": pca_view, "lda": lda_view, "unfolded": unfolded_view}[kind](model)


def _simplest_good_view(model: Model) -> View:
    pair = best_pairs(model, 1)[0]
    if len(model.data.features) == 2 or len(model.rows) < FEWEST_ROWS:
        return feature_view(model, pair)
    trials = _hold_outs(model)
    makers: list[Callable[[Model], View]] = [lambda each: feature_view(each, pair), pca_view, lda_view]
    shares = []
    for make in progress.steps(makers):
        shares.append(float(np.concatenate([_agrees(make(rest), rest, rows) for rest, rows in trials]).mean()))
        if shares[-1] >= GOOD_AGREEMENT:
            return make(model)
    sheet = unfolded_view(model)
    unseen = np.arange(len(sheet.landmarks), len(model.rows))[:_JUDGED_ROWS]
    if _agrees(sheet, *_without(model, unseen)).mean() > max(shares):
        return sheet
    return makers[int(np.argmax(shares))](model)


def _hold_outs(model: Model) -> list[tuple[Model, Ints]]:
    """Quarters of the training rows, as many as it takes to judge enough of them."""
    size = min(_JUDGED_ROWS, -(-len(model.rows) // 4))
    places = np.arange(len(model.rows))
    return [_without(model, places[start : start + size]) for start in places[:_JUDGED_ROWS:size]]


def _without(model: Model, places: Ints) -> tuple[Model, Ints]:
    rest = replace(model, rows=np.delete(model.rows, places), train=np.delete(model.train, places, axis=0))
    return rest, model.rows[places]


def _agrees(view: View, model: Model, rows: Ints) -> np.ndarray:
    """Whether the model says the same for each row as for the spot where the row is drawn."""
    X = model.data.X[rows]
    both = np.vstack([model.space.points(X), view.lift(view.place(X))])
    own, drawn = model.predict(both, min(_JUDGING_K, len(model.rows))).predicted.reshape(2, -1)
    return own == drawn
