"""The vote. One walk along a neighbour list gives the result for every k."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knn_core.arrays import Bools, Floats, Ints, frozen, kernel_input
from knn_core.engine.jit import helper, kernel
from knn_core.engine.search import Neighbors, require_k
from knn_core.spec import ModelSpec


class Ballot(NamedTuple):
    """The rules of the vote, and room for one query's count."""

    weighted: bool
    nearest_wins_ties: bool
    tally: Floats  # (classes,) the weight of each after the last neighbour
    first_seen: Ints  # (classes,)
    winners: Ints  # (k_max,) entry i is the result for k = i + 1
    shares: Floats
    tied: Bools


def new_ballot(spec: ModelSpec, n_classes: int, k_max: int) -> Ballot:
    return Ballot(
        spec.weights == "distance",
        spec.ties == "nearest",
        np.zeros(n_classes),
        np.zeros(n_classes, np.int64),
        np.zeros(k_max, np.int64),
        np.zeros(k_max),
        np.zeros(k_max, np.bool_),
    )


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
    tally, first_seen = ballot.tally, ballot.first_seen
    for label in range(len(tally)):
        tally[label] = 0
    leader, lead, total, tied = 0, 0.0, 0.0, False
    for i in range(len(ballot.winners)):
        label, weight = labels[rows[i]], 1.0
        if ballot.weighted:  # exact matches, where there are any, vote alone
            weight = 1 / distances[i] if distances[0] > 1e-300 else 1.0 * (distances[i] <= 1e-300)
        if ballot.nearest_wins_ties and tally[label] == 0:
            first_seen[label] = i
        votes = tally[label] + weight
        tally[label] = votes
        total += weight
        is_favoured = first_seen[label] < first_seen[leader] if ballot.nearest_wins_ties else label < leader
        leader, lead, tied = challenge(leader, lead, tied, label, votes, is_favoured)
        ballot.winners[i], ballot.shares[i], ballot.tied[i] = leader, lead / total, tied


@dataclass(frozen=True, eq=False)
class Votes:
    """The outcome for one k."""

    winners: Ints  # (queries,) class codes
    tied: Bools  # (queries,)
    class_shares: Floats  # (queries, classes) each row sums to 1

    @property
    def shares(self) -> Floats:
        """The winner's part of the vote. It is not a probability."""
        return self.class_shares.max(axis=1)


def vote(neighbors: Neighbors, labels: Ints, n_classes: int, spec: ModelSpec, k: int) -> Votes:
    queries, searched = neighbors.indices.shape
    require_k(k, searched)
    winners, tied = np.empty(queries, np.int64), np.empty(queries, np.bool_)
    tallies = np.empty((queries, n_classes))
    _vote(new_ballot(spec, n_classes, k), *_inputs(neighbors, labels), winners, tied, tallies)
    return Votes(frozen(winners), frozen(tied), frozen(tallies / tallies.sum(axis=1, keepdims=True)))


class Counts(NamedTuple):
    """All that any score needs, for k = 1, 2, ... Counts of separate queries add up."""

    right: Ints  # (..., ks, classes) queries of the class that were predicted as it
    predicted: Ints  # (..., ks, classes)
    actual: Ints  # (..., 1, classes)
    tied: Ints  # (..., ks)


def count_every_k(neighbors: Neighbors, labels: Ints, truth: Ints, n_classes: int, spec: ModelSpec) -> Counts:
    k_max = neighbors.indices.shape[1]
    right, predicted = np.zeros((2, k_max, n_classes), np.int64)
    counts = Counts(right, predicted, np.bincount(truth, minlength=n_classes)[None], np.zeros(k_max, np.int64))
    _count(new_ballot(spec, n_classes, k_max), *_inputs(neighbors, labels), kernel_input(truth, np.int64), counts)
    return counts


def _inputs(neighbors: Neighbors, labels: Ints) -> tuple[Ints, Ints, Floats]:
    indices, distances = kernel_input(neighbors.indices, np.int64), kernel_input(neighbors.distances)
    return kernel_input(labels, np.int64), indices, distances


@kernel
def _vote(
    ballot: Ballot,
    labels: Ints,
    indices: Ints,
    distances: Floats,
    winners: Ints,
    tied: Bools,
    tallies: Floats,
) -> None:
    for q in range(len(indices)):
        count_ballot(ballot, labels, indices[q], distances[q])
        winners[q], tied[q] = ballot.winners[-1], ballot.tied[-1]
        for label in range(len(ballot.tally)):
            tallies[q, label] = ballot.tally[label]


@kernel
def _count(ballot: Ballot, labels: Ints, indices: Ints, distances: Floats, truth: Ints, counts: Counts) -> None:
    for q in range(len(indices)):
        count_ballot(ballot, labels, indices[q], distances[q])
        for i in range(len(ballot.winners)):
            winner = ballot.winners[i]
            counts.predicted[i, winner] += 1
            counts.right[i, winner] += winner == truth[q]
            counts.tied[i] += ballot.tied[i]
