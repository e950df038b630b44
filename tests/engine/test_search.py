import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances

from knn_core.engine import pool, pruned
from knn_core.engine.search import Index, nearest, without_self
from knn_core.engine.searcher import Searcher
from knn_core.engine.shadows import Projection
from knn_core.engine.tree import Tree
from knn_core.errors import KnnError

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": None}


def with_outliers(rng, shape, value):
    rows = rng.integers(1, 11, shape).astype(float)
    rows[rng.random(shape[0]) < 0.05, 0] = value
    return rows


KINDS = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "ties": lambda rng, shape: rng.integers(0, 3, shape).astype(float),
    "tenths": lambda rng, shape: rng.integers(0, 5, shape) / 10,
    "copies": lambda rng, shape: rng.normal(size=(7, shape[1]))[rng.integers(0, 7, shape[0])],
    "offset": lambda rng, shape: 1.7e9 + rng.integers(0, 50, shape),
    "two far clusters": lambda rng, shape: rng.normal(size=shape) + 1e8 * rng.integers(0, 2, (shape[0], 1)),
    "gap code": lambda rng, shape: with_outliers(rng, shape, -99999),
    "past float32": lambda rng, shape: with_outliers(rng, shape, 1e60),
    "tiny": lambda rng, shape: rng.normal(size=shape) * 1e-60,
    "unlike columns": lambda rng, shape: rng.normal(size=shape) * 10.0 ** rng.integers(-8, 8, shape[1]),
    "constant": lambda rng, shape: np.full(shape, 14.62),
}


@pytest.fixture(params=["scan", "tree", "pruned"], autouse=True)
def each_way_to_search(request, monkeypatch):
    def tree(searcher, queries, k):
        return Tree(searcher.rows) if request.param == "tree" else None

    def projection(searcher, queries, k, largest):
        rows = searcher.rows
        if request.param == "pruned" and searcher._p == 2 and max(largest, searcher._largest) <= pruned.LARGEST_VALUE:
            return Projection(rows.mean(axis=0), np.eye(rows.shape[1])[:, : 1 + rows.shape[1] // 2])
        return None

    monkeypatch.setattr(Searcher, "_tree_that_pays", tree)
    monkeypatch.setattr(Searcher, "_projection_that_pays", projection)
    monkeypatch.setattr(pruned, "_STRETCH", 300)


def case(kind, seed):
    rng = np.random.default_rng(seed)
    rows, features = rng.choice([1, 5, 40, 333]), rng.choice([1, 2, 3, 9, 40])
    both = KINDS[kind](rng, (rows + 19, features))
    return both[:rows], both[rows - 1 :], int(rng.integers(1, min(rows, 60) + 1))


def brute_force(train, queries, power):
    gaps = np.abs(queries[:, None] - train)
    if power is None:
        return gaps.max(axis=2)
    sums = np.array([[math.fsum(terms) for terms in row] for row in (gaps**power).tolist()])
    return np.sqrt(sums) if power == 2 else sums ** (1 / power)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", POWERS)
def test_neighbours_equal_brute_force_to_the_bit(kind, metric):
    for seed in range(10):
        train, queries, k = case(kind, seed)
        truth = brute_force(train, queries, POWERS[metric])
        order = np.argsort(truth, axis=1, kind="stable")[:, :k]
        found = nearest(train, queries, k, metric)
        np.testing.assert_array_equal(found.indices, order)
        np.testing.assert_array_equal(found.distances, np.take_along_axis(truth, order, axis=1))
        np.testing.assert_array_equal(nearest(train, queries[-1:], k, metric).indices, order[-1:])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("p", [1.5, 2 + 1e-9, 3, 4.5, "cosine"])
def test_other_metrics_differ_from_brute_force_only_among_ties(kind, p):
    for seed in range(6):
        train, queries, k = case(kind, seed)
        if p == "cosine":
            unit = max(np.abs(train).max(), 1e-99) if kind == "tiny" else 1
            truth = pairwise_distances(queries / unit, train / unit, "cosine")
            found, close = nearest(train, queries, k, "cosine"), {"atol": 1e-13}
        else:
            truth = brute_force(train, queries, p)
            found, close = nearest(train, queries, k, "minkowski", p=p), {"rtol": 1e-12}
        np.testing.assert_allclose(found.distances, np.sort(truth)[:, :k], **close)
        np.testing.assert_allclose(found.distances, np.take_along_axis(truth, found.indices, 1), **close)
        assert all(len(set(row)) == k for row in found.indices)
        if kind == "copies" and p != "cosine":
            assert (np.diff(found.indices)[np.diff(found.distances) == 0] > 0).all()


@pytest.mark.parametrize(("features", "values"), [(2, 4), (6, 3), (30, 2), (130, 9)])
def test_many_chunks_and_threads_give_the_same_answer(features, values):
    rng = np.random.default_rng(features)
    train, queries = (rng.integers(0, values, (n, features)).astype(float) for n in (6001, 301))
    for metric in POWERS:
        order = np.argsort(pairwise_distances(queries, train, metric), axis=1, kind="stable")
        np.testing.assert_array_equal(nearest(train, queries[:3], 31, metric).indices, order[:3, :31])
        np.testing.assert_array_equal(nearest(train, queries, 31, metric).indices, order[:, :31])


@pytest.mark.parametrize("metric", [*POWERS, "minkowski", "cosine"])
def test_a_kept_index_answers_as_a_new_one_whatever_came_before(metric):
    rng = np.random.default_rng(0)
    train = rng.integers(0, 3, (4200, 4)).astype(float)  # with many copies, and rows of zeros
    index = Index(train, metric)
    index.prepare(2)
    asked = [(train[:n] * far, k) for n, far, k in [(1, 1, 2), (9, 1e30, 3), (0, 1, 1), (40, 1.5, 90), (3, 0, 1)]]
    with ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(lambda each: index.search(*each), asked))
    restored = pickle.loads(pickle.dumps(index))
    for (queries, k), found in zip(asked, answers, strict=True):
        for other in (nearest(train, queries, k, metric), restored.search(queries, k)):
            np.testing.assert_array_equal(found.indices, other.indices)
            np.testing.assert_array_equal(found.distances, other.distances)
    assert len(pickle.dumps(index)) < 1.3 * train.nbytes


def test_threads_that_share_out_the_rows_keep_the_order_of_ties(monkeypatch):
    monkeypatch.setattr(pool, "WORTH_A_THREAD", 1)
    monkeypatch.setattr(pool, "THREADS", 7)
    train, queries = np.random.default_rng(0).integers(0, 2, (2, 100, 3)).astype(float)
    order = np.argsort(brute_force(train, queries, 2), axis=1, kind="stable")
    np.testing.assert_array_equal(nearest(train, queries, 60).indices, order[:, :60])


@pytest.mark.parametrize("p", [20, 300])
def test_a_large_minkowski_power(p):
    train, queries = np.random.default_rng(p).uniform(0, 4, (2, 200, 6))
    truth = pairwise_distances(queries, train, "minkowski", p=p)
    np.testing.assert_allclose(nearest(train, queries, 9, "minkowski", p=p).distances, np.sort(truth)[:, :9])


def test_a_huge_offset_does_not_blur_small_gaps():
    found = nearest([[1700000000], [1700000004]], [[1700000003]], k=1)
    assert (found.indices[0, 0], found.distances[0, 0]) == (1, 1)


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_squares_past_float64_range_keep_their_order(size):
    found = nearest(np.array([[6, 8], [3, 4], [9, 12]]) * size, [[0, 0]], k=3)
    np.testing.assert_allclose(found.distances[0], np.array([5, 10, 15]) * size)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "minkowski", "cosine"])
