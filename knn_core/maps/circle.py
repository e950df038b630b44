"""The shape that equal distances have in a picture, where they have one."""

from dataclasses import dataclass

import numpy as np

from knn_core.arrays import Floats
from knn_core.maps.paint import Painter

_CORNERS = 96
_STEP = 1e-3  # of the frame


@dataclass(frozen=True, eq=False)
class Circle:
    """Round for Euclidean distance, a diamond for Manhattan, and so on. Every neighbourhood has this shape."""

    outline: Floats  # (corners, 2) around (0, 0), in shares of the frame; empty where one axis alone counts
    aspect: float | None  # the frame's width over its height, by the model's distance


def circle_of(painter: Painter) -> Circle | None:
    """None unless the picture is all of the pictured model, and distance is the same all over it."""
    view = painter.view
    has_bands = bool(view.frame.x.bands or any(view.frame.y.bands))
    if not (painter.refit or view.is_whole) or has_bands or view.model.spec.metric == "cosine":
        return None
    width, height = _lengths(painter, np.eye(2))
    if not height > width * 1e-12:
        return Circle(np.empty((0, 2)), None)
    if not width > height * 1e-12:
        return None
    turns = np.linspace(0, 2 * np.pi, _CORNERS, endpoint=False)
    ways = np.column_stack([np.cos(turns) / width, np.sin(turns) / height]) * min(width, height)
    lengths = _lengths(painter, ways)
    if not lengths.min() > lengths.max() * 1e-6:  # some slanted way covers no distance
        return None
    outline = ways / lengths[:, None]
    return Circle(outline / np.abs(outline).max(), float(width / height))


def _lengths(painter: Painter, ways: Floats) -> Floats:
    """The distance that a small step each way covers, from the middle of the frame."""
    frame = painter.view.frame
    points = painter.points_at(frame.corner + frame.size * (0.5 + _STEP * np.vstack([[0, 0], ways])))
    return painter.model.space.index(points[:1]).search(points[1:], 1).distances[:, 0]
