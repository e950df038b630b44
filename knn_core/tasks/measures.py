"""Scores from tallies, each with its name, direction, range and format."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from scipy.stats import rankdata

from knn_core.arrays import Floats
from knn_core.errors import KnnError
from knn_core.tasks.tallies import Counts, Errors, Tallies

MeasureName = Literal[
    "accuracy", "balanced_accuracy", "macro_f1", "precision", "recall", "f1", "auc", "rmse", "mae", "r2"
]
Score = TypeVar("Score", float, Floats)

SHARE_DIGITS = 10  # shares that agree this far differ by rounding, and rank as equal


@dataclass(frozen=True)
class Measure:
    """A way to score predictions. `score(tallies)` gives one value for each k."""

    name: MeasureName
    title: str  # as it stands inside a sentence
    meaning: str
    score: Callable[[Any], Floats]
    perfect: float = 1.0
    worst: float = 0.0
    as_percent: bool = False
    averages_rows: bool = False  # so it is sound on any rows, even one
    of_one_class: bool = False  # the class of interest
    ranks: bool = False  # it needs each query's share of the vote

    @property
    def higher_is_better(self) -> bool:
        return self.perfect > self.worst

    @property
    def is_share(self) -> bool:
        return (self.worst, self.perfect) == (0, 1)

    @property
    def is_share_of_rows(self) -> bool:
        """Whether it reads as "so many of so many rows"."""
        return self.is_share and self.averages_rows

    @property
    def bounds(self) -> tuple[float, float]:
        return min(self.worst, self.perfect), max(self.worst, self.perfect)

    @property
    def slight_gain(self) -> float:
        """The share of guessing's error below which a model barely helps. RMSE and MAE are roots of such an error."""
        return 0.15 if self.perfect else 0.075

    @property
    def label(self) -> str:
        """For the start of a sentence, or an axis."""
        return self.title[0].upper() + self.title[1:]

    def merit(self, score: Score) -> Score:
        """Signed so that more is better; also of a difference between scores."""
        return score if self.higher_is_better else -score

    def shortfall(self, score: Score) -> Score:
        """How far it is from perfect: the error."""
        return abs(self.perfect - score)

    def are_best(self, scores: Floats, axis: int | None = None) -> Any:
        """Means of the same fold scores in another order differ by rounding, and count as equal."""
        merits = self.merit(scores)
        best = merits.max(axis=axis, keepdims=True)
        return merits >= best - 1e-12 * np.abs(best)

    def is_sound_on(self, tallies: Tallies) -> bool:
        """One class alone has no balanced accuracy, and one value no R²."""
        if self.of_one_class and isinstance(tallies, Counts) and not tallies.actual[tallies.interest]:
            return False
        return self.averages_rows or tallies.varies

    def format(self, score: float) -> str:
        if self.as_percent:
            return f"{score:.1%}"
        return f"{round(score, 3) + 0.0:,.3f}" if self.perfect else amount_text(score)

    def format_difference(self, difference: float) -> str:
        """Its size, without its sign."""
        return f"{100 * abs(difference):.1f} points" if self.as_percent else self.format(abs(difference))


def amount_text(value: float, digits: int = 4) -> str:
    """To about that many digits, with an exponent only at extreme sizes."""
    if not 1e-5 < abs(value) < 1e12:
        return f"{value + 0.0:.{digits - 1}g}"
    return f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"


def _mean_over_classes(counts: Counts, sizes: Any) -> Floats:
    """Classes that do not occur are left out, as scikit-learn does."""
    return (counts.right / np.maximum(sizes, 0.5)).sum(axis=-1) / (sizes > 0).sum(axis=-1)


def _for_interest(counts: Counts, sizes: Any) -> Floats:
    return (counts.right / np.maximum(sizes, 0.5))[:, counts.interest]


def _auc(counts: Counts) -> Floats:
    if counts.shares is None or counts.is_of_interest is None:
        raise KnnError('AUC needs each row\'s vote share. Run the experiment again with measure="auc".')
    found = int(counts.is_of_interest.sum())
    pairs = found * (counts.n - found)
    if not pairs:
        return np.full(counts.shares.shape[1], 0.5)
    ranks = np.array([rankdata(shares.round(SHARE_DIGITS))[counts.is_of_interest].sum() for shares in counts.shares.T])
    return (ranks - found * (found + 1) / 2) / pairs


def _r2(errors: Errors) -> Floats:
    return 1 - errors.squared / errors.scatter if errors.varies else (errors.squared == 0).astype(float)


_ALL = (
    Measure(
        "accuracy",
        "accuracy",
        "the share of rows predicted right",
        lambda counts: counts.right.sum(axis=-1) / counts.n,
        as_percent=True,
        averages_rows=True,
    ),
    Measure(
        "balanced_accuracy",
        "balanced accuracy",
        "the share of each class that is found, averaged so that a rare class counts as much as a common one",
        lambda counts: _mean_over_classes(counts, counts.actual),
        as_percent=True,
    ),
    Measure(
        "macro_f1",
        "macro F1",
        "each class's balance of misses and false alarms, averaged over the classes",
        lambda counts: _mean_over_classes(counts, (counts.actual + counts.predicted) / 2),
        as_percent=True,
    ),
    Measure(
        "precision",
        "precision",
        "of the rows predicted as the class of interest, the share that really are",
        lambda counts: _for_interest(counts, counts.predicted),
        as_percent=True,
        of_one_class=True,
    ),
    Measure(
        "recall",
        "recall",
        "the share of the class of interest that is found",
        lambda counts: _for_interest(counts, counts.actual),
        as_percent=True,
        of_one_class=True,
    ),
    Measure(
        "f1",
        "F1",
        "precision and recall in one figure, which is high only if both are",
        lambda counts: _for_interest(counts, (counts.actual + counts.predicted) / 2),
        as_percent=True,
        of_one_class=True,
    ),
    Measure(
        "auc",
        "AUC",
        "how often a row of the class of interest gets a larger vote share for it than another row does",
        _auc,
        of_one_class=True,
        ranks=True,
    ),
    Measure(
        "rmse",
        "RMSE",
        "the typical size of a miss, in the target's units, with large misses counting most",
        lambda errors: np.sqrt(errors.squared / errors.n),
        perfect=0.0,
        worst=math.inf,
    ),
    Measure(
        "mae",
        "MAE",
        "the average size of a miss, in the target's units",
        lambda errors: errors.absolute / errors.n,
        perfect=0.0,
        worst=math.inf,
        averages_rows=True,
    ),
    Measure(
        "r2",
        "R²",
        "the share of the target's variation that is explained: 1 is perfect, 0 equals knowing the scored rows' "
        "own mean, and even guessing the training mean falls a little below that",
        _r2,
        worst=-math.inf,
    ),
)
MEASURES: dict[str, Measure] = {measure.name: measure for measure in _ALL}
