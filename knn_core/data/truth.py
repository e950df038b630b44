"""The laws that simulated rows are drawn from. Because they are known, so is the best possible model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import bdtr, ndtr, softmax

from knn_core.arrays import Floats, Ints, Targets
from knn_core.lazy import cached_property

_CELLS = 500  # along each axis of a numerical integral
_SPREADS = 3.2  # the standard deviations that bounds reach beyond a centre


@dataclass(frozen=True, eq=False, kw_only=True)
class Truth(ABC):
    """The first `n_informative` features decide the target; the others are noise."""

    classes: ClassVar[tuple[str, ...]]

    n_features: int
    noise: float  # a standard deviation

    @property
    @abstractmethod
    def n_informative(self) -> int: ...

    @property
    @abstractmethod
    def bounds(self) -> Floats:
        """(features, 2) the low and high ends of nearly all rows, whatever the seed."""

    @property
    @abstractmethod
    def bayes_error(self) -> float:
        """The least error that any model can have: a share of rows for classes, an RMSE for an amount."""

    @property
    @abstractmethod
    def best_scores(self) -> dict[str, float]:
        """The best score that any model can have, for each measure that has a telling one."""

    @property
    def bound_scores(self) -> dict[str, float]:
        """Cover and Hart's bound: with endless training rows, k = 1 scores at least this."""
        return {}

    @abstractmethod
    def limit_scores(self, k: int) -> dict[str, float]:
        """What k equal votes score with endless training rows."""

    @abstractmethod
    def mean(self, X: Floats) -> Floats:
        """(rows,) the target's expected value; for classes, the chance of the second."""

    @abstractmethod
    def predict(self, X: Floats) -> Targets:
        """(rows,) the best possible answers: class codes, or amounts."""

    @abstractmethod
    def targets_about(self, means: Floats, generator: np.random.Generator) -> Targets:
        """Fresh targets, at places that have these means."""

    @abstractmethod
    def noise_about(self, means: Floats) -> float:
        """The variance of such targets, averaged over the places."""

    def draw(self, rows: int, seed: int | tuple[int, ...]) -> tuple[Floats, Targets]:
        """Fresh X and y. More features leave the earlier ones and y as they were."""
        generator = np.random.default_rng(seed)
        informative, y = self._draw_informative(rows, generator)
        others = self._draw_others((self.n_features - self.n_informative, rows), generator)
        return np.ascontiguousarray(np.hstack([informative, others.T])), y

    @abstractmethod
    def _draw_informative(self, rows: int, generator: np.random.Generator) -> tuple[Floats, Targets]: ...

    @abstractmethod
    def _draw_others(self, shape: tuple[int, int], generator: np.random.Generator) -> Floats: ...


