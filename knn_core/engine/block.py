"""A block of queries that share one pass over the training rows: its working arrays, and the steps of filtering."""

import math
from typing import Any, NamedTuple

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine import lanes
from knn_core.engine.jit import helper, subroutine
from knn_core.engine.lanes import WIDTH
from knn_core.engine.scores import TILE

BLOCK = 8 * WIDTH  # queries
_PANELS = BLOCK // WIDTH


class Block(NamedTuple):
    panels: Floats  # (panels, features, WIDTH) the queries, one in each lane
    scores: Floats  # (scored panels, rows, WIDTH)
    minima: Floats  # (scored panels, tiles, WIDTH) the least score in each tile
    smallest: Floats  # (panels, k, WIDTH) the scores of k different rows, ascending, and as small as is cheap to find
    cutoffs: Floats  # (queries,) a row that scores higher is no neighbour
    filled: Ints  # (queries,) places filled in the answer
    passed: Ints  # what `list_passing` found
    power: Floats  # (1,) p


def new_block(features: int, k: int, p: float, *, scored_panels: int, tiles: int) -> Block:
    """With room for the scores of so many panels and tiles at a time."""
    return Block(
        panels=_aligned(_PANELS, features, WIDTH),
        scores=_aligned(scored_panels, tiles * TILE, WIDTH),
        minima=_aligned(scored_panels, tiles, WIDTH),
        smallest=_aligned(_PANELS, k, WIDTH),
        cutoffs=np.empty(BLOCK, np.float32),
        filled=np.empty(BLOCK, np.int64),
        passed=np.empty(TILE * WIDTH, np.int64),
        power=np.array([min(p, 1e30)], np.float32),
    )


def _aligned(*shape: int) -> Floats:
    """An empty array that starts on a cache line, so that no load of lanes straddles two."""
    size = math.prod(shape)
    spare = np.empty(size + WIDTH, np.float32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + size].reshape(shape)


@subroutine
def start_block(block: Block, rough: Floats, first: int, count: int, p: float) -> int:
    """Take in `count` rough queries. Returns how many panels they fill."""
    panels, factor = -(-count // WIDTH), np.float32(-2 if p == 2 else 1)
    for q in range(WIDTH * panels):
        block.filled[q] = 0
        block.cutoffs[q] = 3e38 if q < count else -np.inf  # finite, so that padding rows never pass
    for panel in range(panels):
        asked, laid_out = rough[first + panel * WIDTH : first + count], block.panels[panel]
        last = np.uint64(len(asked) - 1)  # unsigned, which spares the check for counting from the end
        for j in range(rough.shape[1]):
            for lane in range(WIDTH):
                laid_out[j, lane] = asked[min(np.uint64(lane), last), j] * factor
        for rank in range(block.smallest.shape[1]):
            for lane in range(WIDTH):
                block.smallest[panel, rank, lane] = np.inf
    return panels


@helper
def keep_smallest(minima: Floats, smallest: Floats, groups: int) -> None:
    """Sort the least score of each of about that many groups of tiles into each lane's k smallest."""
    k, tiles = len(smallest), len(minima)
    group = max(1, tiles // groups)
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
def list_passing(scores: Floats, minima: Floats, tile: int, cutoffs: Any, passed: Ints) -> int:
    """List the tile's scores that are within their lanes' cutoffs, as row * WIDTH + lane. Returns how many."""
    if not lanes.at_most(lanes.load(minima, tile * WIDTH), cutoffs):
        return 0
    count = 0
    for half in range(2):  # a bit for each of half a tile's scores fits one integer
        first, bits = (2 * tile + half) * (TILE // 2) * WIDTH, 0
        for row in range(TILE // 2):
            bits |= lanes.at_most(lanes.load(scores, first + row * WIDTH), cutoffs) << (row * WIDTH)
        while bits:
            passed[count] = first + lanes.first_lane(bits)
            bits &= bits - 1
            count += 1
    return count
