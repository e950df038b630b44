"""Exact search by looking at every row: a float32 filter, then float64 for the few that pass.

Each chunk of training rows is scored against a block of queries. The k smallest scores so far bound the k-th
distance; rows within that bound, widened by the worst rounding error, are held, and only those still within it at
the end get the exact distance.
"""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine import lanes, pool
from knn_core.engine.block import BLOCK, Block, keep_smallest, list_passing, new_block, start_block
from knn_core.engine.distance import distance, offer
from knn_core.engine.jit import kernel, subroutine
from knn_core.engine.lanes import WIDTH
from knn_core.engine.rough import RoughRows, RoughTrain
from knn_core.engine.scores import TILE, are_few, greatest_distance, greatest_score, score_for_few, score_rows

_CHUNK_BYTES = 1_500_000  # a chunk and its scores stay in the cache
_FEW_ROWS = 300  # among these, the k-th score itself is quicker to find than k exact distances


class _Held(NamedTuple):
    """For each query of a block, the rows that passed the filter and wait for their exact distances."""

    rows: Ints  # (queries, capacity)
    scores: Floats
    counts: Ints  # (queries,)
    distances: Floats  # (capacity,) of one query's rows
    in_any_order: bool  # then a query that holds just k rows at the end needs none of them measured


def scan_cost(rows: int, features: int, queries: int) -> int:
    """In multiply-adds. Lanes that hold no query cost as much as the others."""
    return rows * (features + 6) * WIDTH * -(-queries // WIDTH)


def scan_search(train: RoughTrain, queries: Floats, indices: Ints, distances: Floats, in_any_order: bool) -> None:
    """Fill `indices` and `distances`, both (queries, k)."""
    (rows, features), k = train.rows.exact.shape, indices.shape[1]
    if len(queries) <= BLOCK and scan_cost(rows, features, len(queries)) > 2 * pool.WORTH_A_THREAD:
        _search_rows_in_parts(train, queries, indices, distances)
        return

    def search(part: slice) -> None:
        _search(train, slice(0, rows), queries[part], indices[part], distances[part], in_any_order)

    measuring = (2000 + 30 * features) * k
    pool.run_blocks(search, len(queries), cost=scan_cost(rows, features, WIDTH) / WIDTH + measuring, multiple=BLOCK)


def _search_rows_in_parts(train: RoughTrain, queries: Floats, indices: Ints, distances: Floats) -> None:
    """With too few queries to share out, each thread takes some of the rows, and their answers are merged."""
    rows, features = train.rows.exact.shape

    def search(part: slice) -> tuple[Ints, Floats]:
        found = np.empty_like(indices), np.full_like(distances, np.inf)  # a part may have fewer than k rows
        _search(train, part, queries, *found)
        return found

    answers = pool.run_blocks(search, rows, cost=scan_cost(1, features, len(queries)), multiple=TILE)
    all_indices, all_distances = (np.hstack(each) for each in zip(*answers, strict=True))
    nearest = np.argsort(all_distances, axis=1, kind="stable")[:, : indices.shape[1]]
    indices[:] = np.take_along_axis(all_indices, nearest, axis=1)
    distances[:] = np.take_along_axis(all_distances, nearest, axis=1)


def _search(
    train: RoughTrain, part: slice, queries: Floats, indices: Ints, distances: Floats, in_any_order: bool = False
) -> None:
    features, k = queries.shape[1], indices.shape[1]
    tiles = range(part.start // TILE, -(-part.stop // TILE))
    chunk = min(len(tiles), max(64, _CHUNK_BYTES // (4 * TILE * (features + WIDTH))))
    block = new_block(features, k, train.p, scored_panels=1, tiles=chunk)
    shape = min(BLOCK, len(queries)), 8 * k + 32
    room = np.empty(shape, np.int32), np.empty(shape, np.float32), np.zeros(BLOCK, np.int64), np.empty(shape[1])
    held = _Held(*room, in_any_order)
    span, asked = (tiles.start * TILE, tiles.stop * TILE), train.roughen(queries)
    _scan(train.rows, train.starts, span, asked, train.p, train.scale, block, held, indices, distances)


@kernel
def _scan(
    rows: RoughRows,
    starts: Floats,
    span: tuple[int, int],
    asked: RoughRows,
    p: float,
    scale: float,
    block: Block,
    held: _Held,
    indices: Ints,
    distances: Floats,
) -> None:
    features, k = rows.exact.shape[1], indices.shape[1]
    scores, chunk = block.scores[0], block.scores.shape[1]
    groups = _FEW_ROWS if held.in_any_order and span[1] <= _FEW_ROWS else 2 * k
    for first in range(0, len(indices), BLOCK):
        count = min(BLOCK, len(indices) - first)
        panels = start_block(block, asked.rough, first, count, p)
        for start in range(span[0], span[1], chunk):
            stop = min(start + chunk, span[1])
            rough, minima = rows.rough[start:stop], block.minima[0][: (stop - start) // TILE]
            for panel in range(panels):
                if p == 2 and are_few(count, features):
                    score_for_few(rough, starts[start:stop], asked.rough[first : first + count], scores, minima)
                else:
                    scored = block.panels[panel : panel + 1]
                    score_rows(rough, starts[start:stop], scored, p, block.power, block.scores, block.minima)
                # The minima of too few tiles would bound nothing, so there every score counts.
                keep_smallest(
                    minima if len(minima) >= groups else scores[: stop - start], block.smallest[panel], groups
                )
                for q in range(panel * WIDTH, min(count, (panel + 1) * WIDTH)):
                    length = asked.lengths[first + q]
                    kth = greatest_distance(block.smallest[panel, k - 1, q % WIDTH], length, features, p)
                    block.cutoffs[q] = min(block.cutoffs[q], greatest_score(kth, length, features, p))
                for tile in range(len(minima)):
                    cutoffs = lanes.load(block.cutoffs, panel * WIDTH)
                    for i in range(list_passing(scores, minima, tile, cutoffs, block.passed)):
                        row, lane = block.passed[i] // WIDTH, block.passed[i] % WIDTH
                        q = panel * WIDTH + lane
                        held.rows[q, held.counts[q]], held.scores[q, held.counts[q]] = start + row, scores[row, lane]
                        held.counts[q] += 1
                        if held.counts[q] == held.rows.shape[1]:
                            _measure_held(rows, asked, first, q, p, scale, block, held, indices, distances)
        for q in range(count):
            if held.in_any_order and held.counts[q] == k and not block.filled[q]:
                for i in range(k):
                    indices[first + q, i], distances[first + q, i] = held.rows[q, i], np.nan
                held.counts[q] = 0
            else:
                _measure_held(rows, asked, first, q, p, scale, block, held, indices, distances)


@subroutine
def _measure_held(
    rows: RoughRows,
    asked: RoughRows,
    first: int,
    q: int,
    p: float,
    scale: float,
    block: Block,
    held: _Held,
    indices: Ints,
    distances: Floats,
) -> None:
    """Give a query's held rows their exact distances, and tighten its cutoff."""
    query, filled = first + q, block.filled[q]
    kept = 0
    for i in range(held.counts[q]):
        held.rows[q, kept] = held.rows[q, i]
        kept += held.scores[q, i] <= block.cutoffs[q]
    for i in range(kept):  # apart from the sorting, so that the reads from memory overlap
        held.distances[i] = distance(rows.exact[held.rows[q, i]], asked.exact[query], p)
    for i in range(kept):
        filled = offer(indices[query], distances[query], filled, held.rows[q, i], held.distances[i])
    held.counts[q], block.filled[q] = 0, filled
    if filled == indices.shape[1]:
        cutoff = greatest_score(distances[query, filled - 1] * scale, asked.lengths[query], rows.exact.shape[1], p)
        block.cutoffs[q] = min(block.cutoffs[q], cutoff)
