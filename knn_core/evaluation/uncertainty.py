"""How sure one can be of a score. Rows that depend on each other count as one unit."""

import math
from collections.abc import Sequence
from itertools import accumulate
from operator import add
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from knn_core.arrays import Floats, Ints, Targets
from knn_core.tasks import Answers, Measure, Task
from knn_core.tasks.tallies import Counts, Tallies

Standing = Literal["no better than", "barely better than", "better than", "far better than"]

_Z95 = 1.959963984540054
_MOST_GROUPS = 50
_FEWEST_FOR_AN_ERROR = 5  # units; with fewer, its interval is all that it can be


def wilson_interval(right: float, total: float) -> tuple[float, float]:
    """The 95% interval for a share."""
    centre = (right + _Z95**2 / 2) / (total + _Z95**2)
    half = _Z95 * math.sqrt(right * (total - right) / total + _Z95**2 / 4) / (total + _Z95**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def score_interval(task: Task, measure: Measure, answers: Answers, truth: Targets, units: Ints) -> tuple[float, float]:
    """The 95% interval: Wilson's for accuracy on independent rows; else from leaving out groups of units in turn."""
    whole = task.tally(answers, truth)
    score, unit_of = float(measure.score(whole)[0]), np.unique(units, return_inverse=True)[1]
    n_units = int(unit_of.max()) + 1
    if measure.is_share_of_rows and n_units == len(truth):
        return wilson_interval(score * n_units, n_units)
    if (count := min(n_units, _MOST_GROUPS)) < (2 if measure.is_share else _FEWEST_FOR_AN_ERROR):
        return measure.bounds
    groups = [
        task.tally(answers.take(inside), truth[inside]) for inside in np.arange(count)[:, None] == unit_of % count
    ]
    # A few large errors make up most of an error's spread, so the groups tell less about it than their number says.
    freedom = count - 1 if measure.is_share else max(1, (count - 1) / 2)
    half = stdtrit(freedom, 0.975) * math.sqrt((count - 1) * scores_without_each(groups, measure).var())
    if measure.is_share:
        worth = score * (1 - score) * (_Z95 / half) ** 2 if half > 1e-12 else n_units * _rarest_share(whole, measure)
        worth = float(np.clip(worth, 1e-9, len(truth)))  # as many independent rows as would be this unsure
        return wilson_interval(score * worth, worth)
    # An error is positive and skewed, so its interval is a factor either way.
    shortfall = measure.shortfall(score)
    factor = math.exp(min(half / (shortfall or 1), 20))
    low, high = sorted(measure.perfect - measure.merit(error) for error in (shortfall / factor, shortfall * factor))
    return low, high


def _rarest_share(tallies: Tallies, measure: Measure) -> float:
    if measure.averages_rows or not isinstance(tallies, Counts):
        return 1.0
    return float(tallies.actual[tallies.actual > 0].min() / tallies.n)


def scores_without_each(parts: Sequence[Tallies], measure: Measure) -> Floats:
    """(parts, ks) the score of all the other parts together."""
    before, after = list(accumulate(parts[:-1], add)), list(accumulate(parts[:0:-1], add))[::-1]
    others = [after[0], *map(add, before, after[1:]), before[-1]]
    return np.array([measure.score(rest) for rest in others])


def sampling_margin(scored: int, population: int) -> float:
    """At most this far (95%) lies a share found on `scored` rows from that on all of them."""
    return _Z95 * math.sqrt(0.25 / scored * max(0.0, 1 - scored / population))


def noise_margin(differences: Floats, folds: int, least_error: float) -> float:
    """The 95% margin of a mean of paired fold differences.

    Folds share training rows, so the variance gets Nadeau and Bengio's correction.
    """
    if folds < 2:
        return math.inf
    error = differences.std(ddof=1) * math.sqrt(1 / len(differences) + 1 / (folds - 1))
    return float(stdtrit(len(differences) - 1, 0.975) * max(error, least_error))


def standing(score: float, guessing: float, measure: Measure) -> Standing:
    """How a score stands to guessing without the features, by the share of the error that it saves."""
    saved = measure.merit(score - guessing) / max(measure.shortfall(guessing), 1e-300)
    if saved <= 1e-9:
        return "no better than"
    return "barely better than" if saved < measure.slight_gain else "better than" if saved < 0.5 else "far better than"
