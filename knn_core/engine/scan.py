"""Exact search by looking at every row: a float32 filter, then float64 for the few that pass.

Sixteen queries share a SIMD register. Each chunk of training rows is scored against them; the k smallest
group minima so far bound the k-th distance; rows within that bound, widened by the worst rounding error,
are held, and only those still within it at the end get the exact distance.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import lanes, pool
from knn_core.engine.distance import distance, offer
from knn_core.engine.jit import helper, kernel, subroutine, summing_helper
from knn_core.engine.lanes import WIDTH
from knn_core.engine.scores import TILE, cutoff_for, reach_of, score_rows, shrink

_BLOCK = 8 * WIDTH  # queries that share one pass over the training rows
_CHUNK_BYTES = 2_000_000  # a chunk and its scores stay in the cache


class _Side(NamedTuple):
    """Training rows or queries."""

    exact: Floats  # (rows, features) float64
    rough: Floats  # centred and scaled, float32, padded to whole tiles
    lengths: Floats  # of the rough rows; squared for Euclidean


class _Scratch(NamedTuple):
    panels: Floats  # (panels, features, WIDTH) the block's queries, one in each lane
    scores: Floats  # (chunk rows, WIDTH)
    minima: Floats  # (chunk tiles, WIDTH) the least score in each tile
    smallest: Floats  # (panels, k, WIDTH) the k smallest group minima so far, ascending
    cutoffs: Floats  # (block,) a row that scores higher is no neighbour
    held_rows: Ints  # (block, capacity)
    held_scores: Floats
    exact: Floats  # (capacity,) distances of one query's held rows
    held: Ints  # (block,) counts
    filled: Ints  # (block,) places filled in the answer
    power: Floats  # (1,)


def scan_search(train: Floats, queries: Floats, p: float, indices: Ints, distances: Floats, *, largest: float) -> None:
    """Fill `indices` and `distances`, both (queries, k). No value is further from zero than `largest`."""
    features, k = train.shape[1], indices.shape[1]
    # A middle value, unlike a mean, leaves ordinary rows near the origin whatever the outliers.
    sample = np.sort(train[:: max(1, len(train) // 15)], axis=0)
    centre = sample[len(sample) // 2].copy()
    span = max(2 * largest, 1e-290)
    scale = 2.0 ** (int(40 if p == np.inf else min(40, 100 / p)) - 1 - np.ceil(np.log2(span)))
    rows = _roughen(train, centre, scale, p)
    offsets = rows.lengths * shrink(features) if p == 2 else np.zeros(len(rows.rough))
    offsets[len(train) :] = np.inf
    starts = offsets.astype(np.float32)

    def search(block: slice) -> None:
        asked = _roughen(queries[block], centre, scale, p)
        scratch = _scratch(len(rows.rough), features, k, p)
        _scan(rows, starts, asked, p, scale, scratch, indices[block], distances[block])

    pool.run_blocks(search, len(queries), cost=len(train) * (features + 6) + 2000 * k, multiple=_BLOCK)


def _roughen(exact: Floats, centre: Floats, scale: float, p: float) -> _Side:
    padded = TILE * -(-len(exact) // TILE)
    side = _Side(kernel_input(exact), np.empty((padded, exact.shape[1]), np.float32), np.zeros(padded))
    side.rough[len(exact) :] = 0

    def fill(block: slice) -> None:
        _fill_side(_Side(*(part[block] for part in side)), centre, scale, p)

    pool.run_blocks(fill, len(exact), cost=20 * exact.shape[1])
    return side


def _scratch(rows: int, features: int, k: int, p: float) -> _Scratch:
    tiles = min(rows // TILE, max(64, _CHUNK_BYTES // (4 * TILE * (features + WIDTH))))
    capacity = 8 * k + 32
    return _Scratch(
        panels=_aligned(_BLOCK // WIDTH, features, WIDTH),
        scores=_aligned(tiles * TILE, WIDTH),
        minima=_aligned(tiles, WIDTH),
        smallest=_aligned(_BLOCK // WIDTH, k, WIDTH),
        cutoffs=np.empty(_BLOCK, np.float32),
        held_rows=np.empty((_BLOCK, capacity), np.int32),
        held_scores=np.empty((_BLOCK, capacity), np.float32),
        exact=np.empty(capacity),
        held=np.empty(_BLOCK, np.int64),
        filled=np.empty(_BLOCK, np.int64),
        power=np.array([min(p, 1e30)], np.float32),
    )


def _aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape)
    spare = np.empty(size + WIDTH, np.float32)
    skip = -spare.__array_interface__["data"][0] % 64 // 4
    return spare[skip : skip + size].reshape(shape)


@kernel
def _fill_side(side: _Side, centre: Floats, scale: float, p: float) -> None:
    for i in range(len(side.exact)):
        for j in range(len(centre)):
            side.rough[i, j] = (side.exact[i, j] - centre[j]) * scale
        side.lengths[i] = _length(side.rough[i], p == 2)


@summing_helper
def _length(row: Floats, squared: bool) -> float:
    """The squared Euclidean length, or else the Manhattan one, which bounds every other."""
    total = 0.0
    for j in range(len(row)):
        value = np.float64(row[j])
        total += value * value if squared else abs(value)
    return total


@kernel
def _scan(
    rows: _Side,
    starts: Floats,
    asked: _Side,
    p: float,
    scale: float,
    s: _Scratch,
    indices: Ints,
    distances: Floats,
) -> None:
    features, k = rows.exact.shape[1], indices.shape[1]
    for first in range(0, len(indices), _BLOCK):
        count = min(_BLOCK, len(indices) - first)
        _start_block(asked.rough, first, count, -2 if p == 2 else 1, s)
        for start in range(0, len(starts), len(s.scores)):
            tiles = min(len(s.scores), len(starts) - start) // TILE
            for panel in range(-(-count // WIDTH)):
                score_rows(rows.rough, starts, start, tiles, s.panels[panel], p, s.power, s.scores, s.minima)
                _keep_smallest(s.minima, tiles, s.smallest[panel])
                for q in range(panel * WIDTH, min(count, (panel + 1) * WIDTH)):
                    length = asked.lengths[first + q]
                    reach = reach_of(s.smallest[panel, k - 1, q % WIDTH], length, features, p)
                    s.cutoffs[q] = min(s.cutoffs[q], cutoff_for(reach, length, features, p))
                for tile in range(tiles):
                    cutoffs = lanes.load(s.cutoffs, panel * WIDTH)
                    if not lanes.at_most(lanes.load(s.minima, tile * WIDTH), cutoffs):
                        continue
                    for passed, part in _passing(s.scores, tile, cutoffs):
                        while passed:
                            bit = lanes.first_lane(passed)
                            passed &= passed - 1
                            row, lane = tile * TILE + part + (bit >> 4), bit & 15
                            q = panel * WIDTH + lane
                            s.held_rows[q, s.held[q]] = start + row
                            s.held_scores[q, s.held[q]] = s.scores[row, lane]
                            s.held[q] += 1
                            if s.held[q] == s.held_rows.shape[1]:
                                _settle(rows, asked, first, q, p, scale, s, indices, distances)
        for q in range(count):
            _settle(rows, asked, first, q, p, scale, s, indices, distances)


@helper
def _start_block(rough: Floats, first: int, count: int, factor: int, s: _Scratch) -> None:
    for q in range(WIDTH * -(-count // WIDTH)):
        s.held[q] = s.filled[q] = 0
        s.cutoffs[q] = 3e38 if q < count else -np.inf  # finite, so that padding rows never pass
        for j in range(rough.shape[1]):
            s.panels[q // WIDTH, j, q % WIDTH] = rough[first + min(q, count - 1), j] * factor
        for rank in range(s.smallest.shape[1]):
            s.smallest[q // WIDTH, rank, q % WIDTH] = np.inf


@helper
def _keep_smallest(minima: Floats, tiles: int, smallest: Floats) -> None:
    """Sort the chunk's group minima into each lane's k smallest. Each belongs to a different row."""
    k = len(smallest)
    group = max(1, tiles // (2 * k))
    for first in range(0, tiles, group):
        low = lanes.load(minima, first * WIDTH)
        for tile in range(first + 1, min(tiles, first + group)):
            low = lanes.smaller(low, lanes.load(minima, tile * WIDTH))
        if lanes.at_most(low, lanes.load(smallest, (k - 1) * WIDTH)):
            for rank in range(k):
                old = lanes.load(smallest, rank * WIDTH)
                lanes.store(smallest, rank * WIDTH, lanes.smaller(old, low))
                low = lanes.larger(old, low)


@helper
def _passing(scores: Floats, tile: int, cutoffs: Any) -> Any:
    """For each half of a tile: a bit for every row and lane within its cutoff, and the half's first row."""
    upper = lower = 0
    for row in range(TILE // 2):
        at = (tile * TILE + row) * WIDTH
        upper |= lanes.at_most(lanes.load(scores, at), cutoffs) << (row * WIDTH)
        lower |= lanes.at_most(lanes.load(scores, at + TILE // 2 * WIDTH), cutoffs) << (row * WIDTH)
    return (upper, np.int64(0)), (lower, np.int64(TILE // 2))


@subroutine
def _settle(
    rows: _Side,
    asked: _Side,
    first: int,
    q: int,
    p: float,
    scale: float,
    s: _Scratch,
    indices: Ints,
    distances: Floats,
) -> None:
    """Give a query's held rows their exact distances, and tighten its cutoff."""
    query, filled = first + q, s.filled[q]
    kept = 0
    for i in range(s.held[q]):
        s.held_rows[q, kept] = s.held_rows[q, i]
        kept += s.held_scores[q, i] <= s.cutoffs[q]
    for i in range(kept):  # apart from the sorting, so that the reads from memory overlap
        s.exact[i] = distance(rows.exact[s.held_rows[q, i]], asked.exact[query], p)
    for i in range(kept):
        filled = offer(indices[query], distances[query], filled, s.held_rows[q, i], s.exact[i])
    s.held[q], s.filled[q] = 0, filled
    if filled == indices.shape[1]:
        cutoff = cutoff_for(distances[query, filled - 1] * scale, asked.lengths[query], rows.exact.shape[1], p)
        s.cutoffs[q] = min(s.cutoffs[q], cutoff)
