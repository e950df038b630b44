import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from unittest import mock

import numpy as np
import pytest

import knn_core as knn
from knn_core.engine import pool
from knn_core.lazy import cached_property
from knn_ui.jobs import cache, turns
from knn_ui.jobs.store import Store
from knn_ui.jobs.turns import Gate, Queue
from knn_ui.session import working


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


@pytest.mark.parametrize("busy", ["large", "slow", "exact"])
def test_a_job_waits_only_for_jobs_of_its_own_kind(busy, monkeypatch):
    monkeypatch.setattr(working, "st", mock.Mock())
    monkeypatch.setattr(working.state, "stop_if_stale", lambda: None)
    rng = np.random.default_rng(0)
    small, large = (knn.Dataset.from_arrays(rng.normal(size=(n, 20)), np.arange(n) % 2) for n in (200, 40_000))
    started, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(turns._slow, "at_once", 1)

    def run(kind, job):
        status = working.Status()
        status.expect(exact=kind == "exact", slow=kind == "slow")
        with cache.called_by(cache.Caller(None, status.working)):
            cache.compute(lambda data, plan: job(), small if kind == "small" else large, knn.SplitPlan())

    with ThreadPoolExecutor(5) as visitors:
        visitors.submit(run, busy, lambda: (started.set(), may_end.wait(60)))
        assert started.wait(10)
        later = {kind: visitors.submit(run, kind, list) for kind in ("small", "large", "slow", "exact")}
        try:
            assert [job.result(15) for kind, job in later.items() if kind != busy] == [None] * 3
            assert wait([later[busy]], timeout=0.3).not_done
        finally:
            may_end.set()
        later[busy].result(10)


def test_a_slow_experiment_takes_one_core_and_pauses_only_while_a_map_or_score_is_about(monkeypatch):
    monkeypatch.setattr(working, "st", mock.Mock())
    monkeypatch.setattr(working, "_BETWEEN_CHECKS", 0)
    monkeypatch.setattr(working.state, "stop_if_stale", lambda: None)
    monkeypatch.setattr(pool, "THREADS", 2)
    monkeypatch.setattr(turns._large, "wait_until_empty", paused := mock.Mock())

    def threads_used(private=True):
        (status := working.Status()).expect(slow=True)
        with status.working(1, searches=True, private=private):
            return set(pool.run_each(lambda _: threading.get_ident(), range(4), cost=pool.WORTH_A_THREAD))

    assert threading.get_ident() not in threads_used()
    with turns._large.turn(print):
        paused.reset_mock()
        assert threads_used() == {threading.get_ident()} and paused.call_count == 4
        monkeypatch.setattr(turns, "_SECONDS_OF_COURTESY", 0)
        assert threading.get_ident() not in threads_used(private=False) and paused.call_count == 4


def test_the_job_that_is_due_first_goes_next():
    queue, served = Queue(at_once=1, longest=5), []

    def wait_in_line(due_at, is_waiting):
        with queue.turn(lambda _: is_waiting.set(), due_at):
            served.append(due_at)

    with ThreadPoolExecutor(3) as visitors, queue.turn(print, 9):
        for due_at in (3, 1, 2):
            visitors.submit(wait_in_line, due_at, is_waiting := threading.Event())
            assert is_waiting.wait(10)
    assert served == [1, 2, 3]


def test_one_objects_lazy_field_does_not_hold_up_anothers():
    both_inside = threading.Barrier(2, timeout=10)

    class Lazy:
        @cached_property
        def field(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as visitors:
        assert sorted(visitors.map(lambda each: each.field, [Lazy(), Lazy()])) == [0, 1]


def test_a_page_waits_at_the_gate_until_one_that_is_inside_leaves_or_for_a_while():
    def draw(gate):
        with gate.passing():
            return "drawn"

    with ThreadPoolExecutor(1) as visitor:
        with (gate := Gate(1, 60)).passing():
            second = visitor.submit(draw, gate)
            assert wait([second], timeout=0.2).not_done
            gate.leave()
            assert second.result(10) == "drawn"
        with (gate := Gate(1, 0.01)).passing():
            assert visitor.submit(draw, gate).result(10) == "drawn"
