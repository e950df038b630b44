"""A picture of the model's answers for every k, and how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knn_core import progress
from knn_core.arrays import Bools, Floats, Ints, Targets, frozen, kernel_input
from knn_core.data.rows import Rows
from knn_core.engine.search import nearest
from knn_core.errors import KnnError
from knn_core.ks import capped
from knn_core.maps.cells import SHADE_SHIFT, SHADES, TIED
from knn_core.maps.choose_view import ViewName, make_view
from knn_core.maps.frame import grid_positions
from knn_core.maps.paint import Painter
from knn_core.maps.view import View
from knn_core.model import Model, fit_model
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.splits import SplitPlan, split_rows

EVERY_K_TO, WHOLE_LADDER_ROWS = 50, 500
_MOST_BYTES = 400_000_000


@dataclass(frozen=True, eq=False, repr=False)
class DecisionMap(Record):
    """The model's answer at every pixel. Grids are indexed [row, column], along `ys` and `xs`, from the bottom."""

    painter: Painter
    ks: Ints
    cells: Any  # (rows, columns, ks), as the module `cells` describes
    test_rows: Ints  # those on which agreement is counted
    test_positions: Floats  # (test rows, 2)
    test_predictions: Targets  # (test rows, ks) by the full model
    coarse: int = 1  # as in `paint_map`

    @property
    def view(self) -> View:
        """The surface that is painted."""
        return self.painter.view

    @property
    def model(self) -> Model:
        """The full model, even where a refitted one is painted."""
        return self.view.model

    @property
    def xs(self) -> Floats:
        """(columns,) the centres of the pixels, across."""
        return self.view.frame.x.pixel_centres(len(self.cells))

    @property
    def ys(self) -> Floats:
        """(rows,) the centres of the pixels, upwards."""
        return self.view.frame.y.pixel_centres(len(self.cells))

    def predicted_at(self, k: int) -> Targets:
        """(rows, columns) class codes, or amounts."""
        return self.painter.cells.predicted(self.cells[:, :, self._step(k)])

    def classes_at(self, k: int) -> Ints:
        """(rows, columns) codes into the data's `classes`."""
        return self.painter.cells.predicted(self._votes(k))

    def shares_at(self, k: int) -> Floats:
        """(rows, columns) the winner's share of the vote, to the nearest thirtieth."""
        return ((self._votes(k) & (TIED - 1)) >> SHADE_SHIFT) / SHADES

    def ties_at(self, k: int) -> Bools:
        """(rows, columns) whether the vote is tied."""
        return self._votes(k) >= TIED

    def disagreeing_at(self, k: int) -> Bools:
        """For each test row: whether the colour under it is not the full model's answer for it.

        Two amounts agree within a quarter of the training targets' standard deviation.
        """
        row, column = self.view.frame.pixel_of(self.test_positions, len(self.cells))
        step, cells = self._step(k), self.painter.cells
        return ~cells.agree(cells.predicted(self.cells[row, column, step]), self.test_predictions[:, step])

    def agreement_at(self, k: int) -> float:
        """The share of `test_rows` that lie on the full model's own answer. It is not the model's score."""
        if not len(self.test_rows):
            raise KnnError("Agreement is counted on test rows, and there are none. Raise the test share.")
        return float(1 - self.disagreeing_at(k).mean())

    def to_frame(self) -> pd.DataFrame:
        """The agreement for each k."""
        return pd.DataFrame({"k": self.ks, "agreement": [self.agreement_at(k) for k in self.ks]})

    def _summary(self) -> str:
        which = "refitted on the axes" if self.painter.refit else "full model"
        return f"{self.view.kind}, {which}, {len(self.cells)} × {len(self.cells)}, k up to {self.ks[-1]}"

    def _votes(self, k: int) -> Ints:
        if not self.model.data.classes:
            raise KnnError("This map shows an amount, so it has no votes. Use predicted_at.")
        return np.asarray(self.cells[:, :, self._step(k)])

    def _step(self, k: int) -> int:
        if k not in self.ks:
            raise KnnError(f"This map was not painted for k={k}; it goes up to k={self.ks[-1]}. Raise k_max.")
        return int(np.searchsorted(self.ks, k))


