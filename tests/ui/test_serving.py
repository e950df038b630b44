import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest

import knn_core as knn
from knn_ui.jobs import cache
from knn_ui.jobs.store import Store
from knn_ui.jobs.turns import Queue


def test_datasets_that_differ_in_one_cell_are_cached_apart():
    X = np.random.default_rng(0).normal(size=(60_000, 2))
    first = knn.Dataset.from_arrays(X, X[:, 1] > 0)
    X[31_234, 0] += 1
    cell = mock.Mock([], side_effect=lambda data: data.X[31_234, 0])
    values = [cache.compute(cell, data) for data in (first, knn.Dataset.from_arrays(X, X[:, 1] > 0), first)]
    assert (values[0] + 1, values[0], cell.call_count) == (values[1], values[2], 2)


def test_a_store_keeps_the_latest_results_within_its_bytes():
    store, shared = Store(4 * cache.MB), np.zeros(cache.MB, np.uint8)
    for key in range(20):
        store.put(key, (shared[key:], np.zeros(900_000, np.uint8)))
        store.get(0, None)
    store.put("too large", np.zeros(5 * cache.MB, np.uint8))
    assert list(store) == [18, 19, 0]


def test_visitors_who_miss_together_compute_once():
    slow = mock.Mock([], side_effect=lambda: time.sleep(0.1))
    with ThreadPoolExecutor(8) as visitors:
        list(visitors.map(lambda _: cache.compute(slow), range(8)))
    assert slow.call_count == 1


def test_a_waiting_visitor_is_told_and_a_full_queue_refuses():
    queue, told = Queue(at_once=1, longest=1), threading.Event()

    def wait_in_line():
        with queue.turn(lambda ahead: ahead == 1 and told.set()):
            return "served"

    with ThreadPoolExecutor(1) as visitor:
        with queue.turn(print):
            second = visitor.submit(wait_in_line)
            assert told.wait(10) and not second.done()
            with pytest.raises(knn.KnnError, match="busy"):
                wait_in_line()
        assert second.result(10) == "served"
