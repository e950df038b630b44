"""`nearest` beside its peers: build and query, k = 30, with the distances checked."""

import importlib.util
from collections.abc import Callable
from functools import partial

import faiss
import numpy as np
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors

import knn_core as knn
from benchmarks.timing import REAL_FILES, heading, ratios, row, seconds, timed
from knn_core.model import fit_model

K = 30
Peer = Callable[[np.ndarray, np.ndarray], np.ndarray]


def scikit_learn(train: np.ndarray, queries: np.ndarray, metric: str = "euclidean", p: float = 2) -> np.ndarray:
    search = NearestNeighbors(n_neighbors=K, algorithm="brute", metric=metric, p=p)
    return search.fit(train).kneighbors(queries)[0]


def intelex(train: np.ndarray, queries: np.ndarray) -> np.ndarray:
    from sklearnex.neighbors import NearestNeighbors

    return NearestNeighbors(n_neighbors=K, algorithm="brute").fit(train).kneighbors(queries)[0]


def faiss_flat(train: np.ndarray, queries: np.ndarray) -> np.ndarray:
    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train.astype(np.float32))
    return np.sqrt(index.search(queries.astype(np.float32), K)[0])


def kd_tree(train: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return cKDTree(train).query(queries, K, workers=-1)[0]


def race(
    name: str, train: np.ndarray, queries: np.ndarray, peers: list[Peer], metric: str = "euclidean", p: float = 3
) -> None:
    ours, found = timed(lambda: knn.nearest(train, queries, K, metric, p=p))
    times = []
    for peer in peers:
        time, distances = timed(partial(peer, train, queries))
        np.testing.assert_allclose(found.distances, distances, rtol=1e-4, atol=1e-4)
        times.append(time)
    row(name, seconds(ours), *ratios(ours, times))


def normal(rows: int, features: int) -> tuple[str, np.ndarray, np.ndarray]:
    rng, queries = np.random.default_rng(features), min(rows // 4, 10_000 if features < 100 else 2000)
    return (
        f"{rows:,} × {features}, {queries:,} queries",
        rng.normal(size=(rows, features)),
        rng.normal(size=(queries, features)),
    )


def euclidean() -> None:
    peers = {"scikit-learn": scikit_learn, "faiss flat": faiss_flat}
    peers |= {"intelex": intelex} if importlib.util.find_spec("sklearnex") else {}
    heading("Euclidean search", "Training rows × features", "Ours", *peers)
    for shape in (
        (5000, 8),
        (5000, 20),
        (5000, 100),
        (5000, 800),
        (30_000, 50),
        (30_000, 200),
        (200_000, 8),
        (200_000, 20),
        (200_000, 800),
    ):
        race(*normal(*shape), list(peers.values()))


def few_features() -> None:
    heading("Under eight features", "Training rows × features", "Ours", "cKDTree")
    for shape in ((5000, 2), (5000, 5), (200_000, 1), (200_000, 2), (200_000, 4), (200_000, 7), (1_000_000, 3)):
        race(*normal(*shape), [kd_tree])


def other_metrics() -> None:
    heading("Other metrics, and tie-heavy data", "Work", "Ours", "scikit-learn")
    name, train, queries = normal(20_000, 20)
    for metric, p in (("manhattan", 1), ("chebyshev", 2), ("cosine", 2), ("minkowski", 3), ("minkowski", 1.5)):
        label = f"minkowski {p}" if metric == "minkowski" else metric
        race(f"{label}, {name}", train, queries, [partial(scikit_learn, metric=metric, p=p)], metric, p)
    for file in ("adult.data", "letter-recognition.data", "mushrooms.csv"):
        if (REAL_FILES / file).exists():
            data = knn.load_dataset(REAL_FILES / file)
            split = knn.split_rows(data, knn.SplitPlan())
            model = fit_model(data, knn.ModelSpec(), split.train)
            race(f"`{file}`, test rows", model.train, model.points_of(split.test), [scikit_learn])


def main() -> None:
    euclidean()
    few_features()
    other_metrics()
