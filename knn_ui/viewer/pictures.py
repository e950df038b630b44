"""The pictures that pages ask for. Each function is cached through `compute`."""

from dataclasses import dataclass, replace

import numpy as np

from knn_core import Dataset, ModelSpec, SplitPlan, progress, split_rows
from knn_core.arrays import Ints
from knn_core.evaluation.corrupt import spoil
from knn_core.maps.choose_view import make_view
from knn_core.maps.decision_map import k_ladder, paint_map
from knn_core.maps.feature_view import FeatureView, best_pairs, feature_view
from knn_core.maps.frame import Axis, Frame
from knn_core.maps.paint import Painter
from knn_core.maps.sketch import CLASSES, SIDE, Sketch
from knn_core.maps.view import BorrowedView, View
from knn_core.model import fit_model
from knn_core.splits import Split
from knn_ui.jobs.cache import compute
from knn_ui.session.lab import Lab, trained_model
from knn_ui.viewer.picture import Picture, markers_only, picture_of

RESOLUTION = 250
_PAD = Frame(Axis("x", 0, SIDE), Axis("y", 0, SIDE))


@dataclass(frozen=True)
class Look:
    """What to paint, apart from the model."""

    view: str = "auto"
    features: tuple[str, ...] | None = None
    refit: bool = False
    extra_ks: tuple[int, ...] = ()  # beyond the ladder's


def look_for(lab: Lab, *other_ks: int) -> Look:
    settings, rows = lab.settings, lab.sizes[0]
    chosen = tuple(dict.fromkeys(name for name in (settings.x, settings.y) if name in lab.data.features))
    extra = {min(k, rows) for k in (lab.k, *other_ks)} - set(k_ladder(rows).tolist())
    features = chosen if chosen and settings.view == "features" else None
    return Look(settings.view, features, settings.refit, tuple(sorted(extra)))


def suggested_pairs(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> list[tuple[str, ...]]:
    return best_pairs(compute(trained_model, data, spec, _for_fitting(plan)))


def map_picture(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look) -> Picture:
    with progress.stretch(0, 0.6):
        view = _view(data, spec, plan, look)
    with progress.stretch(0.6, 1):
        return _paint(view, split_rows(data, plan), look)


def rival_picture(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look, rival: ModelSpec) -> Picture:
    """Another model on the first one's surface."""
    view = _view(data, spec, plan, look)
    model = compute(trained_model, data, rival, _for_fitting(plan))
    return _paint(BorrowedView(model, view.frame, view), split_rows(data, plan), look)


def noisy_picture(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look, kind: str, level: float
) -> tuple[Picture, Ints]:
    """The first draw of that noise, in the same kind of view; and the rows that it hit."""
    clean, split = _view(data, spec, plan, look), split_rows(data, plan).compact()
    seen = spoil(split, spec, kind, level)
    model = fit_model(seen.data, seen.spec, split.train)
    if kind == "label_flips" and split.data is data:
        view: View = BorrowedView(model, clean.frame, clean)
    else:
        features = tuple(data.features[j] for j in clean.features) if isinstance(clean, FeatureView) else None
        view = make_view(model, clean.kind, features)
    return _paint(view, split, look), seen.rows


def sketch_picture(data: Dataset, spec: ModelSpec, look: Look) -> Picture:
    """Every point trains, and the frame stays fixed."""
    split = split_rows(data, SplitPlan(test_share=0))
    view = feature_view(fit_model(data, spec, split.train), data.features)
    return _paint(replace(view, frame=_PAD), split, look)


def bare_sketch_picture(sketch: Sketch) -> Picture:
    positions = np.array([point[:2] for point in sketch.points]).reshape(-1, 2)
    return markers_only(_PAD, CLASSES, positions, np.array([CLASSES.index(point[2]) for point in sketch.points]))


def _for_fitting(plan: SplitPlan) -> SplitPlan:
    return replace(plan, max_scored=None, folds=5, scheme="kfold")


def _view(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look) -> View:
    return compute(_make_view, data, spec, _for_fitting(plan), look.view, look.features)


def _make_view(data: Dataset, spec: ModelSpec, plan: SplitPlan, kind: str, features: tuple[str, ...] | None) -> View:
    return make_view(compute(trained_model, data, spec, plan), kind, features)


def _paint(view: View, split: Split, look: Look) -> Picture:
    painter, ks = Painter(view, look.refit), k_ladder(len(split.train), look.extra_ks)
    chart = paint_map(painter, split, ks, painter.quick_resolution(int(ks[-1]), RESOLUTION))
    return picture_of(chart, len(split.test))