def decision_map(
    data: Rows,
    spec: ModelSpec = ModelSpec(),
    plan: SplitPlan = SplitPlan(),
    view: ViewName = "auto",
    k_max: int = K_MAX,
    resolution: int = 400,
    *,
    features: Sequence[str] | None = None,
    refit: bool = False,
) -> DecisionMap:
    """The model's answer at every pixel of a view, for k = 1..k_max.

    Parameters
    ----------
    data, spec, plan
        The rows, the model and the split. The model and the view are fitted on the training rows.
    view : "auto", "features", "pca", "lda" or "unfolded"
        The surface to paint. "auto" takes the first on which 95% of the test rows lie on the model's own answer.
    k_max : int
        The largest k; it is capped at the number of training rows.
    resolution : int
        The pixels along each side.
    features : one or two names, optional
        The axes of the "features" view. With one, every row of the grid is the same.
    refit : bool
        Paint a different model, which knows only the two axes.

    Returns
    -------
    DecisionMap

    Examples
    --------
    >>> import knn_core as knn
    >>> knn.decision_map(knn.load_sample("iris"), view="pca", resolution=50).predicted_at(5).shape
    (50, 50)
    """
    split = split_rows(data, plan)
    ks = np.arange(1, capped(k_max, len(split.train)) + 1)
    surface = make_view(fit_model(data, spec, split.train), view, split.test, tuple(features) if features else None)
    return paint_map(Painter(surface, refit), split.test[: plan.max_scored], ks, resolution)


def paint_map(painter: Painter, test_rows: Ints, ks: Ints, resolution: int, *, coarse: int = 1) -> DecisionMap:
    """Beyond `EVERY_K_TO`, where a pixel costs most and the boundary is smooth, pixels are `coarse` times as wide."""
    ks, rows = kernel_input(ks, np.int64), painter.view.countable(test_rows)
    size = resolution ** (1 if painter.view.is_curve else 2) * len(ks) * np.dtype(painter.cells.dtype).itemsize
    if resolution < 2 or size > _MOST_BYTES:
        raise KnnError(f"A map has from 2 × 2 pixels to {_MOST_BYTES // 10**6} MB. Change the resolution or k_max.")
    with progress.stretch(0, 0.2):
        predicted = painter.cells.predicted(painter.cells_of_rows(rows, ks))
    with progress.stretch(0.2, 1):
        cells = painter.paint(ks, resolution) if coarse == 1 else _paint_in_two(painter, ks, resolution, coarse)
    positions = painter.view.place_rows(rows)
    if painter.view.is_curve:  # where a test row's height would be its target
        positions[:, 1] = painter.view.frame.y.low
    return DecisionMap(painter, ks, cells, rows, frozen(positions), frozen(predicted), coarse)


def _paint_in_two(painter: Painter, ks: Ints, resolution: int, coarse: int) -> Any:
    large = painter.paint(ks[ks > EVERY_K_TO], resolution // coarse).repeat(coarse, axis=0).repeat(coarse, axis=1)
    return np.concatenate([painter.paint(ks[ks <= EVERY_K_TO], resolution), large], axis=2)


def agreement_off_sheet(chart: DecisionMap, rows: Ints) -> Floats:
    """(ks,) the agreement for rows that are placed by their features alone, as a new row would be."""
    view, cells = chart.view, chart.painter.cells
    under = chart.cells[view.frame.pixel_of(view.place(view.model.data.X[rows]), len(chart.cells))]
    own = chart.painter.cells_of_rows(rows, chart.ks)
    return cells.agree(cells.predicted(under), cells.predicted(own)).mean(axis=0)


def k_ladder(training_rows: int, including: Sequence[int] = ()) -> Ints:
    """Every k to 50, then, on small data, ever larger steps to all the training rows."""
    ks = [*range(1, min(EVERY_K_TO, training_rows) + 1), *(min(k, training_rows) for k in including)]
    if EVERY_K_TO < training_rows <= WHOLE_LADDER_ROWS:
        ks += [round(EVERY_K_TO * (training_rows / EVERY_K_TO) ** (step / 8)) for step in range(9)]
    return np.array(sorted(set(ks)), dtype=np.intp)


def nearness(unit_positions: Floats, resolution: int = 48) -> Floats:
    """(rows, columns): 1 among the drawn training rows, falling to 0 far from all of them."""
    centres = (np.arange(resolution) + 0.5) / resolution
    away = nearest(unit_positions, grid_positions(centres, centres), 1).distances.reshape(resolution, resolution)
    reach = np.clip(0.9 / np.sqrt(len(unit_positions)), 0.04, 0.3)
    return np.clip(1.5 - away / (2 * reach), 0, 1)