def test_the_order_of_the_columns_changes_nothing(metric):
    rng = np.random.default_rng(0)
    train, queries = rng.integers(1, 4, (2, 200, 11)) / 10
    shuffled = rng.permutation(11)
    first, second = (
        nearest(train, queries, 20, metric),
        nearest(train[:, shuffled], queries[:, shuffled], 20, metric),
    )
    np.testing.assert_array_equal(first.indices, second.indices)
    np.testing.assert_array_equal(first.distances, second.distances)


def test_a_row_is_not_its_own_neighbour_even_among_copies():
    train = np.array([[0.0], [0], [0], [5]])
    assert without_self(nearest(train, train, 2), np.arange(4)).indices.ravel().tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1.0]], [[1.0]], 2), "from 1 to 1"),
        (([[1.0]], [[1.0]], 0), "from 1 to 1"),
        (([[np.nan]], [[1.0]], 1), "gap"),
        (([[1.0]], [[-np.inf]], 1), "beyond"),
        (([[1.0]], [[1.0, 2.0]], 1), "features"),
        (([1.0], [[1.0]], 1), "shape"),
        (([["a"]], [[1.0]], 1), "numbers"),
        (([[1.0]], [[1.0]], 1, "hamming"), "Choose one of"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(KnnError, match=message):
        nearest(*arguments)


@pytest.mark.parametrize("metric", POWERS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_search_in_any_order_finds_the_same_rows(kind, metric):
    for seed in range(12):
        train, queries, k = case(kind, seed)
        index = Index(train, metric)
        found = index.search(queries, k, in_any_order=True).indices
        assert np.array_equal(np.sort(found), np.sort(index.search(queries, k).indices))
