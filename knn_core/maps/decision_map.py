"""A picture of the model's decisions for every k, and how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Bools, Floats, Ints, frozen, kernel_input
from knn_core.data import Dataset
from knn_core.engine.search import nearest, require_k
from knn_core.errors import KnnError
from knn_core.maps.cells import CLASS_BITS, SHADE_SHIFT, SHADES, TIED
from knn_core.maps.choose_view import make_view
from knn_core.maps.frame import grid_positions
from knn_core.maps.paint import Painter
from knn_core.maps.view import View
from knn_core.model import Model, fit_model
from knn_core.records import Record
from knn_core.spec import ModelSpec
from knn_core.splits import Split, SplitPlan, split_rows

WHOLE_LADDER_ROWS = 500
_MOST_CELLS = 200_000_000


@dataclass(frozen=True, eq=False, repr=False)
class DecisionMap(Record):
    """Grids are indexed [row, column], along `ys` and `xs`; row 0 is at the bottom."""

    painter: Painter
    ks: Ints
    cells: Ints  # (rows, columns, ks), packed as `cells` describes
    test_rows: Ints
    test_positions: Floats  # (test rows, 2)
    test_predictions: Ints  # (test rows, ks) by the full model

    @property
    def view(self) -> View:
        return self.painter.view

    @property
    def model(self) -> Model:
        return self.view.model

    @property
    def xs(self) -> Floats:
        return self.view.frame.x.pixel_centres(len(self.cells))

    @property
    def ys(self) -> Floats:
        return self.view.frame.y.pixel_centres(len(self.cells))

    def classes_at(self, k: int) -> Ints:
        return (self.cells[:, :, self._step(k)] & CLASS_BITS).astype(np.int16)

    def shares_at(self, k: int) -> Floats:
        """The winner's share of the vote, to the nearest thirtieth."""
        return ((self.cells[:, :, self._step(k)] & (TIED - 1)) >> SHADE_SHIFT) / SHADES

    def ties_at(self, k: int) -> Bools:
        return self.cells[:, :, self._step(k)] >= TIED

    def disagreeing_at(self, k: int) -> Bools:
        """For each test row: whether the colour under it is not the class that the full model predicts."""
        row, column = self.view.frame.pixel_of(self.test_positions, len(self.cells))
        step = self._step(k)
        return np.asarray(self.cells[row, column, step] & CLASS_BITS != self.test_predictions[:, step])

    def agreement_at(self, k: int) -> float:
        if not len(self.test_rows):
            raise KnnError("Agreement is counted on test rows, and there are none. Raise the test share.")
        return float(1 - self.disagreeing_at(k).mean())

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"k": self.ks, "agreement": [self.agreement_at(k) for k in self.ks]})

    def _summary(self) -> str:
        which = "refitted on the axes" if self.painter.refit else "full model"
        return f"{self.view.kind}, {which}, {len(self.cells)} × {len(self.cells)}, k up to {self.ks[-1]}"

    def _step(self, k: int) -> int:
        if k not in self.ks:
            raise KnnError(f"This map was not painted for k={k}; it goes up to k={self.ks[-1]}. Raise k_max.")
        return int(np.searchsorted(self.ks, k))


def decision_map(
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    view: str = "auto",
    k_max: int = 30,
    resolution: int = 400,
    *,
    features: Sequence[str] | None = None,
    refit: bool = False,
) -> DecisionMap:
    """The model's answer at every pixel of a view, for k = 1..k_max. The view is fitted on training rows.

    `features` names the axes of the "features" view. `refit` paints a model of the two axes alone.
    """
    split = split_rows(data, plan)
    model = fit_model(data, spec, split.train)
    require_k(min(k_max, 1), len(split.train))
    painter = Painter(make_view(model, view, tuple(features) if features else None), refit)
    return paint_map(painter, split, np.arange(1, min(k_max, len(split.train)) + 1), resolution)


def paint_map(painter: Painter, split: Split, ks: Ints, resolution: int) -> DecisionMap:
    model, ks = painter.view.model, kernel_input(ks, np.int64)
    if resolution < 2 or resolution**2 * len(ks) > _MOST_CELLS or len(model.data.classes) > CLASS_BITS:
        raise KnnError(f"A map has from 2 × 2 pixels to {_MOST_CELLS:,} cells. Change the resolution or k_max.")
    rows = split.test[: split.plan.max_scored]
    with progress.stretch(0, 0.3):
        predicted = painter.cells(model.neighbors(model.points_of(rows), int(ks[-1])), ks) & CLASS_BITS
    with progress.stretch(0.3, 1):
        cells = painter.paint(ks, resolution)
    return DecisionMap(painter, ks, cells, rows, frozen(painter.view.place_rows(rows)), frozen(predicted))


def k_ladder(training_rows: int, including: Sequence[int] = ()) -> Ints:
    """Every k to 50, then, on small data, ever larger steps to all the training rows."""
    ks = [*range(1, min(50, training_rows) + 1), *(min(k, training_rows) for k in including)]
    if 50 < training_rows <= WHOLE_LADDER_ROWS:
        ks += np.geomspace(50, training_rows, 9).round().astype(int).tolist()
    return np.unique(ks)


def nearness(unit_positions: Floats, resolution: int = 48) -> Floats:
    """(rows, columns): 1 among the drawn training rows, falling to 0 far from all of them."""
    centres = (np.arange(resolution) + 0.5) / resolution
    gaps = nearest(unit_positions, grid_positions(centres, centres), 1).distances.reshape(resolution, resolution)
    reach = np.clip(0.9 / np.sqrt(len(unit_positions)), 0.04, 0.3)
    return np.clip(1.5 - gaps / (2 * reach), 0, 1)
