"""The float32 scores of the search's filter, and how far they can be from the truth.

A Euclidean score is |row|² - 2 row·query; the others are the sum (or the largest) of the differences' powers.
A panel is sixteen queries, one in each lane; a tile is the rows that are scored against it together.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from knn_core.arrays import Floats
from knn_core.engine import lanes
from knn_core.engine.jit import helper, subroutine, summing_helper
from knn_core.engine.lanes import WIDTH

TILE = 6  # twelve of AVX2's sixteen registers hold their sums
PANELS_AT_ONCE = 2 if lanes.FIT_ONE_REGISTER else 1  # two share each read of a row, where the registers allow
_ROUNDING = 2.0**-24
_UNDERFLOW = 1e-34  # more than any term loses at the bottom of float32's range


@helper
def _add_term(total: Any, query: Any, value: Any, p: float, power: Any) -> Any:
    if p == 2:
        return lanes.multiply_add(query, value, total)
    if p == 1:
        return lanes.add(total, lanes.difference(query, value))
    if p == np.inf:
        return lanes.larger(total, lanes.difference(query, value))
    return lanes.add(total, lanes.rough_power(lanes.difference(query, value), power))


@helper
def _repeat_tile(array: Floats, at: int, step: int) -> Any:
    """An element for each row of a tile, in every lane."""
    a, b, c = lanes.repeat(array, at), lanes.repeat(array, at + step), lanes.repeat(array, at + 2 * step)
    at += 3 * step
    return a, b, c, lanes.repeat(array, at), lanes.repeat(array, at + step), lanes.repeat(array, at + 2 * step)


@helper
def _add_terms(sums: Any, query: Any, values: Any, p: float, power: Any) -> Any:
    return (
        _add_term(sums[0], query, values[0], p, power),
        _add_term(sums[1], query, values[1], p, power),
        _add_term(sums[2], query, values[2], p, power),
        _add_term(sums[3], query, values[3], p, power),
        _add_term(sums[4], query, values[4], p, power),
        _add_term(sums[5], query, values[5], p, power),
    )


@helper
def _store_tile(sums: Any, tile: int, scores: Floats, minima: Floats) -> None:
    least = sums[0]
    for row in range(TILE):
        lanes.store(scores, (tile * TILE + row) * WIDTH, sums[row])
        least = lanes.smaller(least, sums[row])
    lanes.store(minima, tile * WIDTH, least)


@helper
def _score_tiles(
    rows: Floats,
    starts: Floats,
    panels: Floats,
    p: float,
    power: Any,
    scores: Floats,
    minima: Floats,
    into: int,
    two: bool,
) -> None:
    features = rows.shape[1]
    for tile in range(len(rows) // TILE):
        first = second = _repeat_tile(starts, tile * TILE, 1)
        for j in range(features):
            values = _repeat_tile(rows, tile * TILE * features + j, features)
            first = _add_terms(first, lanes.load(panels, j * WIDTH), values, p, power)
            if two:
                second = _add_terms(second, lanes.load(panels, (features + j) * WIDTH), values, p, power)
        _store_tile(first, into + tile, scores[0], minima[0])
        if two:
            _store_tile(second, into + tile, scores[1], minima[1])


@helper
def score_euclidean(rows: Floats, starts: Floats, panels: Floats, scores: Floats, minima: Floats, into: int) -> None:
    """Score whole tiles of rows against one panel or two, and write from tile number `into` on.

    Each sum begins at the row's `starts`. `minima` gets the least score of each tile.
    """
    unused = lanes.repeat(starts, 0)
    # The number of panels and the kind of term are passed as constants, so that each gets a loop without branches.
    if len(panels) == 2:
        _score_tiles(rows, starts, panels, 2.0, unused, scores, minima, into, True)
    else:
        _score_tiles(rows, starts, panels, 2.0, unused, scores, minima, into, False)


@subroutine
def score_rows(
    rows: Floats, starts: Floats, panels: Floats, p: float, power: Floats, scores: Floats, minima: Floats
) -> None:
    """As `score_euclidean`, for any p but only one panel: two wide ones would not stay in the cache."""
    powers = lanes.repeat(power, 0)
    if p == 2:
        _score_tiles(rows, starts, panels, 2.0, powers, scores, minima, 0, False)
    elif p == 1:
        _score_tiles(rows, starts, panels, 1.0, powers, scores, minima, 0, False)
    elif p == np.inf:
        _score_tiles(rows, starts, panels, np.inf, powers, scores, minima, 0, False)
    else:
        _score_tiles(rows, starts, panels, 3.0, powers, scores, minima, 0, False)


@helper
def are_few(queries: int, features: int) -> bool:
    """Whether a sum along each row for each query beats a panel, most of whose lanes would be empty."""
    return queries * (features + 300) < 10 * features


@subroutine
def score_for_few(rows: Floats, starts: Floats, queries: Floats, scores: Floats, minima: Floats) -> None:
    """The Euclidean scores of one panel, from its queries as plain rows."""
    for row in range(len(rows)):
        lanes.store(scores, row * WIDTH, lanes.repeat(starts, row))
        for q in range(len(queries)):
            scores[row, q] = starts[row] - 2 * _dot(rows[row], queries[q])
    for tile in range(len(rows) // TILE):
        least = lanes.load(scores, tile * TILE * WIDTH)
        for row in range(1, TILE):
            least = lanes.smaller(least, lanes.load(scores, (tile * TILE + row) * WIDTH))
        lanes.store(minima, tile * WIDTH, least)


@summing_helper
def _dot(a: Floats, b: Floats) -> Any:
    total = np.float32(0)
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@register_jitable
def shrinkage(features: int) -> float:
    """One less the worst relative error of a score: two roundings a feature, and some for the inputs."""
    return 1 - (2 * features + 16) * _ROUNDING


@helper
def greatest_distance(score: float, length: float, features: int, p: float) -> float:
    """The farthest that a row with this score can be from a query of this length."""
    kept, floor = shrinkage(features), features * _UNDERFLOW
    if p == 2:
        # The error grows with |row|², which is at most 2 |query|² + 2 distance².
        return np.sqrt((score + length * (1 + 6 * (1 - kept)) + floor) / (1 - 4 * (1 - kept)))
    rough = score + floor if p == 1 or p == np.inf else (score + floor) ** (1 / p) / 0.94
    return (rough + 4 * _ROUNDING * length) / kept


@helper
def greatest_score(distance: float, length: float, features: int, p: float) -> float:
    """The highest score that a row within this distance of a query of this length can get."""
    kept, floor = shrinkage(features), features * _UNDERFLOW
    if p == 2:
        score = distance * distance - kept * length
    else:
        score = (distance + 4 * _ROUNDING * length) / kept
        score = score if p == 1 or p == np.inf else 1.07 * score**p
    return score + 4 * _ROUNDING * abs(score) + floor
