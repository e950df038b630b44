"""Paired comparisons of two set-ups."""

import math
from dataclasses import dataclass

import pandas as pd

from knn_core.arrays import Floats
from knn_core.errors import KnnError
from knn_core.evaluation.sweep import Sweep
from knn_core.evaluation.uncertainty import noise_margin
from knn_core.records import Record


def margin_of(sweep: Sweep, fold_differences: Floats, larger_score: float) -> float:
    """How far luck can part two scores on this sweep's folds. Its error is at least what one case is worth."""
    return noise_margin(fold_differences, sweep.n_folds, (sweep.measure.perfect or larger_score) / sweep.cases)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Record):
    """Two sweeps over the same folds, compared fold by fold.

    Parameters
    ----------
    first, second : Sweep
        Of the same rows, plan and measure.
    k : int
    second_k : int, optional
        Where the second has a k of its own.

    Attributes
    ----------
    difference : float
        The first's score less the second's; `gain` is the same, signed so that more is better.
    margin : float
        Differences smaller than this could be luck; `is_clear` says whether this one is larger.
    """

    first: Sweep
    second: Sweep
    k: int
    second_k: int | None = None

    def __post_init__(self) -> None:
        if self.first.fingerprint != self.second.fingerprint:
            raise KnnError(
                "These sweeps scored different rows or folds, so they cannot be paired. Use one dataset and plan."
            )
        if self.first.measure != self.second.measure:
            raise KnnError("These sweeps have different measures. Give both the same one, with measured_by().")
        self.scores  # noqa: B018 - refuses a k that was not searched

    @property
    def scores(self) -> tuple[float, float]:
        return self.first.score_at(self.k), self.second.score_at(self.second_k or self.k)

    @property
    def difference(self) -> float:
        return 0.0 if math.isclose(*self.scores) else self.scores[0] - self.scores[1]

    @property
    def gain(self) -> float:
        return self.first.measure.merit(self.difference)

    @property
    def margin(self) -> float:
        return margin_of(self.first, self._fold_differences, max(self.scores))

    @property
    def is_unanimous(self) -> bool:
        """Whether the same one is ahead in every fold."""
        return bool((self._fold_differences * self.difference > 0).all())

    @property
    def _fold_differences(self) -> Floats:
        return self.first.fold_scores_at(self.k) - self.second.fold_scores_at(self.second_k or self.k)

    @property
    def is_clear(self) -> bool:
        return abs(self.difference) > self.margin

    def to_frame(self) -> pd.DataFrame:
        """Both scores for each k."""
        both = {"first": self.first, "second": self.second}
        table = pd.DataFrame({name: pd.Series(sweep.scores, sweep.ks) for name, sweep in both.items()})
        return table.rename_axis("k").reset_index()

    def _summary(self) -> str:
        return f"k={self.k}, difference={self.difference:+.4f} ± {self.margin:.4f}"
