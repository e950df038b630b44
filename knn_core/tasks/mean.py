"""The neighbours' mean. One walk along a neighbour list gives it for every k."""

import numpy as np

from knn_core.arrays import Floats, Ints, Targets, kernel_input
from knn_core.engine.jit import helper, kernel
from knn_core.engine.search import Neighbors
from knn_core.tasks.weights import weight_of


@helper
def running_means(weighted: bool, amounts: Floats, rows: Ints, distances: Floats, means: Floats) -> None:
    """Fill `means`, whose entry i is for k = i + 1, from one query's neighbours, nearest first."""
    nearest = amounts[rows[0]]  # measured from here, equal amounts give exactly their own value
    total = weights = 0.0
    for i in range(len(means)):
        weight = weight_of(distances, i, weighted)
        total += weight * (amounts[rows[i]] - nearest)
        weights += weight
        means[i] = nearest + total / weights


@kernel
def average_all(
    weighted: bool, amounts: Floats, indices: Ints, distances: Floats, means: Floats, predicted: Floats
) -> None:
    for q in range(len(indices)):
        running_means(weighted, amounts, indices[q], distances[q], means)
        predicted[q] = means[-1]


@kernel
def sum_errors(
    weighted: bool,
    amounts: Floats,
    indices: Ints,
    distances: Floats,
    truth: Floats,
    means: Floats,
    absolute: Floats,
    squared: Floats,
) -> None:
    for q in range(len(indices)):
        running_means(weighted, amounts, indices[q], distances[q], means)
        for i in range(len(means)):
            error = means[i] - truth[q]
            absolute[i] += abs(error)
            squared[i] += error * error


@kernel
def _fill_means(weighted: bool, amounts: Floats, indices: Ints, distances: Floats, means: Floats) -> None:
    for q in range(len(indices)):
        running_means(weighted, amounts, indices[q], distances[q], means[q])


def means_for_every_k(neighbors: Neighbors, targets: Targets, *, weighted: bool) -> Floats:
    """(queries, ks). Of two classes' codes, it is the second one's share of the vote."""
    means, indices = np.empty(neighbors.indices.shape), kernel_input(neighbors.indices, np.int64)
    _fill_means(weighted, kernel_input(targets), indices, kernel_input(neighbors.distances), means)
    return means
