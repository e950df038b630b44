"""How targets become colours in the browser: one for each class, or a colour bar for an amount."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from knn_core.arrays import Floats, Ints, Targets
from knn_core.maps.cells import CLASS_BITS, SHADE_SHIFT, SHADES, TIED
from knn_core.maps.decision_map import DecisionMap
from knn_core.maps.frame import Frame
from knn_core.maps.runs import run_lengths
from knn_core.model import Model
from knn_ui.charts.palette import MAIN, RIVAL, THIRD, class_styles
from knn_ui.viewer.packing import in_16_bits
from knn_ui.wording.text import short_names

_NAMED_ON_THE_MAP = 8  # with more classes than this, colour and shape alone are hard to tell apart
_LONGEST_NAME = 22
_RAMP = sample_colorscale("Viridis", 40, low=0.12)  # its darkest end is lost on a dark page
_BEYOND_THE_BAR = 0.01  # at each end, so that a few extremes do not flatten the map


class Ink(ABC):
    @abstractmethod
    def key(self) -> dict[str, Any]:
        """What the legend shows."""

    @abstractmethod
    def layers(self, chart: DecisionMap) -> dict[str, Any]:
        """The model's answers for every k."""

    @abstractmethod
    def answers(self, cells: Any) -> dict[str, Any]:
        """Cells in 16 bits each, as exactly as that allows."""

    @abstractmethod
    def guide(self, answers: Targets, frame: Frame, is_curve: bool) -> dict[str, Any] | None:
        """A grid of other answers as a line, where it has one."""

    def name_spots(self, spots: Floats, targets: Targets) -> list[list[Any]]:
        """Words to write on the map, each with its place."""
        return []


@dataclass(frozen=True)
class ClassInk(Ink):
    classes: tuple[str, ...]

    def key(self) -> dict[str, Any]:
        cell = {"classBits": CLASS_BITS, "shadeShift": SHADE_SHIFT, "shades": SHADES, "tied": TIED}
        styles = zip(class_styles(self.classes), self._short_names, strict=True)
        return {"classes": [style | {"short": short} for style, short in styles], "cell": cell}

    @property
    def _short_names(self) -> list[str]:
        """For the map itself; the legend has them in full."""
        return short_names(self.classes, _LONGEST_NAME)

    def layers(self, chart: DecisionMap) -> dict[str, Any]:
        grids = _grids(chart.cells)
        return {"grids": grids, "hasTies": bool((grids["values"] >= TIED).any())}

    def answers(self, cells: Ints) -> dict[str, Any]:
        return {"answers": cells}

    def guide(self, answers: Targets, frame: Frame, is_curve: bool) -> dict[str, Any]:
        return {"grid": _grids(answers[:, :, None])}

    def name_spots(self, spots: Floats, targets: Targets) -> list[list[Any]]:
        """For each class, its row that lies nearest its median."""
        named, names = [], self._short_names
        for code in np.unique(targets) if len(self.classes) > _NAMED_ON_THE_MAP else ():
            own = spots[targets == code]
            named.append([*own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()], names[code]])
        return named


@dataclass(frozen=True)
class AmountInk(Ink):
    title: str
    low: float
    high: float

    def key(self) -> dict[str, Any]:
        return {"classes": [], "ramp": {"title": self.title, "colours": _RAMP, "low": self.low, "high": self.high}}

    def layers(self, chart: DecisionMap) -> dict[str, Any]:
        if not chart.view.is_curve:
            steps = (chart.cells - self.low) * (len(_RAMP) / (self.high - self.low))
            return {"grids": _grids(steps.clip(0, len(_RAMP) - 1, out=steps))}
        height, painter = chart.view.frame.y, chart.painter
        name, colour = ("k-NN's prediction", MAIN) if painter.has_k else ("least-squares line", RIVAL)
        values = in_16_bits(chart.cells[0].T, height.low, height.high)
        curves = {"size": values.shape[1], "values": values, "name": name, "colour": colour}
        return {"curves": curves, "ramp": self.key()["ramp"] | {"colours": [THIRD]}}  # height tells the amount

    def answers(self, cells: Floats) -> dict[str, Any]:
        low, high = float(cells.min()), float(cells.max())
        return {"answers": in_16_bits(cells, low, high), "low": low, "high": high}

    def guide(self, answers: Targets, frame: Frame, is_curve: bool) -> dict[str, Any] | None:
        positions = np.column_stack([frame.x.pixel_centres(answers.shape[1]), answers[0]])
        return {"points": frame.relative(positions).round(5)} if is_curve else None


def ink_for(model: Model) -> Ink:
    """From the training rows alone."""
    if model.data.classes:
        return ClassInk(model.data.classes)
    amounts = model.targets
    low, high = np.quantile(amounts, [_BEYOND_THE_BAR, 1 - _BEYOND_THE_BAR], method="nearest").tolist()
    if low == high:
        low, high = float(amounts.min()), float(amounts.max())
    return AmountInk(model.data.target, low, high if high > low else low + max(1, abs(low)))


def _grids(cells: Any) -> dict[str, Any]:
    starts, lengths, values = run_lengths(cells)
    return {"size": len(cells), "starts": starts, "lengths": lengths, "values": values}
