"""The shapes that can be simulated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from knn_core.arrays import Floats
from knn_core.data.truth import Clusters, Curve, Truth

ShapeName = Literal["two_gaussians", "mixture", "arcs", "rings", "checkerboard", "wave", "line", "hills"]


@dataclass(frozen=True, eq=False)
class Shape:
    title: str
    description: str
    noise: float  # the default
    features: int  # the default
    centres: Floats | None = None  # of two classes, as in Clusters
    function: Callable[..., Floats] | None = None  # of an amount, as in Curve

    @property
    def has_classes(self) -> bool:
        return self.centres is not None

    @property
    def fewest_features(self) -> int:
        return self.features if self.centres is None else self.centres.shape[2]

    def truth(self, features: int, noise: float, balance: float) -> Truth:
        if self.centres is not None:
            return Clusters(n_features=features, noise=noise, centres=self.centres, balance=balance)
        assert self.function is not None
        return Curve(n_features=features, noise=noise, function=self.function, inputs=self.features)


def _arc(turns: float, points: int) -> Floats:
    angles = 2 * np.pi * turns * (np.arange(points) + 0.5) / points
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _squares(parity: int) -> Floats:
    return np.array([(across, up) for across in range(4) for up in range(4) if (across + up) % 2 == parity], float)


SHAPES: dict[str, Shape] = {
    "two_gaussians": Shape(
        "Two clouds",
        "Two bell-shaped clouds, centred at −1 and +1 on the first feature. The best boundary is a straight line.",
        1.0,
        2,
        centres=np.array([[[-1.0]], [[1.0]]]),
    ),
    "mixture": Shape(
        "Mixture",
        "Each class is ten small clouds about scattered centres. The best boundary winds between them.",
        0.45,
        2,
        centres=np.random.default_rng(3).normal(np.eye(2)[:, None], 1, (2, 10, 2)),
    ),
    "arcs": Shape(
        "Arcs",
        "Two interlocking half circles that no straight line can part.",
        0.3,
        2,
        centres=np.array([_arc(0.5, 24), [1, 0.5] - _arc(0.5, 24)]),
    ),
    "rings": Shape(
        "Rings",
        "One ring inside another. A straight line does no better than guessing.",
        0.4,
        2,
        centres=np.array([2 * _arc(1, 48), _arc(1, 48)]),
    ),
    "checkerboard": Shape(
        "Checkerboard",
        "Sixteen clouds of alternating classes. A large k reaches into the next square and gets it wrong.",
        0.3,
        2,
        centres=np.array([_squares(0), _squares(1)]),
    ),
    "wave": Shape(
        "Wave",
        "An amount: one period of a sine over the first feature, plus noise.",
        0.3,
        1,
        function=lambda x: np.sin(2 * np.pi * x),
    ),
    "line": Shape(
        "Line",
        "An amount: a straight line over the first feature, plus noise. Here linear regression is the right model.",
        0.3,
        1,
        function=lambda x: 2 * x - 1,
    ),
    "hills": Shape(
        "Hills",
        "An amount: two hills and two hollows over the first two features, plus noise.",
        0.3,
        2,
        function=lambda across, up: np.sin(2 * np.pi * across) * np.sin(2 * np.pi * up),
    ),
}
