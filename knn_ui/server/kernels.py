"""Loads the compiled kernels, compiling them where this machine has not done so yet."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
from numba.core import event

import knn_core as knn
from knn_core.engine.warm_up import search_every_way
from knn_core.maps.runs import run_lengths


def load() -> None:
    """Calls every kernel once."""
    rng = np.random.default_rng(0)
    data = knn.Dataset.from_arrays(rng.normal(size=(30, 3)), np.arange(30) % 2)
    for each in (data, knn.Dataset.from_arrays(data.X, data.X[:, 0], task="regression")):
        knn.cross_predict(each).sweep()
        knn.evaluate(each).score()
        for view in ("auto", "pca", "unfolded"):
            run_lengths(knn.decision_map(each, view=view, resolution=8).cells)
    knn.bias_variance(knn.simulate("wave", rows=10), draws=2)
    search_every_way()


def telling_if_compiled(tell: Callable[[], None]) -> AbstractContextManager[object]:
    class Listener(event.Listener):
        def on_start(self, _: event.Event) -> None:
            tell()

        def on_end(self, _: event.Event) -> None:
            pass

    listening: AbstractContextManager[object] = event.install_listener("numba:compile", Listener())
    return listening
