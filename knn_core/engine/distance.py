"""The exact float64 distance that decides every order, and the sorted list that it feeds.

`p` is the Minkowski power: 1 for Manhattan, 2 for Euclidean, infinity for Chebyshev.
"""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.jit import helper, kernel, summing_helper


@helper
def term(difference: float, p: float) -> float:
    if p == 2:
        return difference * difference
    if p == 1 or p == np.inf:
        return abs(difference)
    return abs(difference) * difference * difference if p == 3 else abs(difference) ** p


@helper
def _split(value: float, pivot: float) -> tuple[float, float]:
    coarse = (value + pivot) - pivot
    return coarse, value - coarse


@summing_helper
def _sum_of_terms(a: Floats, b: Floats, p: float, unit: float) -> float:
    """The sum, rounded once, so that the order of the columns cannot matter.

    Each term is split into a coarse part, whose sum is exact, and a tiny rest.
    """
    rough = 0.0
    for j in range(len(a)):
        rough += term(_difference(a[j], b[j], unit), p)
    coarse_sum = rest_sum = 0.0
    for j in range(len(a)):
        coarse, rest = _split(term(_difference(a[j], b[j], unit), p), 2 * rough)
        coarse_sum += coarse
        rest_sum += rest
    return _join(coarse_sum, rest_sum)


@helper
def _difference(a: float, b: float, unit: float) -> float:
    return (a - b) / unit


@helper
def _join(coarse: float, rest: float) -> float:
    return coarse + rest


@helper
def _largest_difference(a: Floats, b: Floats) -> float:
    largest = 0.0
    for j in range(len(a)):
        largest = max(largest, abs(a[j] - b[j]))
    return largest


@helper
def distance(a: Floats, b: Floats, p: float) -> float:
    # Each common power is passed as a constant, to get a loop of its own.
    if p == 1:
        return _sum_of_terms(a, b, 1.0, 1.0)
    if p == np.inf:
        return _largest_difference(a, b)
    if p == 2:
        total = _sum_of_terms(a, b, 2.0, 1.0)
    else:
        total = _sum_of_terms(a, b, 3.0, 1.0) if p == 3 else _sum_of_terms(a, b, p, 1.0)
    if 1e-280 < total < 1e280:
        return np.sqrt(total) if p == 2 else total ** (1 / p)
    unit = _largest_difference(a, b)  # the powers left float64's range, so measure in this unit
    return unit * _sum_of_terms(a, b, p, unit) ** (1 / p) if unit else 0.0


@summing_helper
def quick_square(a: Floats, b: Floats) -> float:
    """The squared Euclidean distance, by a plain sum."""
    total = 0.0
    for j in range(len(a)):
        difference = _difference(a[j], b[j], 1.0)
        total += difference * difference
    return total


@helper
def widened_term(distance: float, p: float) -> float:
    """The most that a plain sum of terms, with its rounding, can come to within this distance."""
    return term(distance * (1 + 1e-9), p) + 1e-300


@helper
def offer(indices: Ints, distances: Floats, filled: int, row: int, measured: float) -> int:
    """Put a row in its place in a sorted list, if it has one; the earlier row wins a tie.

    Returns how many places are filled.
    """
    place = filled
    while place > 0 and (
        distances[place - 1] > measured or (distances[place - 1] == measured and indices[place - 1] > row)
    ):
        if place < len(indices):
            indices[place], distances[place] = indices[place - 1], distances[place - 1]
        place -= 1
    if place < len(indices):
        indices[place], distances[place] = row, measured
    return min(filled + 1, len(indices))


@kernel
def measure_lengths(rows: Floats, origin: Floats, lengths: Floats) -> None:
    for i in range(len(rows)):
        lengths[i] = np.sqrt(_sum_of_terms(rows[i], origin, 2.0, 1.0))
