"""The float32 scores of the search's filter, and how far they can be from the truth.

A Euclidean score is |row|² - 2 row·query; the others are the sum (or the largest) of the gaps' powers.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from knn_core.arrays import Floats
from knn_core.engine import lanes
from knn_core.engine.jit import helper, subroutine
from knn_core.engine.lanes import WIDTH

TILE = 6  # rows scored together: twelve of AVX2's sixteen registers hold their sums
_ROUNDING = 2.0**-24
_UNDERFLOW = 1e-34  # more than any term loses at the bottom of float32's range


@helper
def _step(total: Any, query: Any, value: Any, p: float, power: Any) -> Any:
    if p == 2:
        return lanes.multiply_add(query, value, total)
    if p == 1:
        return lanes.add(total, lanes.gap(query, value))
    if p == np.inf:
        return lanes.larger(total, lanes.gap(query, value))
    return lanes.add(total, lanes.rough_power(lanes.gap(query, value), power))


@helper
def _score_tiles(
    rows: Floats,
    starts: Floats,
    start: int,
    tiles: int,
    panel: Floats,
    p: float,
    power: Any,
    scores: Floats,
    minima: Floats,
) -> None:
    n = len(panel)
    for tile in range(tiles):
        row = start + tile * TILE
        a, b, c = lanes.repeat(starts, row), lanes.repeat(starts, row + 1), lanes.repeat(starts, row + 2)
        d, e, f = lanes.repeat(starts, row + 3), lanes.repeat(starts, row + 4), lanes.repeat(starts, row + 5)
        for j in range(n):
            query, at = lanes.load(panel, j * WIDTH), row * n + j
            a = _step(a, query, lanes.repeat(rows, at), p, power)
            b = _step(b, query, lanes.repeat(rows, at + n), p, power)
            c = _step(c, query, lanes.repeat(rows, at + 2 * n), p, power)
            d = _step(d, query, lanes.repeat(rows, at + 3 * n), p, power)
            e = _step(e, query, lanes.repeat(rows, at + 4 * n), p, power)
            f = _step(f, query, lanes.repeat(rows, at + 5 * n), p, power)
        at = tile * TILE * WIDTH
        lanes.store(scores, at, a)
        lanes.store(scores, at + WIDTH, b)
        lanes.store(scores, at + 2 * WIDTH, c)
        lanes.store(scores, at + 3 * WIDTH, d)
        lanes.store(scores, at + 4 * WIDTH, e)
        lanes.store(scores, at + 5 * WIDTH, f)
        low = lanes.smaller(lanes.smaller(a, b), lanes.smaller(c, d))
        lanes.store(minima, tile * WIDTH, lanes.smaller(low, lanes.smaller(e, f)))


@subroutine
def score_rows(
    rows: Floats,
    starts: Floats,
    start: int,
    tiles: int,
    panel: Floats,
    p: float,
    power: Floats,
    scores: Floats,
    minima: Floats,
) -> None:
    """Score `tiles` tiles of rows against a panel of queries. Each sum begins at the row's `starts`."""
    powers = lanes.repeat(power, 0)
    # The kind of step is passed as a constant, so that each gets a loop without branches.
    if p == 2:
        _score_tiles(rows, starts, start, tiles, panel, 2.0, powers, scores, minima)
    elif p == 1:
        _score_tiles(rows, starts, start, tiles, panel, 1.0, powers, scores, minima)
    elif p == np.inf:
        _score_tiles(rows, starts, start, tiles, panel, np.inf, powers, scores, minima)
    else:
        _score_tiles(rows, starts, start, tiles, panel, 3.0, powers, scores, minima)


@register_jitable
def shrink(features: int) -> float:
    """One less the worst relative error of a score: two roundings a feature, and some for the inputs."""
    return 1 - (2 * features + 16) * _ROUNDING


@helper
def reach_of(score: float, length: float, features: int, p: float) -> float:
    """The farthest that a row with this score can be from a query of this length."""
    kept, floor = shrink(features), features * _UNDERFLOW
    if p == 2:
        # The error grows with |row|², which is at most 2 |query|² + 2 distance².
        return np.sqrt((score + length * (1 + 6 * (1 - kept)) + floor) / (1 - 4 * (1 - kept)))
    rough = score + floor if p == 1 or p == np.inf else (score + floor) ** (1 / p) / 0.94
    return (rough + 4 * _ROUNDING * length) / kept


@helper
def cutoff_for(reach: float, length: float, features: int, p: float) -> float:
    """The highest score that a row within this reach can get."""
    kept, floor = shrink(features), features * _UNDERFLOW
    if p == 2:
        cutoff = reach * reach - kept * length
    else:
        cutoff = (reach + 4 * _ROUNDING * length) / kept
        cutoff = cutoff if p == 1 or p == np.inf else 1.07 * cutoff**p
    return cutoff + 4 * _ROUNDING * abs(cutoff) + floor
