"""Exact Euclidean search of wide rows, which scans their shadows and measures only the rows that those let pass.

The rows with the nearest shadows are measured first. That gives a k-th distance, and of the others only those whose
shadows lie within it can be neighbours.
"""

import numpy as np

from knn_core import progress
from knn_core.arrays import Floats, Ints, kernel_input
from knn_core.engine import lanes, pool
from knn_core.engine.block import BLOCK, Block, keep_smallest, list_passing, new_block, start_block
from knn_core.engine.distance import distance, offer, quick_square, widened_term
from knn_core.engine.jit import kernel, subroutine
from knn_core.engine.lanes import WIDTH
from knn_core.engine.rough import RoughRows, RoughTrain
from knn_core.engine.scan import scan_cost
from knn_core.engine.scores import PANELS_AT_ONCE, TILE, greatest_score, score_euclidean
from knn_core.engine.shadows import Projection
from knn_core.engine.tree import Tree

LARGEST_VALUE = 1e100  # so that shadows' squares stay in range
_STRETCH = 8192  # tiles whose scores are kept at a time: 29 MB for each thread
_CHUNK = 128 * TILE  # rows that stay in the cache while every panel is scored
_PAIR_COST = 12  # multiply-adds of the scan that measuring one feature of one pair is worth


def pruned_cost(rows: int, features: int, axes: int, queries: int, passing_share: float) -> float:
    """In multiply-adds, projecting the rows included."""
    projecting = (rows + queries) * features * (3 * axes + 100)
    return projecting + scan_cost(rows, axes + 1, queries) + passing_share * rows * queries * features * _PAIR_COST


class PrunedSearch:
    def __init__(self, train: Floats, projection: Projection) -> None:
        self._train, self._projection = kernel_input(train), projection.refined(train, 4096)
        shadows = self._projection.shadows(train)
        self._shadows = RoughTrain(shadows, 2.0, max(shadows.max(), -shadows.min()))

    def search(self, queries: Floats, indices: Ints, distances: Floats) -> None:
        """Fill `indices` and `distances`, both (queries, k)."""
        with progress.stretch(0, 0.05):
            shadows = self._projection.shadows(queries)
            train = self._shadows.with_room_for(np.abs(shadows).max())
            order = Tree(shadows[:, :8]).order  # like queries share a block, and so the rows that they read
        (rows, features), k = self._train.shape, indices.shape[1]
        tiles = min(_STRETCH, len(train.starts) // TILE)
        growth, margins = (1 + self._projection.error) * train.scale, self._projection.margins(shadows) * train.scale
        wide = train.rows._replace(exact=self._train)

        def search(part: slice) -> None:
            chosen = order[part]
            asked = train.roughen(shadows[chosen])._replace(exact=queries[chosen])
            block = new_block(shadows.shape[1], k, 2.0, scored_panels=BLOCK // WIDTH, tiles=tiles)
            found = np.empty((len(chosen), k), np.int64), np.empty((len(chosen), k))
            _scan_shadows(wide, train.starts, asked, growth, margins[chosen], block, *found)
            indices[chosen], distances[chosen] = found

        with progress.stretch(0.05, 1):
            pool.run_blocks(search, len(queries), cost=rows * features / 16, multiple=BLOCK)


@kernel
def _scan_shadows(
    rows: RoughRows,
    starts: Floats,
    asked: RoughRows,
    growth: float,
    margins: Floats,
    block: Block,
    indices: Ints,
    distances: Floats,
) -> None:
    """Here the exact rows are the wide ones, and the rough rows are their shadows.

    A row at some distance from a query has its shadow within that distance * growth + the query's margin.
    """
    k, stretch = indices.shape[1], block.scores.shape[1]
    for first in range(0, len(indices), BLOCK):
        panels = start_block(block, asked.rough, first, min(BLOCK, len(indices) - first), 2.0)
        for start in range(0, len(starts), stretch):
            stop = min(start + stretch, len(starts))
            tiles = (stop - start) // TILE
            _score_stretch(rows.rough[start:stop], starts[start:stop], panels, block)
            for panel in range(panels):
                keep_smallest(block.minima[panel][:tiles], block.smallest[panel], 2 * k)
            for nearest_only in (True, False):
                for tile in range(tiles):  # outermost, so that a wide row is fetched once for all the panels
                    for panel in range(panels):
                        scores, cutoffs = block.scores[panel], lanes.load(block.cutoffs, panel * WIDTH)
                        if nearest_only:
                            cutoffs = lanes.smaller(cutoffs, lanes.load(block.smallest[panel], (k - 1) * WIDTH))
                        for i in range(list_passing(scores, block.minima[panel], tile, cutoffs, block.passed)):
                            row, lane = block.passed[i] // WIDTH, block.passed[i] % WIDTH
                            scores[row, lane] = np.inf  # so that it passes only once
                            q = panel * WIDTH + lane
                            _measure(rows, start + row, asked, first, q, growth, margins, block, indices, distances)


@subroutine
def _score_stretch(rough: Floats, starts: Floats, panels: int, block: Block) -> None:
    for start in range(0, len(rough), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        for panel in range(0, panels, PANELS_AT_ONCE):
            some = slice(panel, min(panels, panel + PANELS_AT_ONCE))
            scores, minima = block.scores[some], block.minima[some]
            score_euclidean(rough[chunk], starts[chunk], block.panels[some], scores, minima, start // TILE)


@subroutine
def _measure(
    rows: RoughRows,
    row: int,
    asked: RoughRows,
    first: int,
    q: int,
    growth: float,
    margins: Floats,
    block: Block,
    indices: Ints,
    distances: Floats,
) -> None:
    """Offer a row to a query's answer, and tighten its cutoff."""
    query, k = first + q, indices.shape[1]
    kth = distances[query, k - 1]
    if block.filled[q] == k and quick_square(rows.exact[row], asked.exact[query]) > widened_term(kth, 2.0):
        return
    exact = distance(rows.exact[row], asked.exact[query], 2.0)
    block.filled[q] = offer(indices[query], distances[query], block.filled[q], row, exact)
    if block.filled[q] == k:
        radius = distances[query, k - 1] * growth + margins[query]
        block.cutoffs[q] = min(3e38, greatest_score(radius, asked.lengths[query], rows.rough.shape[1], 2.0))
