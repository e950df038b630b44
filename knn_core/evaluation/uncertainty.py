"""Scores from counts, and how sure one can be of them."""

import math

import numpy as np
from scipy.special import stdtrit

from knn_core.arrays import Floats, Ints
from knn_core.errors import require_choice
from knn_core.tasks.vote import Counts

MEASURES = ("accuracy", "balanced_accuracy", "macro_f1")
_Z95 = 1.959963984540054


def score(counts: Counts, measure: str) -> Floats:
    """(..., ks). Classes that do not occur are left out of the averages, as scikit-learn does."""
    require_choice("measure", measure, MEASURES)
    if measure == "accuracy":
        return counts.right.sum(axis=-1) / counts.actual.sum(axis=-1)
    sizes = counts.actual if measure == "balanced_accuracy" else (counts.actual + counts.predicted) / 2
    return (counts.right / np.maximum(sizes, 0.5)).sum(axis=-1) / (sizes > 0).sum(axis=-1)


def count_predictions(predicted: Ints, truth: Ints, n_classes: int) -> Counts:
    """Counts with a single entry along the k axis."""
    right, guessed, actual = (
        np.bincount(codes, minlength=n_classes)[None] for codes in (truth[predicted == truth], predicted, truth)
    )
    return Counts(right, guessed, actual, np.zeros(1, np.int64))


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The 95% interval for a share."""
    centre = (right + _Z95**2 / 2) / (total + _Z95**2)
    half = _Z95 * math.sqrt(right * (total - right) / total + _Z95**2 / 4) / (total + _Z95**2)
    return max(0.0, centre - half), min(1.0, centre + half)


def sampling_margin(scored: int, population: int) -> float:
    """At most this far (95%) lies a share found on `scored` rows from that on all of them."""
    return _Z95 * math.sqrt(0.25 / scored * max(0.0, 1 - scored / population))


def noise_margin(differences: Floats, folds: int, rows: int) -> float:
    """The 95% margin of a mean of paired fold differences.

    Folds share training rows, so the variance gets Nadeau and Bengio's correction. It is never under one row.
    """
    error = differences.std(ddof=1) * math.sqrt(1 / len(differences) + 1 / (folds - 1))
    return float(stdtrit(len(differences) - 1, 0.975) * max(error, 1 / rows))


def standing(accuracy: float, majority: float) -> str:
    """How a score stands to always guessing the commonest class, by the share of errors that it saves."""
    saved = (accuracy - majority) / max(1 - majority, 1e-12)
    if saved <= 1e-9:
        return "no better than"
    return "barely above" if saved < 0.15 else "above" if saved < 0.5 else "well above"
