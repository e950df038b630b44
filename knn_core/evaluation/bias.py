"""Bias and variance, measured over many training sets drawn from a known truth."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knn_core import ks, progress
from knn_core.arrays import Floats, Ints, frozen
from knn_core.errors import KnnError
from knn_core.evaluation.fresh import rows_like, truth_of
from knn_core.loading.dataset import Dataset
from knn_core.model import fit_model
from knn_core.records import Record
from knn_core.spec import K_MAX, ModelSpec
from knn_core.tasks.mean import means_for_every_k

DRAWS, PLACES = 200, 200
FEWEST_ROWS, _FEWEST_DRAWS = 4, 20


@dataclass(frozen=True, eq=False, repr=False)
class BiasVariance(Record):
    """The parts of the mean squared error, for each k from 1 up.

    Attributes
    ----------
    bias2 : array of shape (ks,)
        How far the average prediction lies from the truth, squared.
    variance : array of shape (ks,)
        How much predictions differ from one training set to the next.
    noise : float
        The variance of the target about the truth, which no model removes.
    error : array of shape (ks,)
        Measured against fresh targets. It differs from `total`, the sum of the three, by chance alone.
    """

    bias2: Floats
    variance: Floats
    noise: float
    error: Floats
    draws: int
    rows: int  # in each training set

    @property
    def ks(self) -> Ints:
        return np.arange(1, len(self.bias2) + 1)

    @property
    def total(self) -> Floats:
        return self.bias2 + self.variance + self.noise

    @property
    def best_k(self) -> int:
        return int(self.total.argmin()) + 1

    def to_frame(self) -> pd.DataFrame:
        """A row for each k."""
        parts = {name: getattr(self, name) for name in ("bias2", "variance", "noise", "total", "error")}
        return pd.DataFrame({"k": self.ks, **parts})

    def _summary(self) -> str:
        return f"k=1..{len(self.ks)}, {self.draws} draws of {self.rows} rows, best_k={self.best_k}"


def bias_variance(
    data: Dataset,
    spec: ModelSpec = ModelSpec(),
    k_max: int = K_MAX,
    draws: int = DRAWS,
    *,
    rows: int | None = None,
    seed: int = 0,
) -> BiasVariance:
    """Part k-NN's squared error into bias², variance and noise, for every k.

    Each draw fits a model to fresh rows, and predicts at the same 200 places. For classes the prediction is the
    second class's share of the vote, before any balancing or cut-off.

    Parameters
    ----------
    data : Dataset
        From `simulate`.
    spec, k_max
        As in `sweep_k`.
    draws : int
        The number of training sets.
    rows : int, optional
        In each of them; by default as many as `data` has.
    seed : int

    Returns
    -------
    BiasVariance

    Examples
    --------
    >>> import knn_core as knn
    >>> parts = knn.bias_variance(knn.simulate("wave", rows=200), k_max=30)
    >>> round(parts.noise, 2), parts.variance[[0, 2, 8]].round(2).tolist()
    (0.09, [0.09, 0.03, 0.01])
    """
    truth, rows = truth_of(data), data.n_rows if rows is None else rows
    if draws < 2 or rows < FEWEST_ROWS:
        raise KnnError(f"Variance needs at least 2 draws of {FEWEST_ROWS} rows, not {draws} of {rows}.")
    k_max, places = ks.capped(k_max, rows), truth.draw(PLACES, (seed, 2))[0]
    expected, generator = truth.mean(places), np.random.default_rng((seed, 3))
    total, squares, errors = np.zeros((3, PLACES, k_max))
    for draw in progress.steps(range(draws)):
        drawn = rows_like(data, truth.draw(rows, (seed, 4, draw)))
        model = fit_model(drawn, spec, drawn.lines)
        found = model.neighbors(model.space.points(places), k_max)
        misses = means_for_every_k(found, model.targets, weighted=spec.weights == "distance") - expected[:, None]
        total += misses
        squares += misses**2
        errors += (misses + (expected - truth.targets_about(expected, generator))[:, None]) ** 2
    bias2 = np.square(total / draws).mean(axis=0)
    variance = (squares.mean(axis=0) / draws - bias2).clip(0)
    noise = truth.noise_about(expected)
    return BiasVariance(frozen(bias2), frozen(variance), noise, frozen(errors.mean(axis=0) / draws), draws, rows)


def affordable_size(data: Dataset, spec: ModelSpec, rows: int, k_max: int) -> tuple[int, int]:
    """A k_max at which bias has room to grow, and the number of draws that take about a second."""
    k_max = max(k_max, min(rows // 2, 150))
    draws = min(4e6 / (rows * len(data.features) * spec.relative_cost), DRAWS * 150 / k_max)
    return k_max, _FEWEST_DRAWS if spec.learns else int(np.clip(draws, _FEWEST_DRAWS, DRAWS))
