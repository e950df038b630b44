import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import knn_core as knn
from knn_core import progress
from knn_core.engine import pool


def test_progress_only_rises(wine):
    shares = []
    with progress.watching(shares.append):
        knn.noise_curve(wine, draws=3, score_on="cv")
    assert np.diff(shares).min() > -1e-12
    assert shares[0] == 0 and 0.9 < shares[-1] <= 1


def test_a_watcher_stops_the_work_and_frees_the_pool():
    started, release = [], threading.Event()

    def stop(_):
        raise InterruptedError

    with pytest.raises(InterruptedError), progress.watching(stop):
        pool.run_each(lambda item: (started.append(item), release.wait(10)), range(500), cost=1e8)
    release.set()
    assert len(started) <= pool.THREADS
    assert pool.run_each(lambda _: threading.current_thread().name[:3], range(2), cost=1e8) == ["knn", "knn"]


def test_visitors_searching_at_once_get_their_own_answers():
    cases = np.random.default_rng(0).normal(size=(6, 2, 2000, 12))
    with ThreadPoolExecutor(6) as visitors:
        together = list(visitors.map(lambda case: knn.nearest(*case).indices, cases))
    np.testing.assert_array_equal(together, [knn.nearest(*case).indices for case in cases])
