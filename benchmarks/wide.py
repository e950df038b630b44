"""`nearest` on wide rows, build and query with k = 30, beside NumPy's float32 product of the same size."""

import gzip
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

import knn_core as knn
from benchmarks.timing import heading, row, seconds, timed
from knn_core.engine.searcher import Searcher

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist
K = 30


def images(part: str) -> np.ndarray:
    content = gzip.decompress((FASHION_MNIST / f"{part}-images-idx3-ubyte.gz").read_bytes())
    return np.frombuffer(content, np.uint8, offset=16).reshape(-1, 28 * 28).astype(float)


def bare_product(train: np.ndarray, queries: np.ndarray, room: np.ndarray) -> None:
    for start in range(0, len(queries), len(room)):
        some = queries[start : start + len(room)]
        np.matmul(some, train.T, out=room[: len(some)])


def race(name: str, train: np.ndarray, queries: np.ndarray) -> None:
    search = partial(knn.nearest, train, queries, K)
    search()  # loads the kernels
    ours, found = timed(search)
    with patch.object(Searcher, "_projection_that_pays", return_value=None):
        scan, scanned = timed(search)
    np.testing.assert_array_equal(found.indices, scanned.indices)
    np.testing.assert_array_equal(found.distances, scanned.distances)
    room = np.ones((2000, len(train)), np.float32)
    product, _ = timed(partial(bare_product, train.astype(np.float32), queries.astype(np.float32), room))
    shape = f"{len(train):,} × {train.shape[1]}, {len(queries):,} queries"
    row(f"{name}, {shape}", seconds(ours), f"{product / ours:.2f}×", f"{scan / ours:.2f}×")


def main() -> None:
    heading("Wide rows", "Rows", "Ours", "Bare product", "Ours with no pruning")
    if FASHION_MNIST.exists():
        train, queries = images("train"), images("t10k")
        race("Fashion-MNIST", train, queries)
        race("Fashion-MNIST", train[:40_000], queries[:6000])
        mean, deviation = train.mean(axis=0), train.std(axis=0)
        race("Fashion-MNIST, standardised", (train[:40_000] - mean) / deviation, (queries[:6000] - mean) / deviation)
    else:
        print(f"Fashion-MNIST is left out: {FASHION_MNIST} does not exist.")
    rng = np.random.default_rng(0)
    for rows, features, asked in ((40_000, 784, 6000), (10_000, 200, 4000)):
        race("No structure", rng.normal(size=(rows, features)), rng.normal(size=(asked, features)))
