"""Each quicker way to search is taken where it pays, and only there."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info

from knn_core.engine import pruned
from knn_core.engine.search import Index
from knn_core.engine.shadows import Projection


def built(index):
    return {name for name in ("tree", "pruned", "rough") if name in index._searcher._parts}


def test_wide_rows_with_structure_are_pruned_and_stay_exact():
    rng = np.random.default_rng(0)
    both = (rng.integers(0, 3, (12_000, 8)) @ rng.integers(-1, 2, (8, 300))).astype(float)  # whole numbers, so ties
    index, blas_before = Index(both[:8000]), threadpool_info()
    found = index.search(both[8000:], 10)
    assert threadpool_info() == blas_before
    assert built(index) == {"pruned"}
    truth = cdist(both[8000::40], both[:8000])
    np.testing.assert_array_equal(found.indices[::40], np.argsort(truth, axis=1, kind="stable")[:, :10])
    np.testing.assert_array_equal(found.distances[::40], np.sort(truth)[:, :10])


def test_wide_rows_with_no_structure_are_scanned():
    both = np.random.default_rng(0).normal(size=(12_000, 300))
    index = Index(both[:8000])
    index.search(both[8000:], 10)
    assert built(index) == {"rough"}


@pytest.mark.parametrize(("is_prepared", "expected"), [(True, {"tree"}), (False, {"rough"})])
def test_one_query_gets_a_tree_only_from_a_prepared_index(is_prepared, expected):
    index = Index(np.random.default_rng(0).normal(size=(20_000, 2)))
    if is_prepared:
        index.prepare(5)
    index.search([[0, 0]], 5)
    assert built(index) == expected


@pytest.mark.parametrize("apart", [1e6, 1e8, 1e10])
def test_rounding_in_the_shadows_of_far_clusters_loses_no_neighbour(apart):
    rng = np.random.default_rng(0)
    both = rng.normal(size=(700, 3)) @ rng.normal(size=(3, 20)) + apart * rng.integers(0, 2, (700, 1))
    train, queries = both[:600], both[600:]
    indices, distances = np.empty((100, 5), np.int64), np.empty((100, 5))
    pruned.PrunedSearch(train, Projection(train.mean(axis=0), np.eye(20)[:, :6])).search(queries, indices, distances)
    np.testing.assert_array_equal(indices, np.argsort(cdist(queries, train), axis=1)[:, :5])
