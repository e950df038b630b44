"""A map's cell: one pixel's vote at one k, packed into 16 bits."""

import numpy as np

from knn_core.arrays import Floats, Ints
from knn_core.engine.jit import helper, kernel
from knn_core.tasks.vote import Ballot, challenge, count_ballot

CLASS_BITS = 0x3FF
SHADE_SHIFT, SHADES = 10, 30  # the winner's share of the vote, in thirtieths
TIED = 1 << 15


@helper
def _cell(winner: int, share: float, tied: bool) -> int:
    return winner | int(share * SHADES + 0.5) << SHADE_SHIFT | TIED * tied


@helper
def vote_cells(ballot: Ballot, labels: Ints, rows: Ints, distances: Floats, ks: Ints, cells: Ints) -> None:
    count_ballot(ballot, labels, rows, distances)
    for i in range(len(ks)):
        at = np.uint64(ks[i] - 1)
        cells[i] = _cell(ballot.winners[at], ballot.shares[at], ballot.tied[at])


@helper
def cell_of_counts(counts: Ints, k: int) -> int:
    """For equal votes with ties to the first class, where the count of each class is all that matters."""
    leader, lead, tied = 0, 0, False
    for label in range(len(counts)):
        leader, lead, tied = challenge(leader, lead, tied, label, np.int64(counts[label]), False)
    return _cell(leader, lead / k, tied)


@kernel
def vote_all_cells(ballot: Ballot, labels: Ints, indices: Ints, distances: Floats, ks: Ints, cells: Ints) -> None:
    for pixel in range(len(indices)):
        vote_cells(ballot, labels, indices[pixel], distances[pixel], ks, cells[pixel])
