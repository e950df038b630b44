"""Codes give what one column for each value gives."""

import numpy as np
import pytest

from knn_core.engine import search
from knn_core.engine.coded_rows import CodedRows
from knn_core.engine.search import nearest

METRICS = [("euclidean", 3), ("manhattan", 3), ("chebyshev", 3), ("cosine", 3)]
METRICS += [("minkowski", p) for p in (1.5, 3, 400)]


def coded_and_plain(numbers, codes, levels):
    """A code of -1 is unseen."""
    (rows, n_numbers), n_categories = numbers.shape, codes.shape[1]
    firsts = n_numbers + levels * np.arange(n_categories)
    columns = np.hstack([np.tile(np.arange(n_numbers), (rows, 1)), firsts + codes.clip(0)])
    owners = np.r_[np.arange(n_numbers), np.repeat(n_numbers + np.arange(n_categories), levels)]
    coded = CodedRows(np.hstack([numbers, codes >= 0]), columns, owners, n_numbers, np.zeros(len(owners)))
    return coded, np.hstack([numbers, (codes[:, :, None] == np.arange(levels)).reshape(rows, -1)])


@pytest.mark.parametrize(("metric", "p"), METRICS)
def test_the_neighbours_are_the_same_to_the_bit(metric, p, monkeypatch):
    monkeypatch.setattr(search, "_CELLS_AT_ONCE", 300)
    for seed in range(30):
        rng = np.random.default_rng(seed)
        levels, k = rng.choice([1, 2, 12]), rng.integers(1, 40)
        numbers = rng.integers(0, 4, (230, seed % 3)) * rng.choice([1e-9, 0.1, 1, 1e9]) + rng.choice([0, 1.7e9])
        codes = rng.integers(0, levels, (230, rng.integers(1, 6)))
        codes[200:][rng.random(codes[200:].shape) < 0.2] = -1
        coded, plain = coded_and_plain(numbers, codes, levels)
        factors = 10 ** rng.uniform(-6, 2, coded.values.shape[1])[coded.owners] if seed % 2 else np.ones(plain.shape[1])
        coded, plain = coded * factors, plain * factors
        train, asked = coded.take_rows(slice(200)), coded.take_rows(slice(190, None))
        blends = plain[:20] * 0.3 + plain[20:40] * 0.7
        for rows, queries in ((train, asked), (train, blends), (plain[:200], asked), (coded, asked)):
            found = nearest(rows, queries, k, metric, p=p)
            expected = nearest(plain[: len(rows)], blends if queries is blends else plain[190:], k, metric, p=p)
            np.testing.assert_array_equal(found.indices, expected.indices)
            np.testing.assert_array_equal(found.distances, expected.distances)


@pytest.mark.parametrize(
    "use",
    [
        lambda a: a[3],
        lambda a: a[-4:],
        lambda a: a[[5, 5, 0]],
        lambda a: a[np.arange(9) % 2 == 0],
        lambda a: a[:, 1:4],
        lambda a: (a - a.mean(axis=0)) @ a.T,
        lambda a: 2 * a * np.arange(a.shape[1]),
        lambda a: a * np.arange(1, 1 + a.shape[1]),
        lambda a: np.vstack([a, a != a[0]]),
    ],
)
def test_they_stand_in_for_the_array(use):
    rng = np.random.default_rng(0)
    coded, plain = coded_and_plain(rng.normal(size=(9, 2)), rng.integers(-1, 4, (9, 3)), 4)
    np.testing.assert_allclose(np.asarray(use(coded)), use(plain), atol=1e-14, strict=True)
