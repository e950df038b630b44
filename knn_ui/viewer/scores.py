"""The score of the very model that a picture shows, for each of its values of k."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knn_core import Dataset, KnnError, ModelSpec, SplitPlan, progress, split_rows
from knn_core.arrays import Floats
from knn_core.evaluation.corrupt import spoil
from knn_core.evaluation.trials import Trial, capped_k, gather, run_trials
from knn_core.maps.choose_view import make_view
from knn_core.maps.feature_view import FeatureView
from knn_core.maps.refit import refitted
from knn_core.model import fit_model
from knn_core.tasks import Measure, task_of
from knn_ui.charts.palette import MAIN, QUIET
from knn_ui.jobs.cache import compute
from knn_ui.session.lab import Lab
from knn_ui.viewer.picture import MapPicture


@dataclass(frozen=True, eq=False)
class Score:
    measure: Measure
    held_out: Floats  # by cross-validation, for k = 1, 2, ...
    training: Floats | None = None
    is_estimate: bool = False
    about: str = ""  # in place of the measure's name and its rows

    def describe(self, ks: Sequence[int]) -> dict[str, Any]:
        curves = [self._curve("Cross-validation", MAIN, self.held_out, ks)]
        curves += [] if self.training is None else [self._curve("Training rows", QUIET, self.training, ks)]
        drawn = np.concatenate([curve["values"] for curve in curves])
        return {
            "name": self.measure.label,
            "about": self.about or f"{self.measure.title}, {'estimated ' * self.is_estimate}by cross-validation",
            "curves": curves,
            "ends": [[float(end), self.measure.format(end)] for end in (drawn.min(), drawn.max())],
        }

    def _curve(self, name: str, colour: str, scores: Floats, ks: Sequence[int]) -> dict[str, Any]:
        values = [float(scores[k - 1]) for k in ks if k <= len(scores)]
        return {"name": name, "colour": colour, "values": values, "texts": [*map(self.measure.format, values)]}


def of_picture(lab: Lab, picture: MapPicture) -> Score | None:
    """None where the rows allow no cross-validation; they can still be pictured."""
    view, lab = picture.painter.view, lab.set(k_max=picture.ks[-1])
    try:
        if not picture.painter.refit:
            return _score(lab, lab.sweep().scores, None if lab.plan.max_scored else lab.training_sweep().scores)
        axes = view.names if isinstance(view, FeatureView) else None
        return _score(lab, compute(_refitted_scores, *lab.setup, view.kind, axes, picture.ks[-1], lab.measure.name))
    except KnnError:
        return None


def of_linear(lab: Lab) -> Score:
    return _score(lab, lab.rival("linear").scores)


def of_noisy(lab: Lab, kind: str, level: float, k_max: int) -> Score:
    return _score(lab, compute(_noisy_scores, *lab.setup, kind, level, k_max, lab.measure.name))


def _score(lab: Lab, held_out: Floats, training: Floats | None = None) -> Score:
    return Score(lab.measure, held_out, training, lab.plan.max_scored is not None)


def _refitted_scores(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, kind: str, axes: tuple[str, ...] | None, k_max: int, name: str
) -> Floats:
    """The surface is fitted again in each fold, since it may have learned from the targets."""
    folds, task = split_rows(data, replace(plan, scheme="kfold")).folds, task_of(data, spec)
    k_max, measure, tallies = capped_k(k_max, folds), task.measure(name), []
    for fold in progress.steps(folds):
        model = refitted(make_view(fit_model(data, spec, fold.fit), kind, fold.score[:0], axes))
        tallies.append(Trial(fold, model.neighbors(model.points_of(fold.score), k_max)).tally(task, measure, data.y))
    return gather(folds, tallies).mean(measure)


def _noisy_scores(
    data: Dataset, spec: ModelSpec, plan: SplitPlan, kind: str, level: float, k_max: int, name: str
) -> Floats:
    """Against the clean targets."""
    split, task = split_rows(data, plan).compact(), task_of(data, spec)
    seen, measure = spoil(split, spec, kind, level), task.measure(name)
    trials = run_trials(seen.data, seen.spec, split.folds, k_max)
    return gather(split.folds, [trial.tally(task, measure, split.data.y, seen.data.y) for trial in trials]).mean(
        measure
    )
