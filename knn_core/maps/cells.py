"""A map's cell: one pixel's vote at one k, packed into 16 bits."""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.jit import helper, kernel
from knn_core.engine.vote import Ballot, count_ballot

CLASS_BITS = 0x3FF
SHADE_SHIFT, SHADES = 10, 30  # the winner's share of the vote, in thirtieths
TIED = 1 << 15


@helper
def vote_cells(ballot: Ballot, labels: Ints, rows: Ints, distances: Floats, ks: Ints, cells: Ints) -> None:
    count_ballot(ballot, labels, rows, distances)
    for i in range(len(ks)):
        at = np.uint64(ks[i] - 1)
        shade = np.int64(ballot.shares[at] * SHADES + 0.5)
        cells[i] = ballot.winners[at] | shade << SHADE_SHIFT | TIED * ballot.tied[at]


@kernel
def vote_all_cells(ballot: Ballot, labels: Ints, indices: Ints, distances: Floats, ks: Ints, cells: Ints) -> None:
    for pixel in range(len(indices)):
        vote_cells(ballot, labels, indices[pixel], distances[pixel], ks, cells[pixel])