@dataclass(frozen=True, eq=False, kw_only=True)
class Clusters(Truth):
    """Two classes. A row is one of its class's centres plus normal noise."""

    classes = ("A", "B")

    centres: Floats  # (2 classes, centres, 1 or 2 features)
    balance: float  # the second class's share

    @property
    def n_informative(self) -> int:
        return self.centres.shape[2]

    @property
    def bounds(self) -> Floats:
        ends = np.tile([-_SPREADS, _SPREADS], (self.n_features, 1))
        ends[: self.n_informative] = self._ends(_SPREADS if self.centres.shape[1] == 1 else _SPREADS - 0.7)
        return ends

    @property
    def bayes_error(self) -> float:
        return float((self._masses * self._priors[:, None]).min(axis=0).sum())

    @property
    def best_scores(self) -> dict[str, float]:
        return {"accuracy": 1 - self.bayes_error, "balanced_accuracy": 1 - float(self._masses.min(axis=0).sum()) / 2}

    @property
    def bound_scores(self) -> dict[str, float]:
        return {"accuracy": 1 - 2 * self.bayes_error * (1 - self.bayes_error)}

    def limit_scores(self, k: int) -> dict[str, float]:
        chances, weights = self._chances
        first_wins = bdtr(k // 2, k, chances)  # a tie goes to it; any other rule errs equally often
        return {"accuracy": float(weights @ (first_wins * (1 - chances) + (1 - first_wins) * chances))}

    def mean(self, X: Floats) -> Floats:
        centres = self.centres.reshape(-1, self.n_informative)
        closeness = (X[:, : self.n_informative] @ centres.T - np.square(centres).sum(axis=1) / 2) / self._spread**2
        chances = softmax(closeness + np.log(self._priors).repeat(len(centres) // 2), axis=1)
        return chances[:, len(centres) // 2 :].sum(axis=1)

    def predict(self, X: Floats) -> Ints:
        return (self.mean(X) > 0.5).astype(np.int64)

    def targets_about(self, means: Floats, generator: np.random.Generator) -> Ints:
        return (generator.random(len(means)) < means).astype(np.int64)

    def noise_about(self, means: Floats) -> float:
        return float((means * (1 - means)).mean())

    def _draw_informative(self, rows: int, generator: np.random.Generator) -> tuple[Floats, Ints]:
        y = (generator.permutation(rows) < np.clip(round(rows * self.balance), 2, rows - 2)).astype(np.int64)
        centres = self.centres[y, generator.integers(self.centres.shape[1], size=rows)]
        return generator.normal(centres, self.noise), y

    def _draw_others(self, shape: tuple[int, int], generator: np.random.Generator) -> Floats:
        return generator.standard_normal(shape)

    @property
    def _priors(self) -> Floats:
        return np.array([1 - self.balance, self.balance])

    @property
    def _spread(self) -> float:
        return max(self.noise, 1e-6)

    def _ends(self, spreads: float) -> Floats:
        margin = spreads * max(self.noise, 0.05)
        return np.column_stack([self.centres.min(axis=(0, 1)) - margin, self.centres.max(axis=(0, 1)) + margin])

    @cached_property
    def _masses(self) -> Floats:
        """(2, cells) each class's share of its rows in each cell of a fine grid."""
        cells = _CELLS * (40 if self.n_informative == 1 else 1)
        across, *up = (
            np.diff(ndtr((np.linspace(low, high, cells + 1) - self.centres[..., [axis]]) / self._spread))
            for axis, (low, high) in enumerate(self._ends(7))
        )
        masses = across.transpose(0, 2, 1) @ up[0] if up else across.sum(axis=1)
        return masses.reshape(2, -1) / self.centres.shape[1]

    @cached_property
    def _chances(self) -> tuple[Floats, Floats]:
        """The second class's chance in each cell that holds rows, and the cell's share of all rows."""
        masses = self._masses * self._priors[:, None]
        masses = masses[:, masses.sum(axis=0) > 1e-12]
        return masses[1] / masses.sum(axis=0), masses.sum(axis=0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Curve(Truth):
    """An amount: a function of features that are uniform from 0 to 1, plus normal noise."""

    classes = ()

    function: Callable[..., Floats]  # of one array for each informative feature
    inputs: int

    @property
    def n_informative(self) -> int:
        return self.inputs

    @property
    def bounds(self) -> Floats:
        return np.tile([0.0, 1.0], (self.n_features, 1))

    @property
    def target_bounds(self) -> tuple[float, float]:
        """The low and high ends of nearly all targets, whatever the seed."""
        margin = _SPREADS * max(self.noise, 0.03)
        return float(self._values.min() - margin), float(self._values.max() + margin)

    @property
    def bayes_error(self) -> float:
        return self.noise

    @property
    def best_scores(self) -> dict[str, float]:
        return self._scores(self.noise**2)

    def limit_scores(self, k: int) -> dict[str, float]:
        return self._scores(self.noise**2 * (1 + 1 / k))

    def mean(self, X: Floats) -> Floats:
        return self.function(*X[:, : self.inputs].T)

    def predict(self, X: Floats) -> Floats:
        return self.mean(X)

    def targets_about(self, means: Floats, generator: np.random.Generator) -> Floats:
        return generator.normal(means, self.noise)

    def noise_about(self, means: Floats) -> float:
        return self.noise**2

    def _draw_informative(self, rows: int, generator: np.random.Generator) -> tuple[Floats, Floats]:
        X = generator.random((rows, self.inputs))
        return X, self.targets_about(self.mean(X), generator)

    def _draw_others(self, shape: tuple[int, int], generator: np.random.Generator) -> Floats:
        return generator.random(shape)

    def _scores(self, squared_error: float) -> dict[str, float]:
        """Of a model whose misses are normal."""
        r2 = 1 - squared_error / (float(self._values.var()) + self.noise**2)
        return {"rmse": math.sqrt(squared_error), "mae": math.sqrt(2 * squared_error / math.pi), "r2": r2}

    @cached_property
    def _values(self) -> Floats:
        return self.function(*np.meshgrid(*[(np.arange(_CELLS) + 0.5) / _CELLS] * self.inputs))
