"""Loads the compiled kernels, or compiles them on a first-ever start, ahead of the first visitor."""

import threading

import numpy as np
from numba.core import event

import knn_core as knn
from knn_core.maps.runs import run_lengths

_ready, _compiling = threading.Event(), threading.Event()
_ready.set()  # nobody waits unless a server has begun to load them


class _Listener(event.Listener):
    def on_start(self, _: event.Event) -> None:
        _compiling.set()

    def on_end(self, _: event.Event) -> None:
        pass


def hold_visitors() -> None:
    _ready.clear()


def load() -> None:
    """Calls every kernel once; first those that the first page needs."""
    rng = np.random.default_rng(0)
    data = knn.Dataset.from_arrays(rng.normal(size=(30, 3)), np.arange(30) % 2)
    try:
        with event.install_listener("numba:compile", _Listener()):
            knn.sweep_k(data)
            run_lengths(knn.decision_map(data, view="pca", resolution=8).cells)
            _ = knn.evaluate(data).accuracy
    finally:
        _ready.set()
    knn.decision_map(data, view="unfolded", resolution=8)
    knn.nearest(*rng.normal(size=(2, 5000, 1)))


def is_loading() -> bool:
    return not _ready.wait(0.05)


def describe() -> str:
    if _compiling.is_set():
        return "First start: compiling the fast code for this machine. It takes some seconds, once."
    return "Starting…"
