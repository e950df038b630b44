"""Datasets drawn from a known truth."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from knn_core.arrays import frozen
from knn_core.columns.column import Column
from knn_core.columns.table import Table
from knn_core.data.frames import table_of
from knn_core.data.shapes import SHAPES, Shape, ShapeName
from knn_core.errors import KnnError, require_choice
from knn_core.limits import MAX_COLUMNS, MAX_ROWS, will_need
from knn_core.loading.dataset import Dataset, build_dataset

FEWEST_ROWS = 10
_MOST_CELLS = 50_000_000

_truth_of = lru_cache(maxsize=8)(Shape.truth)  # it keeps its integrals, which every seed shares


@dataclass(frozen=True)
class Simulation:
    """The arguments of `simulate`, as one value. None stands for the shape's own default."""

    shape: ShapeName = "two_gaussians"
    rows: int = 400
    features: int | None = None
    noise: float | None = None
    balance: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        require_choice("shape", self.shape, SHAPES)
        for name, value, low, high in (
            ("rows", self.rows, FEWEST_ROWS, MAX_ROWS.value),
            ("features", self.n_features, SHAPES[self.shape].fewest_features, MAX_COLUMNS.value),
            ("rows × features", self.rows * self.n_features, 1, _MOST_CELLS),
            ("noise", self.spread, 0, 100),
            ("balance", self.balance, 0.01, 0.99),
            ("seed", self.seed, 0, 2**32 - 1),
        ):
            if not low <= value <= high:
                raise KnnError(f"To simulate {self.shape}, {name} must be from {low:,} to {high:,}, not {value:,}.")

    @property
    def title(self) -> str:
        return f"{SHAPES[self.shape].title} (simulated)"

    @property
    def n_features(self) -> int:
        return SHAPES[self.shape].features if self.features is None else self.features

    @property
    def spread(self) -> float:
        """The noise in use."""
        return SHAPES[self.shape].noise if self.noise is None else self.noise


def simulate(
    name: ShapeName = "two_gaussians",
    *,
    rows: int = 400,
    features: int | None = None,
    noise: float | None = None,
    balance: float = 0.5,
    seed: int = 0,
) -> Dataset:
    """Draw a dataset whose truth is known.

    Parameters
    ----------
    name : str
        Two classes: "two_gaussians", "mixture", "arcs", "rings" or "checkerboard".
        An amount: "wave", "line" or "hills".
    rows : int
    features : int, optional
        The shape takes the first one or two; any others are noise.
    noise : float, optional
        The standard deviation of each cloud, or of the target about its curve.
    balance : float
        The second class's share of the rows.
    seed : int
        Another seed draws other rows from the same truth.

    Returns
    -------
    Dataset
        Its `truth` has `bayes_error`, `predict(X)`, `bounds` and `draw(rows, seed)`.

    Examples
    --------
    >>> import knn_core as knn
    >>> round(knn.simulate("two_gaussians", rows=400).truth.bayes_error, 4)
    0.1587
    """
    return build_dataset(simulated_table(Simulation(name, rows, features, noise, balance, seed)))


def simulated_table(simulation: Simulation) -> Table:
    """Datasets built from it keep its truth for as long as their choices leave that true."""
    will_need(32 * simulation.rows * simulation.n_features)
    truth = _truth_of(SHAPES[simulation.shape], simulation.n_features, simulation.spread, simulation.balance)
    X, y = truth.draw(simulation.rows, simulation.seed)
    features = [Column(f"x{at + 1}", "number", values) for at, values in enumerate(frozen(X).T)]
    amounts = y.astype(np.float64)
    target = Column("class", "category", amounts, truth.classes) if truth.classes else Column("y", "number", amounts)
    table = table_of(simulation.title, [*features, target], X)
    return replace(table, digest=f"{table.digest}{simulation.spread}-{simulation.balance}", truth=truth)
