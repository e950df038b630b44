"""The pictures that pages ask for. Each function is cached through `compute`."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knn_core import Dataset, ModelSpec, SplitPlan, progress, split_rows
from knn_core.arrays import Ints
from knn_core.evaluation.baselines import rival_rows
from knn_core.evaluation.corrupt import spoil
from knn_core.maps.choose_view import make_view
from knn_core.maps.decision_map import EVERY_K_TO, agreement_off_sheet, k_ladder, paint_map
from knn_core.maps.feature_view import FeatureView, best_pairs, feature_view
from knn_core.maps.frame import Axis, Frame
from knn_core.maps.paint import LinearPainter, Painter
from knn_core.maps.sketch import CLASSES, SIDE, Sketch
from knn_core.maps.truth import truth_on
from knn_core.maps.view import MOST_TEST_DRAWN, View
from knn_core.model import Model, fit_model
from knn_ui.charts.palette import RIVAL
from knn_ui.jobs.cache import compute
from knn_ui.session.lab import Lab, trained_model
from knn_ui.viewer.inks import AmountInk, ClassInk, Ink, ink_for
from knn_ui.viewer.picture import MapPicture, Picture, markers_only, picture_of
from knn_ui.wording import map_words

RESOLUTION, CURVE_RESOLUTION = 240, 800
_COARSE = 3  # it divides RESOLUTION
_MOST_OFF_SHEET, _CELLS_OFF_SHEET = 1000, 7e9  # the rows, and the cells that their searches may read
_PAD = Frame(Axis("x", 0, SIDE), Axis("y", 0, SIDE))
_PAD_AMOUNTS = AmountInk("y", 0, SIDE)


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
    return best_pairs(_model(data, spec, plan))


def map_picture(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look, shown: ModelSpec) -> MapPicture:
    """The model `shown`, on the surface of the model `spec`."""
    with progress.stretch(0, 0.6):
        surface = _view(data, spec, plan, look)
    view = surface if shown == spec else surface.showing(_model(data, shown, plan))
    with progress.stretch(0.6, 1):
        return _paint(Painter(view, look.refit), surface, split_rows(data, plan).test, look)


def linear_picture(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look) -> MapPicture:
    surface = _view(data, spec, plan, look)
    painter = LinearPainter(surface.showing(_linear_model(surface.model)))
    return _paint(painter, surface, split_rows(data, plan).test, look)


def noisy_picture(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look, kind: str, level: float
) -> tuple[MapPicture, Ints]:
    """The first draw of that noise, on the clean model's surface; and the rows that it hit."""
    surface, split = _view(data, spec, plan, look), split_rows(data, plan).compact()
    if split.data is not data:  # the same surface, in the numbering of the rows that an estimate keeps
        axes = surface.names if isinstance(surface, FeatureView) else None
        surface = make_view(fit_model(split.data, spec, split.train), surface.kind, split.test, axes)
    seen = spoil(split, spec, kind, level)
    view = surface.showing(fit_model(seen.data, seen.spec, split.train))
    return _paint(Painter(view), surface, split.test, look), seen.rows


def sketch_picture(data: Dataset, spec: ModelSpec, look: Look) -> MapPicture:
    """Every point trains, and the frame stays fixed."""
    split = split_rows(data, SplitPlan(test_share=0))
    view = replace(feature_view(fit_model(data, spec, split.train), data.features), frame=_PAD)
    return _paint(Painter(view), view, split.test, look, None if data.classes else _PAD_AMOUNTS)


def bare_sketch_picture(sketch: Sketch) -> Picture:
    positions = np.array([point[:2] for point in sketch.points]).reshape(-1, 2)
    if sketch.is_curve:
        return markers_only(_PAD, _PAD_AMOUNTS, positions, positions[:, 1])
    codes = np.array([CLASSES.index(point[2]) for point in sketch.points])
    return markers_only(_PAD, ClassInk(CLASSES), positions, codes)


def _for_fitting(plan: SplitPlan) -> SplitPlan:
    return replace(plan, max_scored=plan.max_train, folds=5, scheme="kfold")


def _model(data: Dataset, spec: ModelSpec, plan: SplitPlan) -> Model:
    return compute(trained_model, data, spec, _for_fitting(plan))


def _linear_model(model: Model) -> Model:
    """As the rival is scored: standardised, and with k-NN's rules for rare classes."""
    spec = ModelSpec(balance=model.spec.balance, interest=model.spec.interest, cutoff=model.spec.cutoff)
    return fit_model(model.data, spec, model.rows[: rival_rows(model.data, "linear")])


def _view(data: Dataset, spec: ModelSpec, plan: SplitPlan, look: Look) -> View:
    return compute(_make_view, data, spec, _for_fitting(plan), look.view, look.features)


def _make_view(data: Dataset, spec: ModelSpec, plan: SplitPlan, kind: str, features: tuple[str, ...] | None) -> View:
    return make_view(_model(data, spec, plan), kind, split_rows(data, plan).test, features)


def _paint(painter: Painter, surface: View, test_rows: Ints, look: Look, ink: Ink | None = None) -> MapPicture:
    """Colours and the truth come from the surface's own model, so that maps side by side share them."""
    view, ink = painter.view, ink or ink_for(surface.model)
    ks = k_ladder(len(view.model.rows), look.extra_ks) if painter.has_k else np.array([1])
    resolution = painter.quick_resolution(int(ks[-1]), CURVE_RESOLUTION if view.is_curve else RESOLUTION)
    coarse = _COARSE if painter.is_euclidean_plane and ks[-1] > EVERY_K_TO else 1
    chart, trust = paint_map(painter, test_rows[:MOST_TEST_DRAWN], ks, resolution, coarse=coarse), []
    if len(test_rows) and not painter.is_whole:
        off = test_rows[-_checked_off_sheet(view.model) :] if view.kind == "unfolded" and not painter.refit else None
        shares = None if off is None else agreement_off_sheet(chart, off)
        trust = [
            map_words.trust(chart, k, None if shares is None or off is None else (shares[i], len(off)))
            for i, k in enumerate(ks)
        ]
    return picture_of(chart, ink, _guides(painter, surface, ink), trust)


def _checked_off_sheet(model: Model) -> int:
    return int(np.clip(_CELLS_OFF_SHEET / math.prod(model.train.shape), MOST_TEST_DRAWN, _MOST_OFF_SHEET))


def _guides(painter: Painter, surface: View, ink: Ink) -> list[dict[str, Any]]:
    view = painter.view
    guides: list[tuple[dict[str, Any] | None, dict[str, Any]]] = []
    if view.is_curve and painter.has_k:
        heights = LinearPainter(view.showing(_linear_model(view.model)), painter.refit).paint(
            np.array([1]), RESOLUTION
        )[:, :, 0]
        guides.append((ink.guide(heights, view.frame, True), {"name": "least-squares line", "colour": RIVAL}))
    if (truth := truth_on(surface, RESOLUTION)) is not None:
        name = "true curve" if view.is_curve else "true (Bayes) boundary"
        guides.append((ink.guide(truth, view.frame, view.is_curve), {"name": name, "dashed": True}))
    return [shape | style for shape, style in guides if shape]
