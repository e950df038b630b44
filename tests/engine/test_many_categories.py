"""Categories with many values are held as codes, and no figure shows it."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core.engine.coded_rows import CodedRows
from knn_core.model import fit_model
from knn_core.spaces import encoder


def table(rows, columns, values):
    rng = np.random.default_rng(0)
    codes = rng.integers(values, size=(rows, columns))
    frame = pd.DataFrame(codes).add_prefix("text ").map("value {}".format)
    return frame.assign(kind=np.where(codes[:, 0] % 2 == (rng.random(rows) < 0.9), "a", "b"))


@pytest.fixture(scope="module")
def mixed():
    rng, frame = np.random.default_rng(1), table(150, 3, 9)
    frame.insert(1, "size", np.where(rng.random(150) < 0.1, np.nan, rng.normal(size=150).round(1)))
    frame.loc[::17, "text 1"] = None
    frame.loc[140:, "text 2"] = "rare"
    return knn.load_dataset(frame.to_csv(index=False).encode(), target="kind")


@pytest.mark.parametrize(
    "options",
    [
        *({"metric": metric} for metric in ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "gower")),
        {"metric": "gower", "learn": "weights"},
        {"metric": "gower", "reduce": "select", "keep": 3},
        {"reduce": "pca"},
        {"learn": "nca"},
    ],
    ids=str,
)
@pytest.mark.parametrize("leak", [False, True])
def test_codes_change_no_neighbour(mixed, options, leak, monkeypatch):
    def search():
        model = fit_model(mixed, knn.ModelSpec(**options), np.arange(110), leak=leak)
        return model.train, model.neighbors(model.points_of(np.arange(110, 150)), 20)

    _, expected = search()
    monkeypatch.setattr(encoder, "stays_coded", lambda *shape: True)
    train, found = search()
    assert isinstance(train, CodedRows) == ("reduce" not in options and options.get("learn") != "nca")
    np.testing.assert_array_equal(found.indices, expected.indices)
    np.testing.assert_array_equal(found.distances, expected.distances)


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_memory_does_not_follow_the_number_of_values(metric):
    data = knn.load_dataset(table(20_000, 10, 190).to_csv(index=False).encode(), target="kind")
    tracemalloc.start()
    try:
        model = fit_model(data, knn.ModelSpec(metric=metric), np.arange(15_000))
        model.neighbors(model.points_of(np.arange(15_000, 20_000)), 5)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert data.n_encoded == 1900 and peak < 20_000 * 1900 * 8 / 5
