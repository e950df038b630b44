"""The budget, on a pretended server of 1,000 MB of which 400 are in use."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import knn_core as knn
from knn_core import limits
from knn_core.data import read_table
from knn_core.engine import pool
from knn_ui.jobs import cache, memory
from knn_ui.jobs.memory import MB, NoRoomError
from knn_ui.jobs.store import Store
from knn_ui.viewer import pictures


@pytest.fixture
def used(monkeypatch):
    in_use = mock.Mock(return_value=400 * MB)
    monkeypatch.setenv("KNN_LAB_MEMORY_MB", "1000")
    monkeypatch.setattr(memory, "in_use", in_use)
    monkeypatch.setattr(memory, "return_to_system", lambda: None)
    monkeypatch.setattr(memory, "ways_to_free", [])
    return in_use


def run(need):
    with memory.room_for(need):
        return "ran"


@pytest.mark.parametrize(("stated", "limit"), [("2147483648\n", 2048), ("max\n", 4096), (f"{2**63 - 4096}\n", 4096)])
def test_the_limit_is_the_containers_or_half_the_machines(stated, limit, tmp_path, monkeypatch):
    (tmp_path / "limit").write_text(stated)
    monkeypatch.setattr(memory, "_CONTAINER_LIMITS", [tmp_path / "absent", tmp_path / "limit"])
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: mock.Mock(total=8192 * MB))
    assert memory._limit_of_this_machine.__wrapped__() == limit * MB


def test_a_large_job_waits_for_another_while_small_ones_go_on(used):
    with ThreadPoolExecutor(2) as visitors:
        with memory.room_for(440 * MB):
            second = visitors.submit(run, 300 * MB)
            used.return_value = 840 * MB
            assert visitors.submit(run, 10 * MB).result(10) == "ran"
            time.sleep(0.3)
            assert not second.done()
            used.return_value = 400 * MB
        assert second.result(10) == "ran"


def test_results_are_dropped_only_to_make_room_and_else_the_job_is_refused(used):
    drop = mock.Mock(side_effect=lambda lacking: setattr(used, "return_value", 500 * MB))
    memory.ways_to_free.append(drop)
    used.return_value = 700 * MB
    assert run(100 * MB) and not drop.called
    with pytest.raises(NoRoomError, match=r"500 MB for one job\. Use fewer rows"):
        run(600 * MB)
    assert not drop.called
    assert run(300 * MB) and drop.call_args.args == (150 * MB,)
    with pytest.raises(NoRoomError, match="try again"):
        run(400 * MB)
    assert not memory._claims


def test_two_jobs_that_both_need_more_do_not_wait_for_each_other(used):
    both_running = threading.Barrier(2)

    def job():
        with memory.room_for(200 * MB):
            both_running.wait(10)
            return run(400 * MB)

    with ThreadPoolExecutor(2) as visitors:
        errors = [each.exception(20) for each in [visitors.submit(job), visitors.submit(job)]]
    assert None in errors and all(error is None or isinstance(error, NoRoomError) for error in errors)


def test_a_job_too_large_for_the_server_never_starts(used):
    data, started = knn.Dataset.from_arrays(np.arange(20_000.0)[:, None] % 97, np.arange(20_000) % 2), []

    def job(data, plan, k):
        started.append((plan.max_scored, k))

    with pytest.raises(NoRoomError):
        cache.compute(job, data, knn.SplitPlan(), 10_000)
    cache.compute(job, data, knn.SplitPlan(), 5)
    cache.compute(job, data, knn.SplitPlan(max_scored=100), 10_000)
    assert started == [(None, 5), (100, 10_000)]


def test_many_categories_are_searched_as_codes_and_refused_a_column_each(used):
    rng = np.random.default_rng(0)
    texts = pd.DataFrame(rng.integers(190, size=(20_000, 10))).map("v{}".format)
    data, plan = knn.Dataset.from_arrays(texts, rng.integers(2, size=20_000)), knn.SplitPlan(max_scored=50)
    assert cache.compute(knn.sweep_k, data, knn.ModelSpec(), plan, 3).best_k <= 3
    for spec in (knn.ModelSpec(reduce="pca"), knn.ModelSpec(learn="nca")):
        with pytest.raises(NoRoomError):
            cache.compute(knn.sweep_k, data, spec, plan, 3)


def test_a_need_is_heard_from_the_threads_of_the_pool(used):
    with pytest.raises(NoRoomError), memory.room_for(0):
        pool.run_each(limits.will_need, [MB, 600 * MB], cost=pool.WORTH_A_THREAD)


def test_a_large_job_that_outgrows_its_claim_is_stopped_and_a_small_one_is_not(used):
    with memory.room_for(MB):
        used.return_value = 950 * MB
        memory.stop_if_overdrawn()
    used.return_value = 400 * MB
    with pytest.raises(NoRoomError, match="stopped"), memory.room_for(100 * MB):
        used.return_value = 950 * MB
        memory.stop_if_overdrawn()


def test_a_small_file_that_fills_out_to_a_large_table_is_refused(used):
    ragged = ",".join(f"c{j}" for j in range(1500)).encode() + b"\n" + (b"1," * 1499 + b"1\n") * 300 + b"1,2\n" * 60_000
    with pytest.raises(NoRoomError), memory.room_for(0):
        read_table(ragged)


def test_a_dataset_larger_than_the_cache_is_held_once_for_as_long_as_anyone_has_it(monkeypatch):
    monkeypatch.setattr(cache, "_shared", Store(1000))
    load = mock.Mock([], side_effect=lambda: knn.Dataset.from_arrays(np.eye(40), np.arange(40) % 2))
    visitors = [cache.compute(load) for _ in range(5)]
    assert load.call_count == 1
    del visitors
    gc.collect()
    cache.compute(load)
    assert load.call_count == 2


def test_a_map_of_a_sample_claims_room_for_the_sample_alone():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(190, size=(20_000, 10))).map("v{}".format).add_prefix("x")
    data = knn.load_dataset(frame.assign(label=rng.choice(["a", "b"], len(frame))).to_csv(index=False).encode())
    plan, claims = knn.SplitPlan(max_train=300, max_scored=300), []
    with mock.patch.object(memory, "room_for", lambda need: nullcontext(claims.append(need))):
        pictures.map_picture(data, knn.ModelSpec(), plan, pictures.Look("unfolded"), knn.ModelSpec())
    assert 0 < max(claims) < 100 * memory.MB
