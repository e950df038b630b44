"""The vote. One walk along a neighbour list gives the result for every k."""

from typing import NamedTuple

import numpy as np

from knn_core.arrays import Bools, Floats, Ints
from knn_core.engine.jit import helper, kernel
from knn_core.tasks.weights import weight_of

NO_CUTOFF = -1.0


class Ballot(NamedTuple):
    """The rules of the vote, and room for one query's count."""

    weighted: bool
    nearest_wins_ties: bool
    balanced: bool
    sizes: Floats  # (classes,) what each class's votes are divided by
    interest: int
    cutoff: float  # the class of interest wins from this share on, and only then
    tally: Floats  # (classes,) the weight of each after the last neighbour, before balancing
    first_seen: Ints  # (classes,)
    winners: Ints  # (k_max,) entry i is the result for k = i + 1
    shares: Floats  # the winner's
    interest_shares: Floats
    tied: Bools

    @property
    def goes_by_counts(self) -> bool:
        """Whether the count of each class is all that matters, with the most winning."""
        return not (self.weighted or self.nearest_wins_ties or self.balanced) and self.cutoff == NO_CUTOFF


@helper
def challenge(
    leader: int, lead: float, tied: bool, label: int, votes: float, is_favoured: bool
) -> tuple[int, float, bool]:
    """The standing after a class is seen to have these votes. `is_favoured` says whether it would win a tie."""
    if votes > lead:
        return label, votes, False
    if votes == lead and label != leader:
        return label if is_favoured else leader, lead, True
    return leader, lead, tied


@helper
def count_ballot(ballot: Ballot, labels: Ints, rows: Ints, distances: Floats) -> None:
    """Fill the ballot from one query's neighbours, nearest first."""
    tally, first_seen, has_cutoff = ballot.tally, ballot.first_seen, ballot.cutoff != NO_CUTOFF
    for label in range(len(tally)):
        tally[label] = 0
    leader, lead, total, of_interest, tied = 0, 0.0, 0.0, 0.0, False
    for i in range(len(ballot.winners)):
        label, weight = labels[rows[i]], weight_of(distances, i, ballot.weighted)
        if ballot.nearest_wins_ties and tally[label] == 0:
            first_seen[label] = i
        votes = tally[label] + weight
        tally[label] = votes
        total += weight
        if ballot.balanced:
            votes, total = votes / ballot.sizes[label], _balanced_total(ballot)
        of_interest = votes if label == ballot.interest else of_interest
        if not (has_cutoff and label == ballot.interest):
            is_favoured = first_seen[label] < first_seen[leader] if ballot.nearest_wins_ties else label < leader
            leader, lead, tied = challenge(leader, lead, tied, label, votes, is_favoured)
        ballot.interest_shares[i] = share = of_interest / total
        if has_cutoff and share >= ballot.cutoff:
            ballot.winners[i], ballot.shares[i], ballot.tied[i] = ballot.interest, share, False
        else:
            ballot.winners[i], ballot.shares[i], ballot.tied[i] = leader, lead / total, tied


@helper
def _balanced_total(ballot: Ballot) -> float:
    """Summed afresh, so that equal counts give equal shares in whatever order they came."""
    total = 0.0
    for label in range(len(ballot.tally)):
        total += ballot.tally[label] / ballot.sizes[label]
    return total


@kernel
def vote_all(
    ballot: Ballot, labels: Ints, indices: Ints, distances: Floats, winners: Ints, tied: Bools, shares: Floats
) -> None:
    for q in range(len(indices)):
        count_ballot(ballot, labels, indices[q], distances[q])
        winners[q], tied[q], total = ballot.winners[-1], ballot.tied[-1], _balanced_total(ballot)
        for label in range(len(ballot.tally)):
            shares[q, label] = ballot.tally[label] / ballot.sizes[label] / total


@kernel
def count_all(
    ballot: Ballot,
    labels: Ints,
    indices: Ints,
    distances: Floats,
    truth: Ints,
    right: Ints,
    predicted: Ints,
    tied: Ints,
    shares: Floats,
) -> None:
    """`shares` has a row for each query, or none where they are not wanted."""
    for q in range(len(indices)):
        count_ballot(ballot, labels, indices[q], distances[q])
        for i in range(len(ballot.winners)):
            winner = ballot.winners[i]
            predicted[i, winner] += 1
            right[i, winner] += winner == truth[q]
            tied[i] += ballot.tied[i]
        for i in range(len(ballot.winners) if len(shares) else 0):
            shares[q, i] = ballot.interest_shares[i]


def empty_room(n_classes: int, k_max: int) -> tuple[Floats, Ints, Ints, Floats, Floats, Bools]:
    """A ballot's fields from `tally` on."""
    by_class = np.zeros(n_classes), np.zeros(n_classes, np.int64)
    return *by_class, np.zeros(k_max, np.int64), np.zeros(k_max), np.zeros(k_max), np.zeros(k_max, np.bool_)
